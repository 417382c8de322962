"""Plants per CPU second on one thread, beside Blender and the npm sampler."""
import json
import statistics
from pathlib import Path

from harness import WORK, bake, blender, mainland, median_json

ROUNDS = 5


def flat_world(density):
    (WORK / "flat.r16").write_bytes(bytes(2 * 257 * 257))
    (WORK / "flat.json").write_text(json.dumps({
        "terrain": {"size": [2048, 2048], "heightmap": {"file": "flat.r16", "range": [0, 100]}},
        "species": {"plant": {"density": density, "radius": 1}},
        "allow": ["crowded"],
    }))
    return WORK / "flat.json"


def against(peers, plants, seconds):
    rate, theirs = plants / seconds, statistics.median(peer["plants_per_cpu_s"] for peer in peers)
    return (f"{rate / theirs:.1f} ×", f"{plants:,.0f} plants at {rate / 1e6:.2f}M/s; "
            f"Blender {peers[0]['plants']:,} at {theirs / 1e6:.3f}M/s")


def race(density_max, world, repeats):
    """The two take turns, so that a machine whose speed drifts treats them alike."""
    peers, seconds = [], []
    for _ in range(ROUNDS):
        peers.append(blender(density_max))
        result, plants = bake(repeats, world, "--threads", 1)
        seconds.append(result.cpu)
    return peers, plants, statistics.median(seconds)


def measure():
    for name, density, least, density_max, target in (("Light", 1090, 420_000, 0.26, 15),
                                                      ("Dense", 2120, 577_000, 1, 12)):
        peers, plants, seconds = race(density_max, flat_world(density), 5)
        assert plants >= least, f"the {name} job placed only {plants} plants"
        ratio, detail = against(peers, plants, seconds)
        yield f"{name} job against Blender", ratio, f"{target} ×", detail

    sampler = median_json(3, "node", Path(__file__).parents[1] / "npm_sampler.cjs", WORK)
    ratio, detail = against(peers, sampler["plants"], sampler["cpu"])
    yield "npm's fast-2d-poisson-disk-sampling against Blender's dense job", ratio, "", detail

    ratio, detail = against(*race(0.26, mainland(4096, 4097), 1))
    yield "The island's rules on 16 km² against Blender's light job", ratio, "5 ×", detail
