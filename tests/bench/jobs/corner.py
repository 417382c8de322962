"""A rebake with --cache after one corner of a polygon has moved by a metre, against a cold bake."""
import json
import shutil
import statistics

from harness import VALLEY, WORK, bake_once

POLYGONS = {"field": [[1620, 100], [1820, 135], [1800, 250], [1600, 215]],
            "drive_zone": [[1400, 600], [1650, 600], [1650, 800], [1400, 800]],
            "orchard": [[1850, 120], [1990, 120], [1990, 260], [1850, 260]],
            "basin_e": [[1560, 1560], [2046, 1560], [2046, 2046], [1560, 2046]],
            "basin_w": [[480, 820], [480, 2046], [0, 2046], [0, 820]]}


def measure():
    if not VALLEY.exists():
        return
    cache = ["--cache", WORK / "corner"]
    for name, ((x, z), *others) in POLYGONS.items():
        shutil.rmtree(cache[1], ignore_errors=True)
        bake_once(VALLEY, *cache)
        cold, again = [], []
        for step in range(1, 8):
            moved = ["--set", f"shapes.{name}.polygon={json.dumps([[x + step, z], *others])}"]
            again.append(bake_once(VALLEY, *moved, *cache).cpu)
            cached = (WORK / "out.bin").read_bytes()
            cold.append(bake_once(VALLEY, *moved).cpu)
            assert cached == (WORK / "out.bin").read_bytes(), "the rebake differs from a cold bake"
        cold, again = statistics.median(cold), statistics.median(again)
        yield (f"CPU of a rebake after moving a corner of `{name}`, against a cold bake",
               f"{again / cold:.0%}", f"{again:.2f} s against {cold:.2f} s")
    shutil.rmtree(cache[1])
