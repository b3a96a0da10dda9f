#!/usr/bin/env bash
# Installs Jazzer.js and fast-check.
set -euo pipefail

tools="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/fuzz"
mkdir -p "$tools"
cd "$tools"

# install_node FOLDER PACKAGE...
install_node() (
  mkdir -p "$1"
  cd "$1"
  shift
  if [[ "$(cat node.done 2>/dev/null)" != "$*" ]]; then
    echo '{"private": true}' >package.json
    npm install --silent --no-audit --no-fund --no-package-lock --ignore-scripts "$@"
    echo "$*" >node.done
  fi
)
install_node . @jazzer.js/core@4.0.0 fast-check@4.11.1
install_node fast-check-3 fast-check@3.23.2
install_node fast-check-5 fast-check@5.0.1

# Jazzer.js needs glibc 2.38, and Debian 12 has 2.36. There, its tests start Node
# with conda-forge's newer libraries, through a launcher that only they have on PATH.
if [[ ! -x jazzer-node/node ]] && ! node -e 'require("@jazzer.js/fuzzer")' 2>/dev/null; then
  command -v micromamba >/dev/null || {
    echo "Jazzer.js needs glibc 2.38 or later: use a newer system, or install micromamba" >&2
    exit 1
  }
  [[ -d runtime ]] || micromamba create --quiet --yes --prefix "$tools/runtime" --override-channels --channel conda-forge \
    --no-deps sysroot_linux-64=2.39 libstdcxx=16.2.0 libgcc=16.2.0
  glibc="$tools/runtime/x86_64-conda-linux-gnu/sysroot/lib64"
  mkdir -p jazzer-node
  printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' \
    "$glibc/ld-linux-x86-64.so.2" "$glibc:$tools/runtime/lib" "$(node -p process.execPath)" >jazzer-node/node
  chmod +x jazzer-node/node
fi
