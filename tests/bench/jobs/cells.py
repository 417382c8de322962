"""Cells on demand through the library, against baking a whole km² from the same loaded maps."""
from harness import BUILD, VALLEY, mainland, median_json


def measure():
    worlds = {"the island's rules": mainland(2048, 2049)}
    if VALLEY.exists():
        worlds["the valley"] = VALLEY
    for rules, world in worlds.items():
        times = median_json(3, BUILD / "tests/bench/bench_in_process", "cells", world)
        for name, key in (("A first 64 m cell", "first"), ("Each next cell of a walk", "next")):
            yield (f"{name} of {rules} against a km²", f"{times[key] / times['square_km']:.1%}",
                   f"{times[key] * 1000:.1f} ms against {times['square_km'] * 1000:.0f} ms")
