# shellcheck shell=bash
# Godot's own analyser on every GDScript file, with the warnings that it gives by default as errors.
# shellcheck source=tools/godot.sh
source tools/godot.sh

lint_gdscript() {
    local project=build-lint-gdscript script status=0
    rm -rf $project
    cp -r examples/godot $project
    # The tests' scripts run from the top of a project, and the readers' has the reader beside it.
    git ls-files -z 'tests/*.gd' '*/reader.gd' | xargs -0 cp -t $project
    cat >$project/strict.gd <<'SCRIPT'
extends SceneTree
func _initialize() -> void:
	for setting in ProjectSettings.get_property_list():
		var value: Variant = ProjectSettings.get_setting(setting.name)
		if setting.name.begins_with("debug/gdscript/warnings/") and value is int and value == 1:
			ProjectSettings.set_setting(setting.name, 2)
	ProjectSettings.set_setting("debug/gdscript/warnings/directory_rules", {})
	quit(ProjectSettings.save())
SCRIPT
    "$GODOT" --headless --no-header --path $project --script strict.gd
    rm $project/strict.gd
    while read -r script; do
        "$GODOT" --headless --no-header --path $project --check-only --script "$script" || status=1
    done < <(find $project -name '*.gd' -printf '%P\n')
    return $status
}
lint_gdscript
