#!/usr/bin/env python3
"""Packs the add-on and the reader into the zip file that Blender installs: pack.py [OUTPUT.zip]"""
import sys
import zipfile
from pathlib import Path


def main(output: str = "vegbake_importer.zip") -> None:
    here = Path(__file__).resolve().parent
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for source in [*sorted(here.glob("vegbake_importer/*.py")), here.parent / "python/vegbake.py"]:
            archive.write(source, f"vegbake_importer/{source.name}")
    print(f"Wrote {output}")


if __name__ == "__main__":
    main(*sys.argv[1:])
