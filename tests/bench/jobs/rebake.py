"""A rebake with --cache after a 100 m patch of a mask is repainted, against a cold bake without it."""
import filecmp
import shutil

from harness import WORK, bake_once, lush, mainland

PATCH = 100


def paint_rock(folder, metres, samples):
    """Where four of the map's digested tiles meet, which is the most that a patch can touch."""
    side = round(PATCH * samples / metres)
    corner = samples // 512 * 256 - side // 2
    with open(folder / "rock.r8", "r+b") as mask:
        for row in range(corner, corner + side):
            mask.seek(row * samples + corner)
            mask.write(b"\xff" * side)


def measure(metres=10_000, samples=8193):
    folder = WORK / "rebake"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(mainland(metres, samples).parent, folder)
    world, cache = folder / "world.json", ["--cache", folder / "cache"]

    first = bake_once(world, *lush(), *cache)
    files = len(list((folder / "cache").iterdir()))
    before = (WORK / "out.bin").rename(folder / "before.bin")
    paint_rock(folder, metres, samples)
    again = bake_once(world, *lush(), *cache)
    added = len(list((folder / "cache").iterdir())) - files
    after = (WORK / "out.bin").rename(folder / "after.bin")
    cold = bake_once(world, *lush())
    assert filecmp.cmp(after, WORK / "out.bin", shallow=False), "the rebake differs from a cold bake"
    assert not filecmp.cmp(after, before, shallow=False), "the paint changed nothing"
    shutil.rmtree(folder)

    yield (f"A rebake of {metres**2 / 1e6:.0f} km² after painting {PATCH} m, against a cold bake",
           f"{again.wall / cold.wall:.1%}",
           f"{again.wall:.1f} s against {cold.wall:.1f} s, writing {added:,} files beside {files:,}")
    yield ("CPU to fill an empty cache, against a bake without one", f"{first.cpu / cold.cpu:.2f} ×",
           f"{first.cpu:.1f} s against {cold.cpu:.1f} s; {first.peak_mib:.0f} MiB, not {cold.peak_mib:.0f}")
