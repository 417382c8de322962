# shellcheck shell=bash
# Run the formatters, linters and type checkers. Arguments name scripts of tools/lint, such as cpp.
checks=("$@")
((${#checks[@]})) || mapfile -t checks < <(basename -s .sh tools/lint/*.sh)
for check in "${checks[@]}"; do
    echo "Linting: $check" >&2
    # shellcheck source=/dev/null
    (source "tools/lint/$check.sh")
done
