# shellcheck shell=bash
# Check the C, C#, GDScript and Python readers against the program. GODOT names a Godot 4 to use.
build release vegbake_program
need gcc mono-mcs
# shellcheck source=tools/godot.sh
source tools/godot.sh

out=build/readers
mkdir -p $out/godot
cc -std=c99 -O1 -g -Wall -Wextra -Werror -fsanitize=address,undefined,float-cast-overflow \
    -fno-sanitize-recover=all -Iinclude tests/readers/dump.c -lm -o $out/dump
mcs -warn:4 -warnaserror -langversion:7.2 examples/csharp/VegbakeReader.cs tests/readers/Dump.cs -out:$out/Dump.exe
cp examples/godot/addons/vegbake/reader.gd tests/readers/dump.gd $out/godot
echo 'config_version=5' >$out/godot/project.godot

PYTHONPATH=examples/python python3 tests/readers/compare.py build/vegbake 1 "C=$out/dump" "C#=mono $out/Dump.exe" \
    "GDScript='$GODOT' --headless --path $out/godot --script dump.gd --" "Python=python3 tests/readers/dump.py"
