"""Installs vegbake outside the checkout in each way, and uses it there. Usage: install_test.py BUILD"""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(sys.argv.pop(1)).resolve()
# Unoptimised and in one piece a module, since these builds only have to work.
QUICKLY = ("-DCMAKE_BUILD_TYPE=None", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
           "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")
FILES = """bin/vegbake include/vegbake/vegbake.h include/vegbake/reader.h lib*/**/libvegbake.a
    share/vegbake/schemas/world.schema.json share/man/man1/vegbake.1* share/doc/vegbake/copyright
    share/bash-completion/completions/vegbake share/fish/*/vegbake.fish share/zsh/*/_vegbake
    share/doc/vegbake/rules.md share/vegbake/examples/godot/addons/vegbake/plugin.cfg
    share/vegbake/examples/blender/vegbake_importer/__init__.py share/vegbake/examples/python/vegbake.py
    share/vegbake/examples/unity/Editor/VegbakeImporter.cs share/vegbake/examples/csharp/VegbakeReader.cs
    share/vegbake/examples/unreal/vegbake_import.py""".split()
WORLD = "share/vegbake/examples/godot/sample/world.json"


def run(*command, cwd=None, **variables):
    done = subprocess.run([str(word) for word in command], cwd=cwd, encoding="utf-8", stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, env={**os.environ, "LC_ALL": "C.UTF-8", **variables})
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(map(str, command))} ended with {done.returncode}:\n{done.stdout}")
    return done.stdout


def build(source, folder, *options):
    run("cmake", "-S", source, "-B", folder, "-G", "Ninja", *options)
    run("cmake", "--build", folder)
    return folder


class Install(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.top = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="vegbake 安装 ")))
        cls.rules = ROOT / WORLD.removeprefix("share/vegbake/")
        cls.bake = cls.top / "expected.bin"
        run(BUILD / "vegbake", cls.rules, "-o", cls.bake)
        cls.count = json.loads(run(BUILD / "vegbake", "info", cls.bake, "--json"))["count"]

        # A repository of the files as they are now, committed or not.
        origin = cls.top / "origin.git"
        run("git", "init", "--bare", "--initial-branch=main", origin)
        git = ("git", f"--git-dir={origin}", f"--work-tree={ROOT}", "-c", "user.name=test", "-c",
               "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
        run(*git, "add", "--all", cwd=ROOT)
        run(*git, "commit", "--message=The checkout", cwd=ROOT)
        cls.url = origin.as_uri()
        os.environ.setdefault("CCACHE_DIR", str(cls.top / "ccache"))

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=self.top))
        # Both builds from source use the folders that FetchContent does, so that ccache serves the second.
        self.sources = self.top / "sources"
        self.addCleanup(shutil.rmtree, self.sources, ignore_errors=True)

    def pack(self, generator, pattern):
        run("cpack", "-G", generator, "-B", self.folder, cwd=BUILD)
        [package] = self.folder.glob(pattern)
        return package

    def assert_game_works(self, *options):
        folder = build(HERE / "game", self.folder / "game", *options)
        self.assertGreater(self.count, 100)
        self.assertEqual(int(run(folder / "game", self.rules, self.bake)), self.count)
        return folder

    def loaded_by(self, prefix, *arguments):
        """The paths of the libraries that a command of the program loads, by their names."""
        trace = run(prefix / "bin/vegbake", *arguments, cwd=self.folder, LD_DEBUG="libs")
        return {Path(path).name: Path(path).resolve() for path in re.findall(r"calling init: (.+)", trace)}

    def loaded_for_a_geotiff(self, prefix):
        heights = ROOT / "tests/fuzz/seeds/image/placed.tif"
        loaded = self.loaded_by(prefix, "init", "placed", "--from", heights)
        self.assertIn('"latitude": 45.15', (self.folder / "placed/world.json").read_text("utf-8"))
        return loaded

    def assert_installed(self, prefix):
        for pattern in FILES:
            self.assertTrue(any(path.stat().st_size for path in prefix.glob(pattern)), f"no {pattern}")
        for path in prefix.glob("lib*/**/*.cmake"):
            for place in (str(ROOT), str(self.top), "/usr/lib"):
                self.assertNotIn(place, path.read_text("utf-8"), f"{path} cannot be moved")

        run(prefix / "bin/vegbake", prefix / WORLD, "-o", "foliage.bin", cwd=self.folder)
        self.assertEqual((self.folder / "foliage.bin").read_bytes(), self.bake.read_bytes())
        self.assert_game_works(f"-DCMAKE_PREFIX_PATH={prefix}")
        assets = build(HERE / "pipeline", self.folder / "assets", f"-DCMAKE_PREFIX_PATH={prefix}",
                       "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON", f"-DRULES={prefix / WORLD}")
        self.assertEqual((assets / "foliage.bin").read_bytes(), self.bake.read_bytes())

    def test_the_debian_package_works_and_depends_on_what_it_loads(self):
        package = self.pack("DEB", "vegbake_*.deb")
        run("apt-get", "install", "--simulate", "--no-install-recommends", package)
        run("dpkg-deb", "--extract", package, self.folder / "root")
        prefix = self.folder / "root/usr"
        self.assert_installed(prefix)

        depends = re.findall(r"(?:^|, )([^ ,\n]+)", run("dpkg-deb", "--field", package, "Depends"))
        needed = re.findall(r"NEEDED +(\S+)", run("objdump", "-p", prefix / "bin/vegbake"))
        self.assertIn("libc.so.6", needed)
        on_demand = [name for name in self.loaded_for_a_geotiff(prefix)
                     if name.startswith(("libgeotiff", "libproj"))]
        self.assertEqual(len(on_demand), 2)
        self.assertFalse(set(on_demand) & set(self.loaded_by(prefix, prefix / WORLD, "-o", "foliage.bin")))
        for library in needed + on_demand:
            owners = re.findall(r"^[^:]+", run("dpkg-query", "--search", f"*/{library}"), re.M)
            self.assertTrue(set(owners) & set(depends), f"nothing in {depends} has {library}")

    def test_the_archive_works_with_no_library_of_the_system_but_the_c_library(self):
        shutil.unpack_archive(self.pack("TGZ", "vegbake-*.tar.gz"), self.folder / "unpacked")
        [prefix] = (self.folder / "unpacked").iterdir()
        self.assert_installed(prefix)

        loaded = self.loaded_for_a_geotiff(prefix)
        outside = {name for name, path in loaded.items() if prefix not in path.parents}
        self.assertEqual({name for name in outside if not name.startswith("ld-")},
                         {"libc.so.6", "libm.so.6", "libresolv.so.2"})
        self.assertTrue(any(prefix.glob("share/doc/vegbake/bundled/libstdc++6_*")))

    def test_a_clone_installs_and_works_once_it_is_moved_and_its_sources_are_gone(self):
        clone = self.sources / "vegbake-src"
        run("git", "clone", self.url, clone)
        built = build(clone, self.sources / "vegbake-build", "-DVEGBAKE_TESTS=OFF", *QUICKLY)
        run("cmake", "--install", built, "--prefix", self.folder / "first")
        shutil.rmtree(self.sources)
        self.assert_installed((self.folder / "first").rename(self.folder / "moved"))

    def test_a_game_fetches_the_library_alone_and_nothing_leaks_into_its_build(self):
        unwanted = (f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("CLI11", "PkgConfig", "Catch2"))
        folder = self.assert_game_works(f"-DVEGBAKE_URL={self.url}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                                        f"-DFETCHCONTENT_BASE_DIR={self.sources}", *unwanted, *QUICKLY)
        commands = json.loads((folder / "compile_commands.json").read_text("utf-8"))
        [command] = (entry["command"] for entry in commands if "/forest.dir/" in entry["command"])
        flags = set(re.findall(r" (-[DfmOW]\S*|-std\S*)", command))
        self.assertEqual(flags, {"-Dforest_EXPORTS", "-fPIC", "-std=gnu++20"})
        self.assertIn("Total Tests: 0", run("ctest", "--show-only", cwd=folder))
        run("cmake", "--install", folder, "--prefix", self.folder / "shipped")
        self.assertFalse((self.folder / "shipped").exists())


if __name__ == "__main__":
    unittest.main(verbosity=2)
