# shellcheck shell=bash
# actionlint on the GitHub Actions workflows, and through it shellcheck on their scripts.
need shellcheck

lint_workflows() {
    local tools=build-lint-workflows actionlint
    if ! actionlint=$(command -v actionlint); then
        actionlint=$tools/bin/actionlint
        if [[ ! -x $actionlint ]] && ! command -v micromamba >/dev/null; then
            echo "Debian has no actionlint. Install it, or micromamba, which gets it from conda-forge." >&2
            return 1
        fi
        [[ -x $actionlint ]] || micromamba create -y -q -p "$PWD/$tools" -c conda-forge actionlint >/dev/null
    fi
    git ls-files -z '*github-actions.yml' '.github/workflows/*.yml' | xargs -0 "$actionlint"
}
lint_workflows
