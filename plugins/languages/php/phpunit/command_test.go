package phpunit

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/internal/worker"
)

func TestCommandOfAPolicy(t *testing.T) {
	t.Parallel()
	suite := openSuite(t, "")
	suite.Command = strings.Fields("php vendor/bin/phpunit -c tests --no-coverage --bootstrap=boot.php --order-by reverse tests")
	l, err := newLauncher(suite)
	if err != nil {
		t.Fatal(err)
	}
	want := "php vendor/bin/phpunit -c tests --no-coverage --order-by reverse --bootstrap " + l.scratch("bootstrap.php") + " --no-logging tests"
	if got := strings.Join(l.command(request{}), " "); got != want || l.bootstrap != "boot.php" {
		t.Errorf("got %s with bootstrap %q", got, l.bootstrap)
	}
}

func TestOptionsAreNotGivenTwice(t *testing.T) {
	t.Parallel()
	suite := openSuite(t, "")
	suite.Command = strings.Fields("phpunit --bootstrap src/code.php --order-by=size --stop-on-error src/other.php tests/KindsTest.php")
	l, err := newLauncher(suite)
	testcheck.Must(t, err)
	const want = "phpunit --order-by=size --stop-on-error src/other.php --bootstrap HELPER --no-coverage --no-logging --stop-on-failure "
	line := func(r request) string {
		return strings.Replace(strings.Join(l.command(r), " "), l.scratch("bootstrap.php"), "HELPER", 1)
	}
	fixture.Equal(t, line(request{Request: worker.Request{FailFast: true}}), want+"tests/KindsTest.php")
	fixture.Equal(t, line(request{Request: worker.Request{FailFast: true}, File: "tests/ATest.php"}), want+suite.Path()+"/tests/ATest.php")
	fixture.Equal(t, l.bootstrap, "src/code.php")
}

func TestWithoutACommandTheProjectSaysHowToStart(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, `
-- usual/vendor/bin/phpunit --
-- usual/vendor/autoload.php --
-- usual/phpunit.xml.dist --
<testsuite name="unit"/>
-- nosuite/test/phpunit.xml --
-- bare/Tests/bootstrap.php --
-- infection/infection.json5 --
{phpUnit: {customPath: "tools/phpunit.phar", configDir: "config"}}
-- infection/tools/phpunit.phar --
-- infection/phpunit.xml --
-- infection/config/phpunit.xml --
-- broken/infection.json5 --
{
`).Suite()
	suite.Environ = []string{"PATH=" + suite.Workspace.Temp}
	for dir, want := range map[string]string{"bare": "PHPUnit is neither in vendor/bin nor on the PATH", "broken": "broken/infection.json5"} {
		suite.Dir = dir
		_, err := Runner.Run(t.Context(), suite, engine.Selection{})
		fixture.Refused(t, err, want)
	}
	putOnPath(t, suite)
	// These are the program, the paths of the tests, and the bootstrap that serves where none is set.
	for dir, want := range map[string][3]string{
		"usual":     {"php vendor/bin/phpunit --configuration phpunit.xml.dist", "", "vendor/autoload.php"},
		"nosuite":   {"phpunit --configuration test/phpunit.xml", "test", ""},
		"bare":      {"phpunit", "Tests", "Tests/bootstrap.php"},
		"infection": {"php tools/phpunit.phar --configuration config/phpunit.xml", ".", ""},
	} {
		suite.Dir = dir
		l, err := newLauncher(suite)
		testcheck.Must(t, err)
		fixture.Equal(t, [3]string{strings.Join(l.words, " "), strings.Join(l.paths, " "), l.fallback}, want)
	}
}

func TestAConfigurationOrAFolderOfTestsIsDetected(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]bool{"phpunit.dist.xml": true, "tests/ATest.php": true, "test/Unit/ATest.php": true, "src/ATest.php": false, "tests/a.php": false} {
		project := afero.NewMemMapFs()
		testcheck.Must(t, afero.WriteFile(project, "api/"+file, nil, 0o644))
		if Runner.Detect(project, "api") != want {
			t.Errorf("with %s, it is %t", file, !want)
		}
	}
}

func TestAdviceDoubtsOnlyThePHPUnitOnThePath(t *testing.T) {
	t.Parallel()
	const wants = `{"require-dev": {"phpunit/phpunit": "^11"}}`
	suite := fixture.Parse(t, "-- composer.json --\n"+wants+"\n-- installed/vendor/bin/phpunit --\n-- installed/composer.json --\n"+wants+"\n-- any/composer.json --\n{}").Suite()
	suite.Environ = []string{"PATH=" + suite.Workspace.Temp}
	advised := func(dir string, command ...string) bool {
		suite.Dir, suite.Command = dir, command
		return strings.Contains(Runner.Advise(suite, nil), "not the ^11 that composer.json asks for")
	}
	fixture.Equal(t, advised("."), false)
	putOnPath(t, suite)
	fixture.Expect(t, []bool{advised("."), advised(".", "phpunit"), advised("installed"), advised("any")}, true, false, false, false)
}

// putOnPath gives a suite whose PATH is its temporary folder a phpunit to find, but not to run.
func putOnPath(t *testing.T, suite engine.Suite) {
	testcheck.Must(t, os.WriteFile(filepath.Join(suite.Workspace.Temp, "phpunit"), nil, 0o755))
}

func TestTheToolchainSeesPastWarnings(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := fixture.Parse(t, "-- ini/broken.ini --\ndisplay_startup_errors = 1\ndisplay_errors = 1\nextension = absent\n").Suite("phpunit")
	suite.Environ = append(suite.Environ, "PHP_INI_SCAN_DIR=:ini")
	got, err := Runner.Toolchain(t.Context(), suite)
	testcheck.Must(t, err)
	if version := regexp.MustCompile(`^\d+\.\d+\.\d+\S*$`); !version.MatchString(got["php"]) || !version.MatchString(got["phpunit"]) || !strings.HasPrefix(got["php extensions"], "Core ") {
		t.Errorf("the toolchain is %q", got)
	}
}
