"""An instance file in Unreal's terms: left-handed, Z up, centimetres. It makes no call to the engine."""
import re
from pathlib import PureWindowsPath
from typing import NamedTuple

import vegbake

CUSTOM_DATA = ("age", "viability", "red", "green", "blue")


class Instance(NamedTuple):
    location: tuple[float, float, float]
    rotation: tuple[float, float, float, float]  # x, y, z, w
    scale: float
    custom_data: tuple[float, ...]  # As CUSTOM_DATA names them. The colour is linear.


class Model(NamedTuple):
    """The plants of one variant."""
    species: str
    variant: str
    asset: str
    cull_distance: int  # 0 means never.
    instances: list[Instance]


def linear(code: int) -> float:
    value = code / 255
    return value / 12.92 if value <= 0.04045 else float(((value + 0.055) / 1.055) ** 2.4)


def convert(plant: vegbake.Plant) -> Instance:
    x, y, z = plant.position
    qx, qy, qz, qw = plant.rotation
    return Instance((100 * x, 100 * z, 100 * y), (qx, qz, qy, -qw), plant.scale,
                    (plant.age, plant.viability, *map(linear, plant.color)))


def read_models(path: str) -> list[Model]:
    """Those that have plants. Raises ValueError for a damaged file."""
    with open(path, "rb") as stream:
        bake = vegbake.Reader(stream)
        models = [[Model(species.name, variant.name, variant.asset, round(100 * species.lod_cull), [])
                   for variant in species.variants] for species in bake.species]
        for cell in bake.cells.values():
            for plant in bake.plants(cell):
                models[plant.species][plant.variant].instances.append(convert(plant))
    return [model for variants in models for model in variants if model.instances]


def asset_name(*names: str) -> str:
    """A name that Unreal accepts. Different names stay different, though Unreal ignores case."""
    return "_".join(re.sub("[^a-z0-9]", lambda letter: f"-{ord(letter[0]):x}-", name) for name in names)


def mesh_path(asset: str, folder: str) -> str:
    """An asset is a content path, or a file that was imported into `folder` under its own name."""
    if asset.startswith("/"):
        return asset
    return folder.rstrip("/") + "/" + re.sub(r"[^\w-]", "_", PureWindowsPath(asset).stem)
