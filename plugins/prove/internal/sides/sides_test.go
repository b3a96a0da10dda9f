package sides_test

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/loadstest"
	"github.com/cupel/cupel/plugins/languages/golang"
	"github.com/cupel/cupel/plugins/languages/golang/gotest"
	"github.com/cupel/cupel/plugins/languages/javascript"
	"github.com/cupel/cupel/plugins/languages/javascript/node"
	"github.com/cupel/cupel/plugins/languages/php"
	"github.com/cupel/cupel/plugins/languages/php/phpunit"
	"github.com/cupel/cupel/plugins/languages/python"
	"github.com/cupel/cupel/plugins/languages/python/pytest"
	"github.com/cupel/cupel/plugins/prove/internal/sides"
	"github.com/cupel/cupel/plugins/runners/command"
)

// A sample is a project in which the listed files changed, by the side that each is on.
type sample struct {
	files                           loadstest.Tree
	product, tests, unsure, ignored string
	productSide                     []string
}

const goTest = "package shop\nimport \"testing\"\nfunc TestA(t *testing.T) {}\n"

var samples = map[string]sample{
	"python": {
		files: loadstest.Tree{
			"conftest.py":          `pytest_plugins = ["shop.users", "shop.clock"]`,
			"tests/test_cart.py":   "from shop import cart, people, factories, web\nopen('cases.json'); open('schema.sql'); open('rates.csv'); open('seed.sql')",
			"tests/test_web.py":    "",
			"src/shop/__init__.py": "", "src/shop/cart.py": "from . import (\n  helpers,\n)\nfrom .clock import now\nimport shop.mocks as m\nload('rates.csv')",
			"src/shop/factories.py": "from shop.base import Base", "src/shop/tools.py": "import pytest",
		},
		product: "src/shop/cart.py src/shop/helpers.py src/shop/mocks.py src/shop/plugged.py schema.sql src/shop/rates.csv src/shop/mail.html README.md",
		tests:   "tests/test_cart.py src/shop/users.py .env.test",
		unsure: "src/shop/clock.py src/shop/factories.py src/shop/base.py src/shop/people.py src/shop/tools.py cases.json seed.sql " +
			".env config/local.yml src/shop/settings/testing.py var/state.txt",
		ignored: "var/state.txt",
	},
	"a library's public modules": {
		files:   loadstest.Tree{"tests/test_bugs.py": "from lib import dates, helpers\nimport local_data", "tests/test_helpers.py": "", "lib/__init__.py": ""},
		product: "lib/dates.py lib/helpers.py", tests: "tests/test_bugs.py", unsure: "local_data.py",
	},
	"one module":         {files: loadstest.Tree{"test_bugs.py": "import slug"}, product: "slug.py", tests: "test_bugs.py"},
	"helpers under test": {product: "shop/factories.py", tests: "tests/test_factories.py"},
	"the policy decides": {product: "shop/test/client.py .env", tests: "shop/test/test_a.py", productSide: []string{"**"}},
	"stand-ins are named after the code": {
		files:   loadstest.Tree{"src/user.test.ts": "import './user.factory'; import './fixtures/user'; import './helpers/user'"},
		product: "src/user.ts", tests: "src/user.test.ts", unsure: "src/user.factory.ts src/user.mock.ts src/fixtures/user.ts src/helpers/user.ts",
	},
	"a library is its own bootstrap": {
		files:   loadstest.Tree{"phpunit.xml": `<phpunit bootstrap="lib/slug.php"/>`, "lib/other.php": "", "tests/SlugTest.php": "<?php class SlugTest extends TestCase {}"},
		product: "lib/slug.php", tests: "tests/SlugTest.php",
	},
	"what only the setup uses": {
		files: loadstest.Tree{
			"conftest.py": "import people, app\nopen('vars'); open('shop/cases.json'); open('shop/data/rates.json')", "test_bugs.py": "",
			"shop/cart.py": "ROOT = 'shop'\nload(ROOT, 'data', name)",
		},
		product: "app.py shop/data/rates.json", tests: "test_bugs.py", unsure: "people.py vars shop/cases.json",
	},
	"javascript": {
		files: loadstest.Tree{
			"package.json":      `{"exports": {"./mock": "./src/mock.js"}, "scripts": {"test": "node -r ./boot --test"}}`,
			"src/cart.ts":       "import { a } from './helpers/index.js'\nimport b from '@/stubs'",
			"test/cart.test.js": "require('../dist/cart'); require('../people')",
		},
		product: "src/cart.ts dist/cart.js src/mock.js src/helpers/index.ts src/stubs.ts", tests: "boot.js test/cart.test.js",
		unsure: "people.js src/userFactory.js babel.config.js dist/other.js", ignored: "dist/cart.js dist/other.js",
	},
	"what only tests in the product's files use": {
		files: loadstest.Tree{
			"src/cart.js": "import { ann } from './people.js'\nimport { rate } from './mocks.js'\nexport const tax = rate\n" +
				"if (import.meta.vitest) { it(ann, rate, await import('./fixtures.js'), read('cases.json')) }",
			"shop.py": "'''\n>>> from guests import ann\n>>> load('bills.csv', 'rates.csv')\n'''\nload('rates.csv')",
		},
		product: "src/cart.js src/mocks.js shop.py rates.csv", unsure: "src/people.js src/fixtures.js cases.json guests.py bills.csv",
	},
	"go": {
		files: loadstest.Tree{
			"go.mod": "module example.com/shop", "cart_test.go": goTest + `var _ = "example.com/shop/internal/people" + people.Ann`,
			"cart.go":                   "package shop\nimport \"example.com/shop/internal/tax\"\nvar a = tax.Rate + round()",
			"helpers.go":                "package shop\nfunc round() {}",
			"public.go":                 "package shop\nfunc Public() {}",
			"fake_store.go":             "package shop\ntype FakeStore int",
			"internal/tax/tax.go":       "package tax\nconst Rate = 1",
			"internal/people/people.go": "package people\nconst Ann = 1",
		},
		product: "cart.go helpers.go public.go internal/tax/tax.go", tests: "cart_test.go", unsure: "fake_store.go internal/people/people.go",
	},
	"php": {
		files: loadstest.Tree{
			"composer.json": `{"autoload": {"files": ["src/helpers.php"]}, "autoload-dev": {"classmap": ["dev"]}}`, "phpunit.xml": `<phpunit bootstrap="boot.php"/>`,
			"src/Cart.php": "<?php /** @use UserFactory */ new PriceFactory;", "tests/CartTest.php": "<?php class CartTest extends TestCase {}",
		},
		product: "src/Cart.php src/PriceFactory.php src/helpers.php", tests: "tests/CartTest.php boot.php dev/Ann.php", unsure: "database/factories/UserFactory.php",
	},
}

func TestEachChangedFileHasItsSide(t *testing.T) {
	t.Parallel()
	plugins, err := engine.NewRegistry(golang.Language, python.Language, javascript.Language, php.Language,
		gotest.Runner, pytest.Runner, node.Runner, phpunit.Runner, command.Runner)
	if err != nil {
		t.Fatal(err)
	}
	for name, sample := range samples {
		tree, changed := loadstest.Tree{}, strings.Fields(sample.product+" "+sample.tests+" "+sample.unsure)
		for _, file := range changed {
			tree[file] = ""
		}
		for file, text := range sample.files {
			tree[file] = text
		}
		sorter := sides.New(sides.Rules{Plugins: plugins, ProductSide: sample.productSide},
			sides.Change{Old: tree, Now: tree, Suites: []engine.Test{{Dir: "."}}, Files: changed, Ignored: strings.Fields(sample.ignored)})
		for want, files := range map[sides.Side]string{sides.Product: sample.product, sides.Tests: sample.tests, sides.Unsure: sample.unsure} {
			for file := range strings.FieldsSeq(files) {
				if got, why := sorter.Of(file); got != want || sorter.UnderTest(file) != (want == sides.Product) {
					t.Errorf("%s: %s is on side %d, not %d: %s", name, file, got, want, why)
				}
			}
		}
	}
}
