#!/usr/bin/env bash
# Install all that the tests need, and run them. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh --dev
npm install --silent --no-package-lock --prefix tests
.venv/bin/python -m pytest --numprocesses 2 --dist loadfile "$@"
