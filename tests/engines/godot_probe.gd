extends SceneTree
## Reports what Godot makes of the imports of res://*.bin, into res://report.json.

const Importer := preload("res://addons/vegbake/importer.gd")


func _initialize() -> void:
	_add_ground(JSON.parse_string(FileAccess.get_file_as_string("res://ground.json")))
	await physics_frame
	await physics_frame
	var importer := Importer.new()
	var level := Node3D.new()
	root.add_child(level)
	var report := {version = Engine.get_version_info().string}
	for step: String in ["earlier", "hillside", "damaged", "diagonal"]:
		DirAccess.copy_absolute("res://%s.bin" % step, "res://foliage.bin")
		importer.import_into(level, "res://foliage.bin")
		report[step] = _describe(level)
		report[step].error = importer.error
	var saved: Node = load("res://hillside.scn").instantiate()
	root.add_child(saved)
	report.saved = _describe(saved)
	var sample: Node = load("res://sample/main.tscn").instantiate()
	root.add_child(sample)
	report.sample = _describe(sample)
	var file := FileAccess.open("res://report.json", FileAccess.WRITE)
	file.store_string(JSON.stringify(report, "", true, true))
	quit()


func _add_ground(ground: Dictionary) -> void:
	var shape := HeightMapShape3D.new()
	shape.map_width = ground.columns
	shape.map_depth = ground.rows
	shape.map_data = ground.heights.map(func(height: float) -> float: return height / ground.step)
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.scale = Vector3.ONE * ground.step
	collider.position = Vector3(ground.centre[0], 0, ground.centre[1])
	var body := StaticBody3D.new()
	body.add_child(collider)
	root.add_child(body)


func _describe(parent: Node) -> Dictionary:
	var found := {plants = [], batches = []}
	for node: MultiMeshInstance3D in parent.find_children("*", "MultiMeshInstance3D", true, false):
		var box := node.multimesh.mesh.get_aabb()
		var batch := [node.get_meta("variant", "impostor"), snappedf(box.end.y, 0.01)]
		found.batches.append(batch + [node.visibility_range_begin, node.visibility_range_end])
		if node.has_meta("species"):
			for i in node.multimesh.instance_count:
				found.plants.append(_describe_plant(node, i))
	return found


func _describe_plant(node: MultiMeshInstance3D, i: int) -> Dictionary:
	var place := node.global_transform * node.multimesh.get_instance_transform(i)
	var matrix := []
	for row in 3:
		matrix += [place.basis.x[row], place.basis.y[row], place.basis.z[row], place.origin[row]]
	var color := node.multimesh.get_instance_color(i)
	var custom := node.multimesh.get_instance_custom_data(i)
	var up := Vector3(0, 100, 0)
	var ray := PhysicsRayQueryParameters3D.create(place.origin + up, place.origin - up)
	var hit := root.world_3d.direct_space_state.intersect_ray(ray)
	return {
		species = node.get_meta("species"),
		variant = node.get_meta("variant"),
		key = node.get_meta("keys")[i] if node.has_meta("keys") else null,
		matrix = matrix,
		halves = true,  # The Compatibility renderer keeps colours and custom data in 16 bits.
		srgb = [color.r, color.g, color.b],
		age = custom.r,
		viability = custom.g,
		ground = hit.position.y if hit else null,
	}
