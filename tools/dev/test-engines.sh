# shellcheck shell=bash
# Load a bake in Godot, Blender, three.js and OpenUSD. Arguments name tests, such as Godot.
# GODOT, BLENDER and USD_PYTHON (a Python that has pxr) name copies to use instead of installing them.

# Leaves out what only usdview needs, which is two thirds of the download.
install_usd() {
    if ! command -v micromamba >/dev/null; then
        echo "OpenUSD comes from conda-forge: install micromamba, or set USD_PYTHON to a Python with usd-core" >&2
        return 1
    fi
    local conda=(--quiet --yes --prefix "$PWD/build-usd" --override-channels --channel conda-forge)
    micromamba create "${conda[@]}" python=3.11 tbb libstdcxx
    micromamba install "${conda[@]}" --no-deps 'openusd=25.11=py311*'
}

usd_job=
if [[ -z ${USD_PYTHON:-} ]]; then
    export USD_PYTHON=$PWD/build-usd/bin/python
    if ! "$USD_PYTHON" -c 'import pxr' 2>/dev/null; then
        install_usd &
        usd_job=$!
    fi
fi

need mono-mcs libmono-system-numerics4.0-cil xvfb xauth
[[ -n ${BLENDER:-} ]] || need blender
command -v npm >/dev/null || need nodejs npm
# shellcheck source=tools/godot.sh
source tools/godot.sh
npm ci --prefix tests/engines/three --prefer-offline --no-audit --no-fund --loglevel=error
build release vegbake_program
[[ -z $usd_job ]] || wait "$usd_job"

python3 tests/engines/test_engines.py "$@"
