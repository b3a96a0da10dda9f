#!/usr/bin/env bash
# Installs the browser in which pages are tested, at the version of the system's release, and its driver.
set -euo pipefail

dir="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/browser"
package=playwright-core@1.64.1

if ! command -v chromium >/dev/null && ! command -v google-chrome >/dev/null; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
fi

[ "$(cat "$dir/installed" 2>/dev/null)" != "$package" ] || exit 0
mkdir -p "$dir"
cd "$dir"
npm install --silent --prefix . --no-save --no-package-lock --ignore-scripts "$package"
echo "$package" >installed
