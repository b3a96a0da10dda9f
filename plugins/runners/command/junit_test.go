package command

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/ecosystems"
)

var project = newSources(ecosystems.Languages, "/a b", ".", []string{
	"shop.py", "tests/test_shop.py", "shop.js", "shop.test.js", "shop.go", "shop_test.go",
	"src/main/java/shop/Cart.java", "src/test/java/shop/CartTest.java", "lib/List.java",
})

var reportCases = []struct {
	writer, xml string
	want        []string
}{
	{"pytest", "\ufeff" + `<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest">
<testcase classname="tests.test_shop.TestCart" name="test_ok" time="0.5"/>
<testcase classname="tests.test_shop" name="test_assert"><failure message="assert 1 == 2">E  assert 1 == 2
tests/test_shop.py:4: AssertionError</failure></testcase>
<testcase classname="tests.test_shop" name="test_crash"><failure message="ZeroDivisionError: division by zero">tests/test_shop.py:7: in test_crash
shop.py:2: ZeroDivisionError</failure></testcase>
<testcase classname="tests.test_shop" name="test_new"><failure message="TypeError: net() got an unexpected keyword argument 'tax'"/></testcase>
<testcase classname="tests.test_shop" name="test_xfail"><skipped type="pytest.xfail"/></testcase>
<testcase classname="" name="tests.test_tax"><error message="collection failure">E   ImportError: cannot import name 'tax'</error></testcase>
</testsuite></testsuites>`, []string{
		"test_ok tests/test_shop.py passed",
		"test_assert tests/test_shop.py failed assertion tests/test_shop.py:4",
		"test_crash tests/test_shop.py failed crash shop.py:2",
		"test_new tests/test_shop.py failed missing",
		"test_xfail tests/test_shop.py skipped",
		"run missing",
	}},
	{"surefire", `<?xml version="1.0" encoding="ISO-8859-1"?><testsuite name="shop.CartTest">
<testcase classname="shop.CartTest" name="caf` + "\xe9" + `"><failure type="org.opentest4j.AssertionFailedError" message="expected: 1"/></testcase>
<testcase classname="shop.CartTest$Inner" name="throws"><error type="java.lang.IllegalStateException"><![CDATA[java.lang.IllegalStateException
	at java.base/java.util.List.get(List.java:1)
	at shop.Cart.total(Cart.java:9)
	at shop.CartTest.throws(CartTest.java:20)]]></error></testcase>
<testcase classname="shop.CartTest" name="retried"><flakyFailure type="java.lang.AssertionError"/></testcase>
<testcase classname="shop.CartTest" name="slow"><error type="org.junit.runners.model.TestTimedOutException"/></testcase>
</testsuite>`, []string{
		"café src/test/java/shop/CartTest.java failed assertion",
		"throws src/test/java/shop/CartTest.java failed crash src/main/java/shop/Cart.java:9",
		"retried src/test/java/shop/CartTest.java failed assertion",
		"slow src/test/java/shop/CartTest.java failed clock",
	}},
	{"jest", `<testsuites><testsuite name="cart" file="/a b/shop.test.js">
<testcase name="sums"><failure>Error: expect(received).toBe(expected)
    at Object.toBe (/a b/shop.test.js:3:1)</failure></testcase>
<testcase name="sums"><failure>TypeError: Cannot read properties of null
    at /a b/node_modules/x/shop.js:1:1
    at net (/a b/shop.js:5:1)</failure></testcase>
<testcase name="todo"><failure/><skipped/></testcase>
</testsuite></testsuites>`, []string{
		"sums shop.test.js failed assertion shop.test.js:3",
		"sums shop.test.js failed crash shop.js:5",
		"todo shop.test.js skipped",
	}},
	{"gotestsum", `<testsuites><testsuite name="shop">
<testcase classname="shop" name="TestNet"><failure message="Failed"/></testcase>
<testcase classname="shop" name="TestNet/zero"><failure message="Failed">    shop_test.go:8: starting
panic: runtime error: index out of range
	/a b/shop.go:4 +0x1d</failure></testcase>
</testsuite></testsuites>`, []string{
		"TestNet  failed assertion",
		"TestNet/zero  failed crash shop.go:4 in shop::shop::TestNet",
	}},
}

func describe(failure *engine.Failure) string {
	switch {
	case failure == nil:
		return ""
	case len(failure.Stack) == 0:
		return fmt.Sprint(" ", failure.Kind)
	}
	return fmt.Sprintf(" %s %s:%d", failure.Kind, failure.Stack[0].File, failure.Stack[0].Line)
}

func TestReports(t *testing.T) {
	t.Parallel()
	for _, report := range reportCases {
		cases, err := parse(strings.NewReader(report.xml))
		if err != nil {
			t.Fatalf("%s: %v", report.writer, err)
		}
		var got []string
		testRun := results(cases, project)
		for _, test := range testRun.Tests {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s %s%s in %s", test.Name, test.File, test.Status, describe(test.Failure), test.Parent), " in "))
		}
		if testRun.Failure != nil {
			got = append(got, "run"+describe(testRun.Failure))
		}
		if diff := cmp.Diff(report.want, got); diff != "" {
			t.Errorf("%s:\n%s", report.writer, diff)
		}
	}
}

func TestWhatIsNoReport(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "ok 1", "<coverage/>", "<testsuite><testcase name='cut'>", strings.Repeat("<testsuite>", 100_000)} {
		if _, err := parse(strings.NewReader(text)); err == nil {
			t.Errorf("%.40q was accepted", text)
		}
	}
}

func FuzzJUnit(f *testing.F) {
	for _, report := range reportCases {
		f.Add(report.xml)
	}
	f.Fuzz(func(t *testing.T, report string) {
		cases, err := parse(strings.NewReader(report))
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for _, test := range results(cases, project).Tests {
			if seen[test.ID] || test.Parent == test.ID || (test.Status == engine.TestFailed) != (test.Failure != nil) {
				t.Fatalf("%+v is doubled or contradicts itself", test)
			}
			seen[test.ID] = true
		}
	})
}
