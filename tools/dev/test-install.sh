# shellcheck shell=bash
# Install from the packages and from a clone, and use each from other CMake projects. Arguments name tests.
need "${build_packages[@]:?}" ccache dpkg-dev file git
build release vegbake_program
CMAKE_BUILD_PARALLEL_LEVEL=${cores:?} python3 -B tests/install/install_test.py build "$@"
