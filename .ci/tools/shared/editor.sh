#!/usr/bin/env bash
# Installs the editor in which the language server is tested.
set -euo pipefail

dir="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/editor"
package=nvim=0.12.2

[ "$(cat "$dir/installed" 2>/dev/null)" != "$package" ] || exit 0
command -v micromamba >/dev/null || { echo "Neovim comes from conda-forge: install micromamba, and run this again." >&2; exit 1; }
rm -rf "$dir"
# Only the editor goes on the tests' PATH, not the programs that its libraries bring.
micromamba create --quiet --yes --prefix "$dir/env" --channel conda-forge "$package"
mkdir "$dir/bin"
ln -s ../env/bin/nvim "$dir/bin/nvim"
echo "$package" >"$dir/installed"
