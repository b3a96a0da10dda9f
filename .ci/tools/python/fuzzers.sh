#!/usr/bin/env bash
# Installs Atheris and Hypothesis.
set -euo pipefail

python_packages=(atheris==3.0.0 hypothesis==6.177.3 pytest==9.2.0)

tools="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/fuzz"
mkdir -p "$tools"
cd "$tools"

if [[ "$(cat python.done 2>/dev/null)" != "${python_packages[*]}" ]]; then
  python3 -m venv --clear venv
  venv/bin/python -m pip install --quiet --disable-pip-version-check "${python_packages[@]}"
  echo "${python_packages[*]}" >python.done
fi
