#!/usr/bin/env bash
# Lints every JavaScript and TypeScript file, and checks the types of the helpers
# that run inside test processes. .ci/install javascript installs the tools.
set -euo pipefail
cd "$(dirname "$0")/../.."

modules="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/js/lint/node_modules"

NODE_PATH="$modules" "$modules/.bin/eslint" --config .ci/lint/eslint.config.cjs --max-warnings 0 . || failed=1

# At run time the helpers of a runner lie in one folder with the shared ones.
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp .ci/lint/tsconfig.json plugins/languages/javascript/{internal/*/helpers/*,*/helpers/*js,fastcheck/*.cjs,testdata/oracle.cjs} "$folder"
ln -s "$modules" "$folder/node_modules"
"$modules/.bin/tsc" --project "$folder"

# These see a page.
mkdir "$folder/pages"
cp .ci/lint/tsconfig.json plugins/reports/dashboard/index.js plugins/internal/render/mutantview/report/*.mjs plugins/internal/testkit/browser/driver.cjs "$folder/pages"
"$modules/.bin/tsc" --project "$folder/pages" --lib es2024,dom,dom.iterable
exit "${failed:-0}"
