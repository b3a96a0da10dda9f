#!/usr/bin/env bash
# Installs the JavaScript tools that the tests and the linters need. Each set has
# a folder of its own, so that a test project gets only the packages it uses.
set -euo pipefail

tools="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/js"

if ! command -v npm >/dev/null; then
  echo "Install Node.js 20 or later, with npm, and run this again." >&2
  exit 1
fi

# packages FOLDER NAME@VERSION...
packages() {
  local folder="$tools/$1"
  shift
  [ "$(cat "$folder/installed" 2>/dev/null)" = "$*" ] && return
  rm -rf "$folder"
  mkdir -p "$folder"
  echo '{ "private": true }' >"$folder/package.json"
  npm install --prefix "$folder" --no-audit --no-fund --no-package-lock --loglevel=error "$@"
  echo "$*" >"$folder/installed"
}

packages node22 node@22.23.3
packages node24 node@24.24.0
packages mocha mocha@11.8.0
packages jest jest@29.7.0 ts-jest@29.4.15 typescript@5.9.3 @types/jest@29.5.14
packages vitest vitest@3.2.7 vite@6.4.6
# The oldest and the newest major version of each runner.
packages oldest mocha@8.2.1 jest@27.5.1 vitest@1.6.1
packages newest mocha@12.0.3 jest@30.5.2 vitest@5.1.2 vite@8.4.6 typescript@7.1.2 \
  vue@3.5.48 @vitejs/plugin-vue@6.1.2 svelte@5.63.0 @sveltejs/vite-plugin-svelte@7.4.0
# Some of those need a newer Node than the system may have.
ln -sf "$tools/node24/node_modules/.bin/node" "$tools/newest/node_modules/.bin/node"
packages lint eslint@9.39.5 @eslint/js@9.39.5 typescript-eslint@8.77.0 globals@17.15.1 typescript@5.9.3 @types/node@22.20.8
