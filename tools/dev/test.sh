# shellcheck shell=bash
# Build everything and run the tests. Arguments go to ctest.
build release
ctest --preset release --parallel "${cores:?}" "$@"
