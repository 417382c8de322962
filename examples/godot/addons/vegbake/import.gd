extends SceneTree
## For build scripts: godot --headless -s addons/vegbake/import.gd -- res://foliage.bin [ASSETS]

const Importer := preload("importer.gd")


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.is_empty() or arguments.size() > 2:
		printerr("usage: godot --headless -s addons/vegbake/import.gd -- BAKE [ASSET_FOLDER]")
		quit(2)
		return
	var importer := Importer.new()
	if arguments.size() == 2:
		importer.asset_folder = arguments[1]
	var scene := importer.save_scene(arguments[0])
	if scene.is_empty():
		printerr(importer.error)
		quit(2)
		return
	print("Wrote ", scene)
	quit()
