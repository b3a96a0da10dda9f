#!/usr/bin/env bash
# Lints the Go code and the shell scripts, and type-checks the system-specific
# code of the other targets.
set -euo pipefail
cd "$(dirname "$0")/../.."

lint="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/linters/go/bin/golangci-lint"
# Cached findings keep the paths of the checkout that made them, so each checkout has its own cache.
GOLANGCI_LINT_CACHE="${lint%/go/bin/*}/cache/$(pwd -P | git hash-object --stdin)"
export GOLANGCI_LINT_CACHE
# The flags of .ci/test, so that each package is compiled once.
GOFLAGS="$(go env GOFLAGS) -trimpath" "$lint" run --build-tags netgo,osusergo ./... ./.ci/lint/typecheck

# In one workspace, the examples share the analysis of the standard library.
workspace=$(mktemp -d)
trap 'rm -rf "$workspace"' EXIT
mapfile -d '' examples < <(git ls-files -z 'examples/**/go.mod' | xargs -0 realpath -z | xargs -0 dirname -z)
GOWORK="$workspace/go.work" go work init "${examples[@]}"
GOWORK="$workspace/go.work" "$lint" run "${examples[@]/%//...}"

go build -trimpath -tags netgo,osusergo -o "$workspace/typecheck" ./.ci/lint/typecheck
for system in darwin windows; do
  GOOS=$system CGO_ENABLED=0 "$workspace/typecheck" ./engine/process ./engine/world ./engine/internal/...
done
git grep -lzE '^#!(/usr/bin/env bash|/bin/sh)' -- .ci .github cmd/internal/pipeline | xargs -0 shellcheck
