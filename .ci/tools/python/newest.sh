#!/usr/bin/env bash
# Installs the newest Python, whose parser cupel's trees are compared with.
set -euo pipefail

home="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/newest-python"
wanted=python=3.15.1

if [[ -f "$home/installed" && "$(<"$home/installed")" == "$wanted" ]]; then
  exit 0
fi
if ! command -v micromamba >/dev/null; then
  echo "Install micromamba, and run this again." >&2
  exit 1
fi

rm -rf "$home"
micromamba create --yes --quiet --prefix "$home" --channel conda-forge "$wanted"
echo "$wanted" >"$home/installed"
