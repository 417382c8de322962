@tool
extends SceneTree
## Run with --editor: picks a file in the plugin's dialog twice, and counts the plants of its scene.


func _initialize() -> void:
	var dialog: Node = null
	while not dialog or EditorInterface.get_resource_filesystem().is_scanning():
		await process_frame
		dialog = root.find_child("VegbakeDialog", true, false)
	var in_use: Array[PackedScene] = []
	var counts := []
	for step: String in ["earlier", "hillside"]:
		DirAccess.copy_absolute("res://%s.bin" % step, "res://picked.bin")
		dialog.emit_signal("file_selected", "res://picked.bin")
		in_use.append(load("res://picked.scn"))
		var foliage := in_use[-1].instantiate()
		var count := 0
		for node: MultiMeshInstance3D in foliage.find_children("*", "MultiMeshInstance3D"):
			count += node.multimesh.instance_count if node.has_meta("species") else 0
		counts.append(count)
		foliage.free()
	print("plants in the editor: ", counts, "; the probe is done")
	quit()
