#!/usr/bin/env bash
# Installs what the PHP tests and linters need: PHP, Composer, PHP_CodeSniffer and
# PHPUnit as this Debian release has them, and PHPUnit 11 from Debian 13.
set -euo pipefail

home="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/php"
release=trixie

if ! command -v phpunit >/dev/null || ! command -v composer >/dev/null || ! command -v phpcs >/dev/null; then
  sudo=()
  [[ $EUID -eq 0 ]] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends php-cli phpunit composer php-codesniffer
fi

if [[ -x "$home/bin/phpunit-11" ]]; then
  exit 0
fi

# An apt with a state of its own downloads the later release's packages, and changes nothing on the machine.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod a+rx "$work"
mkdir -p "$work"/{lists/partial,cache/archives/partial,debs} "$home/bin"
touch "$work/status"
# shellcheck disable=SC2016 # The placeholder is apt's.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -E '/debian/?$' | sort -u | head -n 1)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" >"$work/sources.list"
apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$work/lists"
  -o "Dir::State::status=$work/status" -o "Dir::Cache=$work/cache" -o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
mapfile -t packages < <("${apt[@]}" --simulate install --no-install-recommends phpunit |
  awk '/^Inst (php-|phpunit)/ && $2 !~ /^php-(cli|common|xml|mbstring|json)$/ { print $2 }')
(cd "$work/debs" && "${apt[@]}" download "${packages[@]}")

root="$home/phpunit-11"
rm -rf "$root"
for package in "$work"/debs/*.deb; do
  dpkg-deb --extract "$package" "$root"
done
grep -rlZ "'/usr/share/php/" "$root/usr" | xargs -0 sed -i "s|'/usr/share/php/|'$root/usr/share/php/|"
sed -i "s|'PHPUnit/Autoload.php'|'$root/usr/share/php/PHPUnit/Autoload.php'|; s|^if (!ini_get('date.timezone'))|set_include_path('.:$root/usr/share/php');\n&|" "$root/usr/bin/phpunit"
"$root/usr/bin/phpunit" --version
ln -sf "$root/usr/bin/phpunit" "$home/bin/phpunit-11"
