# shellcheck shell=bash
# Fuzz with libFuzzer under ASan and UBSan: [NAME] [SECONDS]; by default every target, 60 s each.
names=()
seconds=60
for word in "$@"; do
    if [[ $word =~ ^[1-9][0-9]*$ ]]; then seconds=$word; else names+=("$word"); fi
done
mapfile -t known < <(basename -s _fuzzer.cpp tests/fuzz/*_fuzzer.cpp)
((${#names[@]})) || names=("${known[@]}")
for name in "${names[@]}"; do
    [[ -f tests/fuzz/${name}_fuzzer.cpp ]] && continue
    echo "No fuzz target \"$name\". There are: ${known[*]}" >&2
    exit 2
done

need "${build_packages[@]:?}" clang libclang-rt-dev llvm
cmake -S . -B build-fuzz -G Ninja --log-level=WARNING -DVEGBAKE_FUZZ=ON -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
    -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
cmake --build build-fuzz --parallel "${cores:?}" --target "${names[@]/%/_fuzzer}"

failed=()
for name in "${names[@]}"; do
    folder=build-fuzz/tests/fuzz/$name
    options=(-max_total_time="$seconds" -timeout=10 -artifact_prefix="$folder/" -print_final_stats=1)
    [[ ! -f tests/fuzz/$name.dict ]] || options+=(-dict="tests/fuzz/$name.dict")
    mkdir -p "$folder/corpus"
    echo "Fuzzing $name for $seconds s; the log is $folder/log" >&2
    if "${folder}_fuzzer" "${options[@]}" "$folder/corpus" 2>"$folder/log"; then
        grep -E '^(#[0-9]+\s+DONE|Done)' "$folder/log"
    else
        grep -v '^#[0-9]' "$folder/log" | tail -n 80 >&2
        failed+=("$name")
    fi
done
if ((${#failed[@]})); then
    echo "Found faults in: ${failed[*]}. To repeat one: build-fuzz/tests/fuzz/NAME_fuzzer FILE" >&2
    exit 1
fi
