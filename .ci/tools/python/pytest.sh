#!/usr/bin/env bash
# Installs what the Python tests and linters need.
set -euo pipefail

home="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/python"
tools=(pytest==9.2.0 pytest-cov==7.1.0 mutmut==3.10.0 ruff==0.17.8 mypy==2.5.0 pg8000==1.31.5)
# pytest loads every plugin that it can import, and these change the order and the
# speed of any suite. A test that wants them puts their folder on its path.
plugins=(pytest-xdist==3.9.0 execnet==2.1.2 pytest-randomly==5.1.0 pytest-asyncio==1.5.0 pytest-timeout==2.4.0)
# These have a folder each too, so that only the tests that ask for them find them.
django=(django==5.2.20 asgiref==3.14.0 sqlparse==0.6.1)
oldest=(pytest==6.2.5 pluggy==1.5.0 py==1.11.0 attrs==23.2.0 toml==0.10.2)
old_mutmut=mutmut==3.3.1

wanted="${tools[*]} ${plugins[*]} ${django[*]} ${oldest[*]} $old_mutmut"
if [[ -f "$home/installed" && "$(<"$home/installed")" == "$wanted" ]]; then
  exit 0
fi

python3 -m venv --clear "$home"
pip=("$home/bin/python" -m pip install --quiet --disable-pip-version-check)
"${pip[@]}" "${tools[@]}"
"${pip[@]}" --no-deps --target "$home/plugins" "${plugins[@]}"
"${pip[@]}" --no-deps --target "$home/django" "${django[@]}"
"${pip[@]}" --no-deps --target "$home/oldest" "${oldest[@]}"
"${pip[@]}" --no-deps --target "$home/old-mutmut" "$old_mutmut"
# pytest rewrites its plugins' modules at each start, unless it could once store them. cupel never lets it.
env -u PYTHONDONTWRITEBYTECODE "$home/bin/python" -m pytest --help >/dev/null
echo "$wanted" >"$home/installed"
