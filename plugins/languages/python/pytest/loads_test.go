package pytest

import (
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/loadstest"
)

func TestWhatPytestIsToldToLoad(t *testing.T) {
	t.Parallel()
	test := engine.Test{Runner: "pytest", Dir: ".", Command: []string{"pytest", "-pcli", "-c", "ci.ini"}, Env: map[string]string{"PYTEST_PLUGINS": "one,two"}}
	loadstest.Check(t, loaded, test, loadstest.Tree{
		"conftest.py":       "import shop.cart\npytest_plugins = [\n  'shop.users',\n]\n",
		"src/shop/users.py": `pytest_plugins = "deeper"`,
		"ci.ini":            "[pytest]\nenv_files =\n  vars\n  more.vars\nDJANGO_SETTINGS_MODULE = site.quick\n",
		"pyproject.toml": "[project.scripts]\nshop = \"shop.cart:main\"\n[project.entry-points.pytest11]\nshop = \"shop.hooks\"\n" +
			"[tool.pytest.ini_options]\naddopts = [\"-p\", \"early\", \"--cov=shop\"]\n",
		"setup.py": `setup(entry_points={"pytest11": ["old = legacy:hooks"]}, name="shop")`,
	}, "ci.ini cli.py one.py two/__init__.py src/shop/users.py deeper.py vars more.vars site/quick.py src/shop/hooks.py early.py legacy.py",
		"src/shop/__init__.py src/shop/cart.py src/shop/early.py")
}
