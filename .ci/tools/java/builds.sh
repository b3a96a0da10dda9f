#!/usr/bin/env bash
# Installs Maven and Gradle from conda-forge, and Debian's JDK unless there is one.
set -euo pipefail

versions="maven=3.9.16 gradle=9.3.1"
home="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/java"

if ! command -v javac >/dev/null; then
  sudo=()
  [[ $EUID -eq 0 ]] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" apt-get install -y -qq --no-install-recommends default-jdk-headless
fi

[[ $(cat "$home/installed" 2>/dev/null) == "$versions" ]] && exit 0
rm -rf "$home"
# Their one dependency is a JDK.
# shellcheck disable=SC2086 # It is a list.
micromamba create -qy --no-deps -p "$home" -c conda-forge $versions
echo "$versions" >"$home/installed"
