"""Imports a vegbake instance file into the open level of Unreal Engine 5. It has not been run in Unreal.

    import vegbake_import
    vegbake_import.as_foliage("C:/world/foliage.bin", meshes="/Game/Plants")
    vegbake_import.as_components("C:/world/foliage.bin", meshes="/Game/Plants")

Either replaces an earlier import of the same name, which by default is the file's.
"""
from pathlib import Path
from typing import Any

import unreal  # type: ignore

from vegbake_convert import CUSTOM_DATA, Model, asset_name, mesh_path, read_models

STAND_IN = "/Engine/BasicShapes/Cone"


def as_foliage(path: str, meshes: str = "/Game/Plants", name: str = "") -> None:
    """Instances that the Foliage mode can edit. They carry no age or colour."""
    name = name or Path(path).stem
    models = read_models(path)
    with unreal.ScopedEditorTransaction("Import vegbake foliage"):
        remove(name)
        for model in models:
            unreal.InstancedFoliageActor.add_instances(_world(), _foliage_type(name, model, meshes),
                                                       _transforms(model))


def as_components(path: str, meshes: str = "/Game/Plants", name: str = "") -> None:
    """An actor with a hierarchical instanced static mesh for each variant, with custom data."""
    name = name or Path(path).stem
    models = read_models(path)
    with unreal.ScopedEditorTransaction("Import vegbake components"):
        remove(name)
        actor = _actors().spawn_actor_from_class(unreal.Actor, unreal.Vector(0, 0, 0))
        actor.set_actor_label(name)
        actor.set_editor_property("tags", [_tag(name)])
        for model in models:
            component = _add_component(actor)
            component.set_static_mesh(_mesh(model, meshes))
            component.set_cull_distances(model.cull_distance, model.cull_distance)
            component.set_editor_property("num_custom_data_floats", len(CUSTOM_DATA))
            component.add_instances(_transforms(model), False)
            for index, instance in enumerate(model.instances):
                for slot, value in enumerate(instance.custom_data):
                    component.set_custom_data_value(index, slot, value, index + 1 == len(model.instances))


def remove(name: str) -> None:
    """Takes an import's plants out of the level. Its foliage types stay, with their settings."""
    for actor in _actors().get_all_level_actors():
        if actor.actor_has_tag(_tag(name)):
            _actors().destroy_actor(actor)
    if unreal.EditorAssetLibrary.does_directory_exist(_folder(name)):
        for path in unreal.EditorAssetLibrary.list_assets(_folder(name)):
            asset = unreal.EditorAssetLibrary.load_asset(path)
            if isinstance(asset, unreal.FoliageType):
                unreal.InstancedFoliageActor.remove_all_instances(_world(), asset)


def _tag(name: str) -> Any:
    return unreal.Name(asset_name("vegbake", name))


def _folder(name: str) -> str:
    return "/Game/Vegbake/" + asset_name(name)


def _actors() -> Any:
    return unreal.get_editor_subsystem(unreal.EditorActorSubsystem)


def _world() -> Any:
    return unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()


def _load(path: str) -> Any:
    library = unreal.EditorAssetLibrary
    return library.load_asset(path) if library.does_asset_exist(path) else None


def _mesh(model: Model, folder: str) -> Any:
    path = mesh_path(model.asset, folder)
    mesh = _load(path)
    if isinstance(mesh, unreal.StaticMesh):
        return mesh
    unreal.log_warning(f"vegbake: no static mesh at {path}, so {model.species} is drawn as a cone")
    return unreal.load_asset(STAND_IN)


def _transforms(model: Model) -> list[Any]:
    transforms = []
    for location, rotation, scale, _ in model.instances:
        transform = unreal.Transform()
        transform.translation = unreal.Vector(*location)
        transform.rotation = unreal.Quat(*rotation)
        transform.scale3d = unreal.Vector(scale, scale, scale)
        transforms.append(transform)
    return transforms


def _foliage_type(name: str, model: Model, meshes: str) -> Any:
    label = "FT_" + asset_name(model.species, model.variant)
    kind = _load(f"{_folder(name)}/{label}") or unreal.AssetToolsHelpers.get_asset_tools().create_asset(
        label, _folder(name), unreal.FoliageType_InstancedStaticMesh,
        unreal.FoliageType_InstancedStaticMeshFactory())
    kind.set_editor_property("mesh", _mesh(model, meshes))
    kind.set_editor_property("cull_distance", unreal.Int32Interval(model.cull_distance, model.cull_distance))
    unreal.EditorAssetLibrary.save_loaded_asset(kind)
    return kind


def _add_component(actor: Any) -> Any:
    subobjects = unreal.get_engine_subsystem(unreal.SubobjectDataSubsystem)
    library = unreal.SubobjectDataBlueprintFunctionLibrary
    handle, failure = subobjects.add_new_subobject(unreal.AddNewSubobjectParams(
        parent_handle=subobjects.k2_gather_subobject_data_for_instance(actor)[0],
        new_class=unreal.HierarchicalInstancedStaticMeshComponent))
    if not library.is_handle_valid(handle):
        raise RuntimeError(f"vegbake: cannot add a component: {failure}")
    return library.get_object(library.get_data(handle))
