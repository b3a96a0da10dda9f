#!/usr/bin/env bash
# Installs a C++ compiler, with which the libfuzzer-sys that examples/fuzz/rust pins builds libFuzzer.
set -euo pipefail

command -v c++ >/dev/null && exit 0
sudo=()
[[ $EUID -eq 0 ]] || sudo=(sudo)
"${sudo[@]}" apt-get update -qq
"${sudo[@]}" apt-get install -y -qq g++
