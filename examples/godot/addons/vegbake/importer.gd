@tool
extends RefCounted
## Turns a vegbake instance file into a MultiMesh for each cell and variant, in the editor or in a game.
##
## An instance's colour is its sRGB tint, and its custom data is (age, viability, age / age.max, 0).
## Each node has the metadata "species", "variant" and, where they are harvestable, its plants' "keys".
## A call that fails changes nothing, and leaves the reason in [member error].

const Reader := preload("reader.gd")
const Models := preload("models.gd")
const CELL_SIZE := 64

## Where the species' assets are. If it is empty, they are beside the instance file.
var asset_folder := ""
var error := ""

var _folder := ""
var _meshes := {}


## Adds the plants to [param parent] as a child named after the file, in place of an earlier import.
func import_into(parent: Node, path: String) -> Node3D:
	var foliage := build(path)
	if foliage:
		for child in parent.get_children():
			if child.get_meta("vegbake", "") == foliage.get_meta("vegbake"):
				parent.remove_child(child)
				child.queue_free()
		parent.add_child(foliage, true)
	return foliage


## Saves the plants as a scene beside the file, over an earlier import. Returns its path, or "".
func save_scene(path: String) -> String:
	var foliage := build(path)
	if not foliage:
		return ""
	for node in foliage.find_children("*", "", true, false):
		node.owner = foliage
	var scene := PackedScene.new()
	var scene_path := path.get_basename() + ".scn"
	var status := scene.pack(foliage)
	foliage.free()
	if status == OK:
		# Taking over the paths drops the earlier import from Godot's cache.
		scene.take_over_path(scene_path)
		var flags := ResourceSaver.FLAG_COMPRESS | ResourceSaver.FLAG_REPLACE_SUBRESOURCE_PATHS
		status = ResourceSaver.save(scene, scene_path, flags)
	if status != OK:
		error = "%s: %s" % [scene_path, error_string(status)]
		return ""
	return scene_path


## A node that is in no tree yet, with a child for each cell; or null.
func build(path: String) -> Node3D:
	var bake := Reader.new()
	var foliage := Node3D.new()
	foliage.name = path.get_file().get_basename().validate_node_name()
	foliage.set_meta("vegbake", path)
	_folder = path.get_base_dir() if asset_folder.is_empty() else asset_folder
	_meshes = {}
	if bake.open(path):
		for cell: Vector2i in bake.cells:
			foliage.add_child(_build_cell(bake, cell))
			if not bake.error.is_empty():
				break
	error = "" if bake.error.is_empty() else "%s: %s" % [path, bake.error]
	if not error.is_empty():
		foliage.free()
		return null
	return foliage


func _build_cell(bake: Reader, cell: Vector2i) -> Node3D:
	var node := Node3D.new()
	node.name = "cell %d %d" % [cell.x, cell.y]
	node.position = Vector3(cell.x, 0, cell.y) * CELL_SIZE
	var batches := {}
	for plant in bake.plants(cell):
		batches.get_or_add(Vector2i(plant.species, plant.variant), []).append(plant)
	for model: Vector2i in batches:
		_add_batch(node, bake.species[model.x], model.y, batches[model])
	return node


func _add_batch(cell: Node3D, species: Dictionary, variant_id: int, plants: Array) -> void:
	var variant: Dictionary = species.variants[variant_id]
	var buffer := _buffer_of(plants, cell.position, species.age_max)
	var mesh := _asset(variant.asset)
	var near := _instances(mesh if mesh else _stand_in(species), plants.size(), buffer)
	var label: String = species.name + (" " + variant.name if species.variants.size() > 1 else "")
	near.name = label.validate_node_name()
	near.visibility_range_end = species.lod_cull
	near.set_meta("species", species.name)
	near.set_meta("variant", variant.name)
	if species.harvestable:
		var keys := plants.map(func(plant: Reader.Plant) -> Variant: return plant.key)
		near.set_meta("keys", PackedInt32Array(keys))
	cell.add_child(near, true)

	var impostor := _asset(variant.impostor)
	var change: float = species.lod_impostor
	if impostor and change > 0 and (species.lod_cull == 0 or change < species.lod_cull):
		var far := _instances(impostor, plants.size(), buffer)
		far.name = near.name + " impostor"
		near.visibility_range_end = change
		far.visibility_range_begin = change
		far.visibility_range_end = species.lod_cull
		cell.add_child(far, true)


func _asset(asset: String) -> Mesh:
	if not _meshes.has(asset):
		_meshes[asset] = Models.find(asset, _folder)
	return _meshes[asset]


func _stand_in(species: Dictionary) -> Mesh:
	var look := [
		species.stand_in_form, species.stand_in_color, species.stand_in_height, species.stand_in_radius
	]
	if not _meshes.has(look):
		_meshes[look] = Models.stand_in(look[0], look[1], look[2], look[3])
	return _meshes[look]


static func _instances(mesh: Mesh, count: int, buffer: PackedFloat32Array) -> MultiMeshInstance3D:
	var node := MultiMeshInstance3D.new()
	node.multimesh = MultiMesh.new()
	node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	node.multimesh.use_colors = true
	node.multimesh.use_custom_data = true
	node.multimesh.mesh = mesh
	node.multimesh.instance_count = count  # Only after the format is settled.
	node.multimesh.buffer = buffer
	return node


static func _buffer_of(plants: Array, origin: Vector3, age_max: float) -> PackedFloat32Array:
	var buffer := PackedFloat32Array()
	for plant: Reader.Plant in plants:
		var place := plant.to_transform(origin)
		var basis := place.basis
		for row in 3:
			buffer.append_array([basis.x[row], basis.y[row], basis.z[row], place.origin[row]])
		buffer.append_array([plant.color.r, plant.color.g, plant.color.b, 1.0])
		buffer.append_array([plant.age, plant.viability, plant.age / age_max, 0.0])
	return buffer
