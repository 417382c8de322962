# shellcheck shell=bash
# Drive the viewer in Chromium, and leave pictures in build/viewer-screenshots. CHROMIUM names a browser.
build release vegbake_program
[[ -n ${CHROMIUM:-} ]] || command -v chromium >/dev/null || need chromium fonts-inter
command -v npm >/dev/null || need nodejs npm
npm ci --prefix tests/viewer/browser --prefer-offline --no-audit --no-fund --loglevel=error
node --test "$@" tests/viewer/browser/viewer.test.js
