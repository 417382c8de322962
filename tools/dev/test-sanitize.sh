# shellcheck shell=bash
# Run the tests under AddressSanitizer and UBSan. Arguments go to ctest.
build sanitize
ctest --preset sanitize --parallel "${cores:?}" "$@"
