#!/usr/bin/env bash
# Compiles the runtime of woven Rust and the helper of fuzz targets, with warnings denied.
set -euo pipefail
cd "$(dirname "$0")/../.."

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
CUPEL_BOARD='' CUPEL_OUTPUT='' rustc --edition=2018 --crate-type=rlib --emit=metadata --deny=warnings --out-dir "$out" \
  plugins/languages/rust/internal/weave/helper/runtime.rs
cc -fsyntax-only -Wall -Wextra -Wpedantic -Werror plugins/languages/rust/cargofuzz/helper/signals.c
