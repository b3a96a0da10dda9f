#!/usr/bin/env bash
# Installs the checkers for the files that `cupel ci` writes. The two Python
# packages carry the published schemas of GitHub, GitLab and Kubernetes.
set -euo pipefail

actionlint=1.7.12
packages=(check-jsonschema==0.39.0 kubernetes-validate==1.37.0)

home="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/policy"
stamp="v$actionlint ${packages[*]}"
[ "$(cat "$home/installed" 2>/dev/null)" = "$stamp" ] && exit 0

command -v micromamba >/dev/null || { echo "actionlint comes from conda-forge: install micromamba, and run this again." >&2; exit 1; }
mkdir -p "$home/bin"
rm -rf "$home/env"
micromamba create --quiet --yes --prefix "$home/env" --channel conda-forge --no-deps "actionlint=$actionlint"
python3 -m venv --clear "$home/venv"
"$home/venv/bin/pip" install --quiet --disable-pip-version-check --no-compile "${packages[@]}"
ln -sf "$home/env/bin/actionlint" "$home"/venv/bin/{check-jsonschema,kubernetes-validate} "$home/bin/"
echo "$stamp" >"$home/installed"
