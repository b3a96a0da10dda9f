#!/usr/bin/env bash
# Lints every PHP file. Debian has no type checker for PHP.
set -euo pipefail
cd "$(dirname "$0")/../.."

mapfile -d '' files < <(git ls-files -z '*.php')
for file in "${files[@]}"; do
  php -l "$file" >/dev/null
done
phpcs -q --standard=.ci/lint/phpcs.xml "${files[@]}"
