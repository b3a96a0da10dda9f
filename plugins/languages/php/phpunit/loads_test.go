package phpunit

import (
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/loadstest"
)

func TestWhatPHPUnitIsToldToLoad(t *testing.T) {
	t.Parallel()
	test := engine.Test{Dir: ".", Command: []string{"php", "-d", "auto_prepend_file=first.php", "vendor/bin/phpunit", "-c", "ci/unit.xml"}}
	loadstest.Check(t, loaded, test, loadstest.Tree{
		"ci/unit.xml": `<phpunit bootstrap="start.php"><extensions><bootstrap class="Shop\Clock"/></extensions>
			<source><include><file>../src/Cart.php</file></include></source></phpunit>`,
		"src/Clock.php": "<?php namespace Shop;",
		"composer.json": `{"autoload": {"psr-4": {"Shop\\": "src/"}}, "autoload-dev": {"psr-4": {"A\\": ["dev/", "src/"], "B\\": "src/Dev"}, "files": ["f.php"]}}`,
	}, "first.php ci/unit.xml ci/start.php src/Clock.php dev/A.php src/Dev/B.php f.php", "src/Cart.php lib/Clock.php")
}
