# shellcheck shell=bash
# Measure speed against Blender and against vegbake itself. Arguments name jobs of tests/bench/jobs.
need blender
command -v npm >/dev/null || need npm
build release vegbake_program make_example bench_in_process
[[ -d build/bench/node_modules ]] ||
    npm install --silent --no-save --prefix build/bench fast-2d-poisson-disk-sampling@1.0.3
python3 tests/bench/bench.py "$@"
