@tool
extends EditorPlugin
## Adds Project > Tools > Import vegbake File, which saves a bake as a scene beside it.

const Importer := preload("importer.gd")
const MENU_ITEM := "Import vegbake File..."

var _dialog: EditorFileDialog


func _enter_tree() -> void:
	_dialog = EditorFileDialog.new()
	_dialog.name = "VegbakeDialog"
	_dialog.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
	_dialog.add_filter("*.bin", "vegbake instance file")
	_dialog.file_selected.connect(_import)
	EditorInterface.get_base_control().add_child(_dialog)
	add_tool_menu_item(MENU_ITEM, _dialog.popup_file_dialog)


func _exit_tree() -> void:
	remove_tool_menu_item(MENU_ITEM)
	_dialog.queue_free()


func _import(path: String) -> void:
	var importer := Importer.new()
	var scene := importer.save_scene(path)
	if scene.is_empty():
		push_error(importer.error)
		return
	EditorInterface.get_resource_filesystem().update_file(scene)
	print("Imported %s. An open level shows it after Scene > Reload Saved Scene." % scene)
