package setup

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	php         = ecosystem{[]string{"phpunit"}, installPHP, phpVersion, phpToolchain}
	phpReleases = []string{"8.4", "8.3", "8.2", "8.1", "8.5"}
)

func phpToolchain(version pin, folders []folder) Toolchain {
	extensions, tag := phpExtensions(folders), version.tag(phpReleases[0])
	return Toolchain{
		Language: "PHP", Version: version.version,
		Action: "shivammathur/setup-php@v2", With: map[string]string{"php-version": tag, "extensions": strings.Join(extensions, ", "), "coverage": "none"},
		Image: "php:" + tag,
		Complete: []string{
			"apt-get update --quiet=2; apt-get install --quiet=2 --no-install-recommends git unzip",
			"curl --fail --silent --show-error --output /usr/local/bin/composer https://getcomposer.org/download/latest-2.x/composer.phar; chmod +x /usr/local/bin/composer",
			"for name in " + strings.Join(extensions, " ") + `; do php --ri "$name" >/dev/null || docker-php-ext-install "$name"; done`,
		},
		Debian: []string{"php-cli", "php-xml", "php-mbstring", "composer"},
	}
}

func installPHP(f folder, _ install) install {
	if !f.has("composer.json") {
		return install{}
	}
	return install{line: "composer install --no-interaction", manifests: []string{"composer.json", "composer.lock"}, downloads: []string{"COMPOSER_CACHE_DIR"}}
}

var (
	composerOr = regexp.MustCompile(`\|+`)
	extension  = regexp.MustCompile(`^ext-\w+$`)
)

func phpVersion(f folder) pin {
	allowed := compatibleRelease.ReplaceAllString(f.field("composer.json", "require", "php"), "^$1$2")
	// The lockfile was resolved for this platform.
	platform := strings.Split(number.FindString(f.field("composer.json", "config", "platform", "php")), ".")
	return cmp.Or(
		pin{version: f.pinned([]string{"php"}, ".php-version").version},
		pin{version: strings.Join(platform[:min(2, len(platform))], ".")},
		inRange(phpReleases, composerOr.ReplaceAllString(allowed, "||")),
	)
}

// phpExtensions are those that the folders require, and those with which cupel keeps a process warm.
func phpExtensions(folders []folder) []string {
	extensions := []string{"pcntl", "posix"}
	for _, f := range folders {
		for _, key := range []string{"require", "require-dev"} {
			required, _ := f.value("composer.json", key).(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(required)) {
				if extension.MatchString(name) {
					extensions = appendNew(extensions, strings.TrimPrefix(name, "ext-"))
				}
			}
		}
	}
	return extensions
}
