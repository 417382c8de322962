extends Node3D
## Loads a bake as the game starts, and circles it. Enter loads it again.

const Importer := preload("res://addons/vegbake/importer.gd")
const HEADER_LINES := 5
const METRES_PER_QUAD := 8.0


func _ready() -> void:
	_add_ground()
	_import_plants()


func _process(delta: float) -> void:
	$Orbit.rotate_y(0.1 * delta)
	if Input.is_action_just_pressed("ui_accept"):
		_import_plants()


func _import_plants() -> void:
	var importer := Importer.new()
	if not importer.import_into(self, "res://sample/foliage.bin"):
		push_error(importer.error + "; in sample/, run: vegbake world.json -o foliage.bin")


func _add_ground() -> void:
	var lines := FileAccess.get_file_as_string("res://sample/height.asc").strip_edges().split("\n")
	var rows: Array[PackedFloat64Array] = []
	for line in lines.slice(HEADER_LINES):
		rows.append(line.split_floats(" "))
	var builder := SurfaceTool.new()
	builder.begin(Mesh.PRIMITIVE_TRIANGLES)
	for j in rows.size() - 1:
		for i in rows[j].size() - 1:
			# Two clockwise triangles that share the antidiagonal.
			for corner: Array in [[0, 0], [1, 0], [0, 1], [1, 0], [1, 1], [0, 1]]:
				var x: int = i + corner[0]
				var z: int = j + corner[1]
				builder.add_vertex(Vector3(x * METRES_PER_QUAD, rows[z][x], z * METRES_PER_QUAD))
	builder.generate_normals()
	var grass := StandardMaterial3D.new()
	grass.albedo_color = Color("707a4e")
	builder.set_material(grass)
	var ground := MeshInstance3D.new()
	ground.mesh = builder.commit()
	add_child(ground)
