"""Twenty times the species, each in a biome of its own, with as many plants in all."""
import json
import random

from harness import WORK, bake, bake_once, median

SIDE = 512


def world_of(count):
    draw = random.Random(count)
    centres = [complex(draw.uniform(0, SIDE), draw.uniform(0, SIDE)) for _ in range(count)]
    colors = [bytes((40 * (i % 6), 40 * (i // 6 % 6), 40 * (i // 36))) for i in range(count)]

    def color_at(place):
        return colors[min(range(count), key=lambda i: abs(centres[i] - place))]

    header = bytes((0, 0, 2, *[0] * 9, 0, SIDE // 256, 0, SIDE // 256, 24, 32))  # Of a plain TGA file.
    pixels = (color_at(complex(x, z))[::-1] for z in range(SIDE) for x in range(SIDE))
    (WORK / f"biomes_{count}.tga").write_bytes(header + b"".join(pixels))
    (WORK / "level.r16").write_bytes(bytes(2 * 257 * 257))
    (WORK / f"biomes_{count}.json").write_text(json.dumps({
        "terrain": {"size": [2048, 2048], "heightmap": {"file": "level.r16", "range": [0, 100]}},
        "regions": {"file": f"biomes_{count}.tga", "blend": 16,
                    "colors": {f"b{i}": list(color) for i, color in enumerate(colors)}},
        "species": {f"s{i}": {"density": 500, "radius": 0.5, "in": f"b{i}"} for i in range(count)},
    }))
    return WORK / f"biomes_{count}.json"


def measure():
    worlds = [world_of(count) for count in (4, 80)]
    # They take turns, so that a machine whose speed drifts treats them alike.
    rounds = [[bake_once(world, "--threads", 1) for world in worlds] for _ in range(25)]
    few, many = (median(runs) for runs in zip(*rounds, strict=True))
    _, plants = bake(1, worlds[0])
    yield ("80 species against 4", f"{many.cpu / few.cpu:.1f} ×",
           f"{plants:,} plants in {many.cpu * 1000:.0f} ms against {few.cpu * 1000:.0f} ms")
