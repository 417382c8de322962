"""A stand-in for the part of Unreal's Python API that the importer calls, which records the level.

It shows that the importer's own logic holds, and nothing about Unreal itself.
"""
import contextlib
from collections import namedtuple
from types import SimpleNamespace

Vector = namedtuple("Vector", "x y z")
Quat = namedtuple("Quat", "x y z w")
Int32Interval = namedtuple("Int32Interval", "min max")
AddNewSubobjectParams = namedtuple("AddNewSubobjectParams", "parent_handle new_class")
StaticMesh = namedtuple("StaticMesh", "path")
Name = str
ScopedEditorTransaction = contextlib.nullcontext

assets = {path: StaticMesh(path) for path in ("/Engine/BasicShapes/Cone", "/Game/Plants/oak")}
actors, foliage, warnings = [], {}, []
load_asset, log_warning = assets.get, warnings.append


class Transform:
    __slots__ = ("translation", "rotation", "scale3d")


class Object:
    def set_editor_property(self, name, value):
        getattr(self, name)
        setattr(self, name, value)


class FoliageType(Object):
    mesh = cull_distance = None


FoliageType_InstancedStaticMesh = FoliageType
FoliageType_InstancedStaticMeshFactory = object


class Actor(Object):
    def __init__(self):
        self.tags, self.components = [], []

    def set_actor_label(self, label):
        self.label = label

    def actor_has_tag(self, tag):
        return tag in self.tags


class HierarchicalInstancedStaticMeshComponent(Object):
    num_custom_data_floats = 0

    def set_static_mesh(self, mesh):
        self.mesh = mesh

    def set_cull_distances(self, start, end):
        self.cull_distance = Int32Interval(start, end)

    def add_instances(self, transforms, _should_return_indices):
        self.transforms = transforms
        self.custom_data = [[0] * self.num_custom_data_floats for _ in transforms]

    def set_custom_data_value(self, index, slot, value, _mark_render_state_dirty):
        self.custom_data[index][slot] = value


def _appended(items, item):
    items.append(item)
    return item


def _create_asset(name, folder, kind, _factory):
    assert f"{folder}/{name}" not in assets
    return assets.setdefault(f"{folder}/{name}", kind())


def _list_assets(folder):
    return [path for path in assets if path.startswith(folder + "/")]


def get_editor_subsystem(kind):
    return kind


get_engine_subsystem = get_editor_subsystem
UnrealEditorSubsystem = SimpleNamespace(get_editor_world=object)
EditorActorSubsystem = SimpleNamespace(
    get_all_level_actors=actors.copy, destroy_actor=actors.remove,
    spawn_actor_from_class=lambda kind, _location: _appended(actors, kind()))
SubobjectDataSubsystem = SimpleNamespace(
    k2_gather_subobject_data_for_instance=lambda actor: [actor],
    add_new_subobject=lambda params: (_appended(params.parent_handle.components, params.new_class()), ""))
SubobjectDataBlueprintFunctionLibrary = SimpleNamespace(
    is_handle_valid=bool, get_data=lambda handle: handle, get_object=lambda data: data)
EditorAssetLibrary = SimpleNamespace(
    does_asset_exist=assets.__contains__, load_asset=assets.__getitem__, save_loaded_asset=bool,
    list_assets=_list_assets, does_directory_exist=_list_assets)
AssetToolsHelpers = SimpleNamespace(get_asset_tools=lambda: SimpleNamespace(create_asset=_create_asset))
InstancedFoliageActor = SimpleNamespace(
    add_instances=lambda _world, kind, transforms: foliage.setdefault(kind, []).extend(transforms),
    remove_all_instances=lambda _world, kind: foliage.pop(kind, None))
