#!/usr/bin/env python3
"""Writes a build.ninja that bakes, draws and exports every maps/NAME/world.json beside this script.

    python3 configure.py out && ninja -C out -k 0

Ninja runs it again by itself when a map is added or removed.
"""
import argparse
import os
import shlex
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent

RULES = """
ninja_required_version = 1.10

# A bake uses every core by itself.
pool cores
  depth = 1

# With restat, a bake that gives the same bytes is not exported again.
rule bake
  command = $vegbake bake $in -o $name.bin --preview $name.png --report $name.json $
      --cache cache --depfile $name.d --strict --quiet
  description = bake $name
  deps = gcc
  restat = 1
  pool = cores

rule export
  command = $vegbake export $in -o $out
  description = export $out
  restat = 1

rule configure
  command = $configure
  description = look for maps
  generator = 1
"""


def path_word(path: object) -> str:
    return str(path).replace("$", "$$").replace(" ", "$ ").replace(":", "$:")


def command_words(*words: object) -> str:
    return shlex.join(str(word) for word in words).replace("$", "$$")


def build_file(out: Path, vegbake: str) -> str:
    maps = Path(os.path.relpath(HERE / "maps", out))
    script = maps.with_name("configure.py")
    names = sorted(folder.name for folder in (HERE / "maps").iterdir() if folder.is_dir())
    lines = [f"vegbake = {command_words(vegbake)}",
             f"configure = {command_words(sys.executable, script, '.', '--vegbake', vegbake)}", RULES]
    for name in names:
        if not (HERE / "maps" / name / "world.json").exists():
            continue
        stem, world = path_word(name), path_word(maps / name / "world.json")
        lines += [f"build {stem}.bin | {stem}.png {stem}.json: bake {world} | {path_word(vegbake)}",
                  f"  name = {command_words(name)}",
                  f"  depfile = {stem}.d",
                  f"build {stem}.glb: export {stem}.bin", ""]
    # A folder's time changes when a name in it does. One that is phony may also be removed.
    folders = " ".join(path_word(folder) for folder in [maps, *(maps / name for name in names)])
    lines += [f"build build.ninja: configure {path_word(script)} {folders}", f"build {folders}: phony", ""]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a build.ninja that bakes every map.")
    parser.add_argument("out", type=Path, help="the folder for build.ninja, the bakes and their cache")
    parser.add_argument("--vegbake", default="vegbake", help="the program, if it is not on the path")
    arguments = parser.parse_args()
    vegbake = shutil.which(arguments.vegbake)
    if vegbake is None:
        parser.error(f"there is no program {arguments.vegbake}; name it with --vegbake")
    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    (out / "build.ninja").write_text(build_file(out, os.path.abspath(vegbake)), encoding="utf-8")


if __name__ == "__main__":
    main()
