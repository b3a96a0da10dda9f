#!/usr/bin/env bash
# Installs the checkers for the files that `cupel ci` writes. The two Python
# packages carry the published schemas of GitHub, GitLab and Kubernetes.
set -euo pipefail

actionlint=v1.7.12
packages=(check-jsonschema==0.39.0 kubernetes-validate==1.37.0)

home="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/policy"
stamp="$actionlint ${packages[*]}"
[ "$(cat "$home/installed" 2>/dev/null)" = "$stamp" ] && exit 0

mkdir -p "$home/bin"
GOBIN="$home/bin" go install "github.com/rhysd/actionlint/cmd/actionlint@$actionlint"
python3 -m venv --clear "$home/venv"
"$home/venv/bin/pip" install --quiet --disable-pip-version-check --no-compile "${packages[@]}"
ln -sf "$home"/venv/bin/{check-jsonschema,kubernetes-validate} "$home/bin/"
echo "$stamp" >"$home/installed"
