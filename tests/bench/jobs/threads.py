"""Two threads against one, by the wall clock."""
from harness import bake_once, mainland, median


def measure():
    world = mainland(4096, 4097)
    pairs = [[bake_once(world, "--threads", threads) for threads in (1, 2)] for _ in range(5)]
    one, two = (median(runs).wall for runs in zip(*pairs))
    yield "Two threads against one", f"{one / two:.2f} ×", "1.8 ×", f"16 km² in {one:.2f} s and {two:.2f} s"
