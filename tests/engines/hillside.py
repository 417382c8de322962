"""The world that every engine loads, and the comparison of what an engine reports with the CSV export.

Nothing about the world is symmetric, and its plants tilt, so a mirror or a swapped axis cannot pass.
"""
import csv
import json
import math
import os
import struct
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VEGBAKE = os.environ.get("VEGBAKE", ROOT / "build/vegbake")

COLUMNS, ROWS, STEP = 41, 29, 4
ORIGIN = (-40, 24)
WIDTH, DEPTH = (COLUMNS - 1) * STEP, (ROWS - 1) * STEP
HEIGHTS = [0.5 * i - 0.2 * j + 7 * math.sin(0.21 * i + 0.13 * j) + 0.6 * math.sin(1.7 * i * j) - 6
           for j in range(ROWS) for i in range(COLUMNS)]

ODD_NAME = 'old "松", 50%/a.b'
SPECIES = {
    "oak": {"density": 150, "radius": 1.5, "scale": [0.6, 1.7], "harvest": {},
            "stand_in": {"height": 9},
            "rotation": {"align": 1, "wobble": 6}, "lod": {"impostor": 150, "cull": 900},
            "color": [{"by": "age", "stops": [[0, "#b5e08a"], [10, "#3050f0"]]}],
            "variants": [{"name": "young", "asset": "missing/oak.x.gltf"},
                         {"name": "adult", "asset": "trees/oak.gltf", "impostor": "trees/far.gltf"}]},
    ODD_NAME: {"density": 2500, "radius": 0.3, "rotation": {"align": 0.7, "wobble": 20}, "lod": {"cull": 80},
               "viability": {"slope": {"max": 50, "fade": 40}}, "color": "#c08040",
               "stand_in": {"form": "rock", "height": 0.5}},
}

# Each engine's axes as rows over vegbake's, its units in a metre, and where vegbake's origin lands.
FRAMES = {
    "godot": ([(1, 0, 0), (0, 1, 0), (0, 0, 1)], 1, (0, 0, 0)),
    "blender": ([(1, 0, 0), (0, 0, -1), (0, 1, 0)], 1, (0, 0, 0)),
    "unity": ([(1, 0, 0), (0, 1, 0), (0, 0, -1)], 1, (0, 0, DEPTH)),
    "unreal": ([(1, 0, 0), (0, 0, 1), (0, 1, 0)], 100, (0, 0, 0)),
    "usd for unreal": ([(1, 0, 0), (0, 0, -1), (0, 1, 0)], 100, (0, 0, 0)),
}

# A triangle, (0,0,0) (1,0,0) (0,1,0), in a node that lifts it by 5.
TRIANGLE = {
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"translation": [0, 5, 0], "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                   "min": [0, 0, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,"
                                          "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
}


def run(*command, cwd=None, env=None):
    """Returns all that the command printed, and fails with that if the command does."""
    done = subprocess.run([str(word) for word in command], cwd=cwd, env={**os.environ, **(env or {})},
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=170)
    assert done.returncode == 0, f"{command} ended with {done.returncode}:\n{done.stdout}"
    return done.stdout


def bake(folder, name, species=SPECIES, surface="antidiagonal", seed=1):
    """Writes NAME.json and NAME.bin with all that they need, and returns the plants as CSV rows."""
    (folder / "height.raw").write_bytes(struct.pack(f"<{len(HEIGHTS)}f", *HEIGHTS))
    (folder / "trees").mkdir(exist_ok=True)
    for asset in ("oak", "far"):
        (folder / f"trees/{asset}.gltf").write_text(json.dumps(TRIANGLE))
    heightmap = {"file": "height.raw", "raw": {"size": [COLUMNS, ROWS], "type": "f32"}}
    terrain = {"size": [WIDTH, DEPTH], "origin": ORIGIN, "surface": surface, "heightmap": heightmap}
    (folder / f"{name}.json").write_text(json.dumps({"seed": seed, "terrain": terrain, "species": species}))
    run(VEGBAKE, f"{name}.json", "-o", f"{name}.bin", cwd=folder)
    return rows_of(folder, name)


def rows_of(folder, name, *options):
    run(VEGBAKE, "export", f"{name}.bin", "-o", "rows.csv", *options, cwd=folder)
    with open(folder / "rows.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def matrix_of(position, quaternion, scale):
    """A row-major 3x4 matrix, from an xyzw quaternion."""
    x, y, z, w = quaternion
    turn = [(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
            (2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
            (2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y))]
    return [part for row, place in zip(turn, position) for part in (*(scale * v for v in row), place)]


def matrix_of_row(row):
    position, quaternion = [float(row[k]) for k in "xyz"], [float(row["q" + k]) for k in "xyzw"]
    return matrix_of(position, quaternion, float(row["scale"]))


def from_engine(matrix, engine):
    """Changes an engine's matrix to vegbake's basis, with none of the formulas under test."""
    axes, unit, origin = FRAMES[engine]
    three = range(3)
    result = []
    for i in three:
        for j in three:
            result.append(sum(axes[a][i] * matrix[4 * a + b] * axes[b][j] for a in three for b in three))
        result.append(sum(axes[a][i] * (matrix[4 * a + 3] - origin[a]) for a in three) / unit)
    return result


def linear(code):
    value = code / 255
    return value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4


def check_attributes(plant, row):
    """Whichever of them the engine reports."""
    srgb = [int(row[channel]) for channel in "rgb"]
    numbers = {"srgb": [code / 255 for code in srgb], "linear": [linear(code) for code in srgb],
               "age": [float(row["age"])], "viability": [float(row["viability"])]}
    for name in numbers.keys() & plant.keys():
        got = plant[name] if isinstance(plant[name], list) else [plant[name]]
        for part, expected in zip(got, numbers[name], strict=True):
            close = math.isclose(part, expected, rel_tol=2 ** -10 if plant.get("halves") else 0, abs_tol=1e-4)
            assert close, f"{name}: {plant} is not {row}"
    for name, value in (("variant", row["variant"]), ("key", int(row["key"]) if row["key"] else None)):
        assert plant.get(name, value) == value, f"{name}: {plant} is not {row}"


def compare(plants, rows, engine):
    """Fails unless the plants are the rows, within 1 mm and 0.1 degree. Returns the worst of each."""
    def place(species, matrix):
        return species, round(matrix[3] * 1024), round(matrix[11] * 1024)

    assert len(plants) == len(rows) > 100, f"{len(plants)} plants for {len(rows)} rows"
    waiting = {place(row["species"], matrix_of_row(row)): row for row in rows}
    millimetres = degrees = 0
    for plant in plants:
        got = from_engine(plant["matrix"], engine)
        row = waiting.pop(place(plant["species"], got), None)
        assert row, f"no row at the place of {plant}"
        expected, scale = matrix_of_row(row), float(row["scale"])
        millimetres = max(millimetres, 1000 * math.dist(got[3::4], expected[3::4]))
        # Two rotations that are an angle apart differ by sqrt(8) * sin(angle / 2) as matrices. A wrong
        # scale or a mirror counts as a large angle.
        apart = math.sqrt(sum((got[i] - expected[i]) ** 2 for i in range(12) if i % 4 < 3)) / scale
        degrees = max(degrees, 2 * math.degrees(math.asin(min(1, apart / math.sqrt(8)))))
        check_attributes(plant, row)
    assert millimetres <= 1 and degrees <= 0.1, f"off by {millimetres} mm and {degrees} degrees"
    return millimetres, degrees
