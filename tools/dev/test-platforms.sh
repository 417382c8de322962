# shellcheck shell=bash
# Check the pinned hash with other compilers, CPUs and systems: [PLATFORM...], or --pin to renew it.
if [[ ${1:-} == --pin ]]; then
    build release platform_probe
    exec python3 -B tests/platforms/check.py --pin "release='$PWD/build/tests/platforms/platform_probe'"
fi

known=(gcc-O0-tsan gcc-O3 clang aarch64 windows)
platforms=("${@:-${known[@]}}")
out=$PWD/build-platforms

# Sets what builds and runs one platform. -O2 is the least at which compilers fuse and vectorise.
describe() {
    packages=() compiler=g++ flags=-O0 options=() runner="" targets=(platform_probe) suffix=""
    case $1 in
    gcc-O0-tsan)
        # GCC 12's ThreadSanitizer fails where the kernel randomises addresses widely.
        flags="-O0 -g1 -fsanitize=thread" runner="setarch -R"
        ;;
    gcc-O3) flags="-O3 -march=x86-64-v3" ;;
    clang)
        packages=(clang libc++-dev libc++abi-dev) compiler=clang++ flags="-O2 -march=x86-64-v3 -stdlib=libc++"
        ;;
    aarch64)
        packages=(g++-aarch64-linux-gnu qemu-user) compiler=aarch64-linux-gnu-g++ flags="-O2 -march=armv8.3-a"
        options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_EXE_LINKER_FLAGS=-static)
        runner=qemu-aarch64
        ;;
    windows)
        # At -O0 every inline function has a section, and MinGW's ar takes many minutes over them.
        flags=-O1
        packages=(g++-mingw-w64-x86-64-posix wine wine64) compiler=x86_64-w64-mingw32-g++-posix
        options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 -DCMAKE_EXE_LINKER_FLAGS=-static)
        runner="env LC_ALL=C.UTF-8 WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= WINEPREFIX='$out/wine' wine"
        targets+=(vegbake_program) suffix=.exe
        ;;
    *)
        echo "No platform \"$1\". There are: ${known[*]}" >&2
        exit 2
        ;;
    esac
}

needed=()
for platform in "${platforms[@]}"; do
    describe "$platform"
    needed+=("${packages[@]}")
done
need "${build_packages[@]:?}" "${needed[@]}"

probes=() programs=()
for platform in "${platforms[@]}"; do
    describe "$platform"
    echo "Building $platform" >&2
    # The library is one translation unit, or two where optimising it keeps two cores busy.
    batch=80
    [[ $flags != -O0* ]] || batch=0
    cmake -S tests/platforms/project -B "$out/$platform" -G Ninja -DCMAKE_CXX_COMPILER="$compiler" \
        -DCMAKE_CXX_FLAGS="$flags" -DCMAKE_UNITY_BUILD_BATCH_SIZE="$batch" "${options[@]}" >/dev/null
    cmake --build "$out/$platform" --parallel "${cores:?}" --target "${targets[@]}" -- --quiet
    probes+=("$platform=$runner '$out/$platform/platform_probe$suffix'")
    if [[ ${targets[*]} == *vegbake_program* ]]; then
        programs+=(--program "$platform=$runner '$out/$platform/vegbake/vegbake$suffix'")
    fi
done
python3 -B tests/platforms/check.py "${probes[@]}" "${programs[@]}"
