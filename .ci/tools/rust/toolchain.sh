#!/usr/bin/env bash
# Installs the Rust that the tests drive, by rustup. The tests find it on the PATH, and fail without it.
set -euo pipefail

version=1.95.0

[[ $(rustc --version 2>/dev/null) == "rustc $version "* ]] && exit 0
if ! command -v rustup >/dev/null; then
  echo "The Rust tests need Rust $version on the PATH, or rustup to install it." >&2
  exit 1
fi
rustup toolchain install "$version" --profile minimal --no-self-update
# The tests' projects lie in temporary folders, which no override for this one would reach.
if [[ -n ${CI:-} ]] || ! rustc --version >/dev/null 2>&1; then
  rustup default "$version"
fi
