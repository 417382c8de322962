# shellcheck shell=bash
# flake8 on all Python, and mypy on what is not a test.
need flake8 mypy
git ls-files -z '*.py' | xargs -0 /usr/bin/python3 -m flake8 --max-line-length 110
git ls-files -z '*.py' ':!tests' | MYPYPATH=examples/python xargs -0 /usr/bin/python3 -m mypy --strict \
    --cache-dir build/mypy
