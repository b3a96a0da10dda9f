#!/usr/bin/env bash
# Installs golangci-lint.
set -euo pipefail

golangci=2.12.2

home="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/linters"
[ "$(cat "$home/installed" 2>/dev/null)" = "$golangci" ] && exit 0

rm -rf "$home"
# conda-forge's build saves minutes of compiling.
if ! { command -v micromamba >/dev/null && micromamba create -qy -p "$home/go" -c conda-forge "golangci-lint=$golangci"; }; then
  GOBIN="$home/go/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci"
fi
echo "$golangci" >"$home/installed"
