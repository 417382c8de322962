"""Writes a compilation database that clang-tidy can use for every tracked source, and prints its units.

usage: tidy_units.py FROM TO
"""
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

GCC_ONLY = re.compile(r" -fvect-cost-model=\S+| -Wno-restrict")


def sources_in(unit: Path) -> set[Path]:
    included = re.findall(r'^#include "(/.*\.c(?:pp)?)"', unit.read_text(encoding="utf-8"), re.MULTILINE)
    return {unit.resolve(), *(Path(name).resolve() for name in included)}


def main() -> None:
    listing = subprocess.check_output(["git", "ls-files", "-z", "*.cpp", "*.c"], text=True)
    left = {Path(name).resolve() for name in listing.split("\0") if name}
    units = []
    for unit in json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")):
        path = Path(unit["file"])
        if path.exists() and left & sources_in(path):
            left -= sources_in(path)
            units.append({**unit, "command": GCC_ONLY.sub("", unit["command"])})
    # These belong to projects that use the library.
    units += [{"directory": str(Path.cwd()), "file": str(path),
               "command": f"c++ -std=c++20 -Iinclude -c {shlex.quote(str(path))}"}
              for path in sorted(left)]
    Path(sys.argv[2]).write_text(json.dumps(units), encoding="utf-8")
    print("\n".join(unit["file"] for unit in units))


if __name__ == "__main__":
    main()
