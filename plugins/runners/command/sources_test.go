package command

import (
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
)

var twins = newSources(nil, "/w", "api", []string{
	"a.py", "api/a.py", "one/b.py", "two/b.py", "lib/c.rb", "src/Cart.php", "tests/Shop/CartTest.php", "tests/Other/CartTest.php", "spec/cart_spec.rb",
})

func TestANameStandsForOneFileOrNone(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"a.py": "api/a.py", "/w/a.py": "a.py", "file:///w/two/b.py": "two/b.py", "two/b.py": "two/b.py", "c.rb": "lib/c.rb",
		"b.py": "", "/w/c.rb": "", "ib/c.rb": "", "/other/lib/c.rb": "",
	} {
		if got, found := twins.find(name); got != want || found != (want != "") {
			t.Errorf("%s: got %q, %t", name, got, found)
		}
	}
}

func TestATestsFileIsNamedByItsClassOrSuite(t *testing.T) {
	t.Parallel()
	fixture.Expect(t, []string{
		twins.fileOf(element{Class: `Shop\CartTest`}), twins.fileOf(element{Class: "cart_spec"}), twins.fileOf(element{suite: "spec/cart_spec.rb"}),
		twins.fileOf(element{Class: "CartTest"}), twins.fileOf(element{Class: "Cart"}),
	}, "tests/Shop/CartTest.php", "spec/cart_spec.rb", "spec/cart_spec.rb", "", "")
}

func TestATracebackIsReadInnermostFirst(t *testing.T) {
	t.Parallel()
	fixture.Expect(t, twins.frames("  File \"/w/a.py\", line 3, in f\n  File \"/usr/lib/x.py\", line 1\n  File \"/w/one/b.py\", line 7, in g"),
		engine.Frame{File: "one/b.py", Line: 7}, engine.Frame{File: "a.py", Line: 3})
}

func TestTestFilesGoByCommonNames(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]bool{"tests/a.rs": true, "src/CartIT.java": true, "t/a.t": true, "src/latest.c": false, "testdata/a_test.go": false} {
		if Runner.IsTestFile(file, nil) != want {
			t.Errorf("%s: it is %t", file, !want)
		}
	}
}
