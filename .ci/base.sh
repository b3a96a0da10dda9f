#!/usr/bin/env bash
# Installs the system packages that the other installers and the tests rely on.
set -euo pipefail

missing=()
command -v cc >/dev/null || missing+=(build-essential)
command -v git >/dev/null || missing+=(git)
command -v git-lfs >/dev/null || missing+=(git-lfs)
command -v jq >/dev/null || missing+=(jq)
command -v ps >/dev/null || missing+=(procps)
command -v shellcheck >/dev/null || missing+=(shellcheck)
python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3 python3-venv)
[[ ${#missing[@]} -eq 0 ]] && exit 0

sudo=()
[[ $EUID -eq 0 ]] || sudo=(sudo)
"${sudo[@]}" apt-get update -qq
"${sudo[@]}" apt-get install -y -qq "${missing[@]}"
