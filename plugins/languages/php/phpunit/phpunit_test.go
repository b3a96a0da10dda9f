package phpunit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// openSuite makes a workspace of testdata/outcomes.txtar.
func openSuite(t *testing.T, command string) engine.Suite {
	suite := fixture.Load(t, "testdata/outcomes.txtar").Suite(command)
	suite.Environ = append(suite.Environ, "ORIGIN="+suite.Workspace.Origin)
	return suite
}

func describe(failure *engine.Failure) string {
	switch {
	case failure == nil:
		return ""
	case len(failure.Stack) == 0:
		return string(failure.Kind)
	}
	return fmt.Sprintf("%s %s:%d", failure.Kind, failure.Stack[0].File, failure.Stack[0].Line)
}

func TestRun(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	home, _ := os.UserHomeDir()
	tools := cmp.Or(os.Getenv("CUPEL_TEST_TOOLS"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "cupel-test-tools"))
	for _, command := range []string{"phpunit", filepath.Join(tools, "php", "bin", "phpunit-11")} {
		t.Run(filepath.Base(command), func(t *testing.T) {
			t.Parallel()
			suite := openSuite(t, command)
			outcomes := func(selection engine.Selection) []string {
				run, err := Runner.Run(t.Context(), suite, selection)
				if err != nil {
					return []string{strings.ReplaceAll(err.Error(), suite.Workspace.Origin, "ORIGIN")[:37]}
				}
				var lines []string
				for _, test := range run.Tests {
					lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %d-%d %s %s", test.ID, test.Line, test.EndLine, test.Status, describe(test.Failure))))
				}
				return append(lines, "run: "+describe(run.Failure))
			}
			file := func(name string, ids ...string) engine.Selection {
				return engine.Selection{Files: []string{"tests/" + name + "Test.php"}, IDs: ids}
			}
			for _, c := range []struct {
				selection engine.Selection
				want      []string
			}{
				{file("Kinds"), []string{
					"KindsTest::testAsserts 3-5 failed assertion tests/KindsTest.php:4",
					"KindsTest::testCrashes 6-6 failed crash src/code.php:2",
					"KindsTest::testLacksFunction 7-7 failed missing tests/KindsTest.php:7",
					"KindsTest::testLacksArgument 8-8 failed missing src/code.php:2",
					"KindsTest::testExpectsAnother 9-9 failed missing",
					"KindsTest::testTypo 10-10 failed crash src/code.php:3",
					"KindsTest::testExits 11-11 failed crash",
					"KindsTest::testSkips 12-12 skipped",
					"KindsTest::testRow#a/b 15-15 passed",
					"KindsTest::testRow#0 15-15 passed",
					"run: ",
				}},
				{file("Kinds", "KindsTest::testRow#a/b"), []string{"KindsTest::testRow#a/b 15-15 passed", "run: "}},
				{file("Kinds", "KindsTest::testThatIsNot"), []string{"PHPUnit has no test KindsTest::testTh"}},
				{file("Parent"), []string{"run: missing tests/ParentTest.php:2"}},
				{file("Syntax"), []string{"SyntaxTest::testLoads 3-3 skipped", "run: build src/broken.php:2"}},
				{engine.Selection{Files: list{"tests/SyntaxTest.php", "tests/KindsTest.php"}, IDs: list{"SyntaxTest::testLoads", "KindsTest::testSkips"}},
					[]string{"SyntaxTest::testLoads 3-3 skipped", "KindsTest::testSkips 12-12 skipped", "run: build src/broken.php:2"}},
				{engine.Selection{Files: list{"tests/KindsTest.php", "tests/SyntaxTest.php"}, FailFast: true},
					[]string{"KindsTest::testAsserts 3-5 failed assertion tests/KindsTest.php:4", "run: "}},
				{file("Origin"), []string{"the tests load ORIGIN/src/other.php a"}},
			} {
				if got := outcomes(c.selection); !slices.Equal(got, c.want) {
					t.Errorf("%v gave\n%s\nwant\n%s", c.selection, strings.Join(got, "\n"), strings.Join(c.want, "\n"))
				}
			}
			if versions, err := Runner.Toolchain(t.Context(), suite); err != nil || versions["php"] == "" || versions["phpunit"] == "" {
				t.Errorf("the toolchain is %v, %v", versions, err)
			}
		})
	}
}

func TestACommandThatIsNotPHPUnitIsRefused(t *testing.T) {
	t.Parallel()
	_, err := Runner.Run(t.Context(), openSuite(t, "true"), engine.Selection{})
	fixture.Refused(t, err, "true did not start PHPUnit with cupel's --bootstrap")
}

func TestIsTestFile(t *testing.T) {
	t.Parallel()
	const concrete = "<?php\nfinal class ATest extends TestCase {}"
	if !isTestFile("tests/a.phpt", nil) || isTestFile("tests/Helper.php", []byte(concrete)) {
		t.Error("a test is named like one")
	}
	if !isTestFile("tests/ATest.php", []byte(concrete)) || isTestFile("tests/Fixtures/ATest.php", []byte(concrete)) ||
		isTestFile("tests/BaseTest.php", []byte("<?php\nabstract class BaseTest extends TestCase {}")) {
		t.Error("only a concrete class outside the fixtures is a test")
	}
}
