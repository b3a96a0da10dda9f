package suggest

import "testing"

func TestANameIsImportedAsItsFileWouldHaveIt(t *testing.T) {
	for _, c := range []struct{ source, use, want string }{
		{"import shop as s\n", "s.fee", "import shop as s\n"},
		{"from shop.prices import fee as cost\n", "cost", "from shop.prices import fee as cost\n"},
		{"from shop import Cart, points\n", "fee", "from shop import Cart, fee, points\n"},
		{"from shop import (\n    Cart,\n    points,\n)\n", "fee", "from shop import (\n    Cart,\n    fee,\n    points,\n)\n"},
		{"import os\n\n\ndef fee():\n    pass\n", "shop.fee", "import os\nimport shop\n\n\ndef fee():\n    pass\n"},
	} {
		names := readImports(c.source)
		if use, got := names.use("shop", "fee"), names.addTo(c.source); use != c.use || got != c.want {
			t.Errorf("%q: got %s in %q", c.source, use, got)
		}
	}
}
