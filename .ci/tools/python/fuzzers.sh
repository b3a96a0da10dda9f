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
  # pytest rewrites all of a plugin's modules at each start, unless it could once store them. cupel never lets it.
  mkdir -p warm
  printf 'import hypothesis.strategies\ndef test_import(): pass\n' >warm/test_import.py
  (cd warm && env -u PYTHONDONTWRITEBYTECODE ../venv/bin/python -m pytest --quiet >/dev/null)
  rm -rf warm
  echo "${python_packages[*]}" >python.done
fi
