#!/usr/bin/env bash
# Lints every Python file, and checks the types of the helpers that run inside test processes.
set -euo pipefail
cd "$(dirname "$0")/../.."
home="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/python"

mapfile -d '' files < <(git ls-files -z '*.py')
"$home/bin/ruff" check --quiet --no-cache --config .ci/lint/ruff.toml "${files[@]}"
mapfile -d '' helpers < <(git ls-files -z 'plugins/*.py')
"$home/bin/ruff" format --quiet --no-cache --config .ci/lint/ruff.toml --diff "${helpers[@]}"
"$home/bin/mypy" --config-file .ci/lint/mypy.ini --cache-dir "$home/mypy-cache" "${helpers[@]}"
