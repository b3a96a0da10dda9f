#!/bin/sh
# Puts a built cupel in a folder, for the CI files, the Action and the pre-commit hooks:
#
#   install.sh ADDRESS SHA256 FOLDER
#
# The address, a URL or a path, is that of an archive, or of a file of checksums that has the archives beside it.
set -eu
fail() { echo "cupel: $*" >&2; exit 2; }
fetch() {
  case $1 in
  *://*) curl --fail --silent --show-error --location --netrc-optional --retry 3 --output "$download/file" --url "$1" ;;
  *) cp -- "$1" "$download/file" ;;
  esac || fail "${1##*/} could not be fetched"
  found=$({ sha256sum 2>/dev/null || shasum -a 256; } <"$download/file" | cut -c 1-64)
  [ "$found" = "$2" ] || fail "${1##*/} has the sha256 $found, and not ${2:-the one that is needed: none was given}"
}
mkdir -p "$3"
download=$(mktemp -d "$3/download.XXXXXX")
trap 'rm -rf "$download"' EXIT
name=${1%%\?*}
fetch "$1" "$2"
if [ "${name%.txt}" != "$name" ]; then
  target=$(uname -sm | tr '[:upper:] ' '[:lower:]_' | sed -E 's/^(mingw|msys)[^ ]*_x86/windows_x86/; s/x86_64$/amd64/; s/aarch64$/arm64/')
  line=$(grep -E -m 1 "_$target\.(tar\.gz|zip)\$" "$download/file") || fail "${name##*/} has no archive for $target"
  name=${name%"${name##*/}"}${line##*[ *]}
  fetch "$name" "${line%% *}"
fi
case $name in
*.zip) unzip -q "$download/file" -d "$download" ;;
*) tar -xzf "$download/file" -C "$download" ;;
esac
mv -f "$download"/cupel_*/cupel* "$3/"
