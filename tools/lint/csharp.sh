# shellcheck shell=bash
# Mono's compiler on the C# reader, with every warning an error. ./dev test-engines compiles Unity's scripts.
need mono-mcs
mkdir -p build-lint-csharp
mcs -warn:4 -warnaserror -langversion:7.2 examples/csharp/*.cs tests/readers/*.cs -out:build-lint-csharp/Dump.exe
