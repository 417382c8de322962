# shellcheck shell=bash
# clang-format and clang-tidy on all C and C++. A module is tidied as the one unit that it is compiled as.
need clang-format clang-tidy
git ls-files -z '*.cpp' '*.h' '*.c' | xargs -0 clang-format --dry-run --Werror

build release
mkdir -p build/tidy
python3 tools/lint/tidy_units.py build/compile_commands.json build/tidy/compile_commands.json |
    xargs -d '\n' -n 1 -P "${cores:?}" clang-tidy -p build/tidy --config-file=.clang-tidy --quiet 2> >(
        grep -v 'warnings\? generated' >&2)
