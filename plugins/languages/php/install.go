package php

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/setup"
)

var phpReleases = []string{"8.4", "8.3", "8.2", "8.1", "8.5"}

func phpToolchain(version setup.Pin, folders []setup.Folder) engine.Toolchain {
	extensions, tag := phpExtensions(folders), version.Tag(phpReleases[0])
	return engine.Toolchain{
		Language: "PHP", Version: version.Version,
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

func installPHP(f setup.Folder, _ setup.Step) setup.Step {
	if !f.Has("composer.json") {
		return setup.Step{}
	}
	return setup.Step{Line: "composer install --no-interaction", Manifests: []string{"composer.json", "composer.lock"}, Downloads: []string{"COMPOSER_CACHE_DIR"}}
}

var (
	composerOr = regexp.MustCompile(`\|+`)
	extension  = regexp.MustCompile(`^ext-\w+$`)
)

func phpVersion(f setup.Folder) setup.Pin {
	allowed := setup.CompatibleRelease.ReplaceAllString(f.Field("composer.json", "require", "php"), "^$1$2")
	// The lockfile was resolved for this platform.
	platform := strings.Split(setup.Number.FindString(f.Field("composer.json", "config", "platform", "php")), ".")
	return cmp.Or(
		setup.Pin{Version: f.Pinned([]string{"php"}, ".php-version").Version},
		setup.Pin{Version: strings.Join(platform[:min(2, len(platform))], ".")},
		setup.InRange(phpReleases, composerOr.ReplaceAllString(allowed, "||")),
	)
}

// phpExtensions are those that the folders require, and those with which cupel keeps a process warm.
func phpExtensions(folders []setup.Folder) []string {
	extensions := []string{"pcntl", "posix"}
	for _, f := range folders {
		for _, key := range []string{"require", "require-dev"} {
			required, _ := f.Value("composer.json", key).(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(required)) {
				if extension.MatchString(name) {
					extensions = append(extensions, strings.TrimPrefix(name, "ext-"))
				}
			}
		}
	}
	return lo.Uniq(extensions)
}
