"""Plants per CPU second on one thread, beside Blender and the npm sampler."""
import json
from pathlib import Path

from harness import WORK, bake, blender, mainland, median_json


def flat_world(density):
    (WORK / "flat.r16").write_bytes(bytes(2 * 257 * 257))
    (WORK / "flat.json").write_text(json.dumps({
        "terrain": {"size": [2048, 2048], "heightmap": {"file": "flat.r16", "range": [0, 100]}},
        "species": {"plant": {"density": density, "radius": 1}},
        "allow": ["crowded"],
    }))
    return WORK / "flat.json"


def against(peer, plants, seconds):
    rate = plants / seconds
    return (f"{rate / peer['plants_per_cpu_s']:.1f} ×",
            f"{plants:,.0f} plants at {rate / 1e6:.2f}M/s; "
            f"Blender {peer['plants']:,} at {peer['plants_per_cpu_s'] / 1e6:.3f}M/s")


def measure():
    for name, density, least, density_max, target in (("Light", 1090, 420_000, 0.26, 15),
                                                      ("Dense", 2080, 577_000, 1, 12)):
        peer = blender(density_max)
        result, plants = bake(11, flat_world(density), "--threads", 1)
        assert plants >= least, f"the {name} job placed only {plants} plants"
        ratio, detail = against(peer, plants, result.cpu)
        yield f"{name} job against Blender", ratio, f"{target} ×", detail

    result, plants = bake(3, mainland(4096, 4097), "--threads", 1)
    ratio, detail = against(blender(0.26), plants, result.cpu)
    yield "The island's rules on 16 km² against Blender's light job", ratio, "5 ×", detail

    sampler = median_json(3, "node", Path(__file__).parents[1] / "npm_sampler.cjs", WORK)
    ratio, detail = against(blender(1), sampler["plants"], sampler["cpu"])
    yield "npm's fast-2d-poisson-disk-sampling against Blender's dense job", ratio, "", detail
