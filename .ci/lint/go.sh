#!/usr/bin/env bash
# Lints the Go code and the shell scripts, and type-checks the system-specific
# code of the other targets.
set -euo pipefail
cd "$(dirname "$0")/../.."

lint="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/linters/go/bin/golangci-lint"
"$lint" run ./...
git ls-files -z 'examples/**/go.mod' | while IFS= read -r -d '' module; do
  (cd "$(dirname "$module")" && "$lint" run ./...)
done
for system in darwin windows; do
  GOOS=$system go build ./engine/process ./engine/world
done
git grep -lz '^#!/usr/bin/env bash' -- .ci .github | xargs -0 shellcheck
