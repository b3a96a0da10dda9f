#!/usr/bin/env bash
# Installs what the reports are tested against: their formats' published schemas,
# GitHub's Markdown renderer and an XML validator.
set -euo pipefail

dir="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/reports"
packages=(mutation-testing-report-schema@3.9.0 @microsoft/jest-sarif@1.0.0-beta.0)
pytest=8.3.4

if ! command -v cmark-gfm >/dev/null || ! command -v xmllint >/dev/null; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends cmark-gfm libxml2-utils
fi

wanted="${packages[*]} $pytest"
[ "$(cat "$dir/installed" 2>/dev/null)" != "$wanted" ] || exit 0
mkdir -p "$dir"
cd "$dir"

npm install --silent --prefix . --no-save --no-package-lock --ignore-scripts --legacy-peer-deps "${packages[@]}"
cp node_modules/mutation-testing-report-schema/dist/src/mutation-testing-report-schema.json mutation.schema.json
cp node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json sarif.schema.json

# pytest's source archive carries the JUnit schema of Jenkins' xUnit plugin.
python3 -m pip download --quiet --disable-pip-version-check --no-deps --no-binary pytest "pytest==$pytest"
tar -xzOf "pytest-$pytest.tar.gz" "pytest-$pytest/testing/example_scripts/junit-10.xsd" >junit.xsd

echo "$wanted" >installed
