# shellcheck shell=bash
# Build build/vegbake and bake an example: island (the default) or alpine.
example=${1:-island}
if [[ ! -f examples/$example/world.json ]]; then
    echo "There is no example \"$example\"; choose island or alpine." >&2
    exit 2
fi
build release vegbake_program
mkdir -p build/demo
build/vegbake "examples/$example/world.json" -o "build/demo/$example.bin" --preview "build/demo/$example.png"
cat <<END

The plants:     build/demo/$example.bin
Their picture:  build/demo/$example.png
Their rules:    examples/$example/species.json
END
