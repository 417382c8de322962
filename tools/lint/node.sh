# shellcheck shell=bash
# ESLint's recommended rules and TypeScript's checker on the script that drives three.js.
command -v npm >/dev/null || need nodejs npm

lint_node() (
    mkdir -p build-lint-node
    cp tests/engines/three/{package.json,probe.js} build-lint-node
    cd build-lint-node || exit
    npm install --no-audit --no-fund --loglevel=error eslint@9 @eslint/js@9 typescript@5 @types/node@20
    echo 'import js from "@eslint/js"; export default [js.configs.recommended];' >eslint.config.js
    npx eslint probe.js
    # Neither three.js nor the validator comes with types.
    npx tsc --noEmit --allowJs --checkJs --strict --noImplicitAny false --skipLibCheck --module nodenext probe.js
)
lint_node
