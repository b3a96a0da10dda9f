package phpproject

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func those(files string, chosen func(string) bool) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(files), func(file string) bool { return !chosen(file) }), " ")
}

func TestTheTestSideIsKnownByFolderOrByName(t *testing.T) {
	t.Parallel()
	const tests = "tests/a.php lib/Fixtures/b.php Test/c.php src/CartTest.php phpunit.xml.dist"
	fixture.Equal(t, those(tests+" src/Test/Case.php src/Test.php contests/a.php", IsTestSide), tests)
}

func TestTheFirstOfInfectionsFilesIsReadWhole(t *testing.T) {
	t.Parallel()
	project := afero.NewMemMapFs()
	testcheck.Must(t, afero.WriteFile(project, "api/infection.json", []byte("\ufeff{bootstrap: 'a.php', timeout: 5}"), 0o644))
	testcheck.Must(t, afero.WriteFile(project, "api/infection.json.dist", []byte("{"), 0o644))
	settings, err := ReadSettings(project, "api")
	testcheck.Must(t, err)
	fixture.Equal(t, settings, Settings{File: "api/infection.json", Bootstrap: "a.php", All: map[string]any{"bootstrap": "a.php", "timeout": 5.0}})
}

func TestExcludesAreTextGlobsOrExpressionsBelowASourceFolder(t *testing.T) {
	t.Parallel()
	const files = "api/src/A.php api/src/Old/B.php api/src/bold.php api/[x]/C.php api/srcs/D.php api/E.php other/F.php"
	for _, row := range []struct{ file, directories, excludes, want string }{
		{"api/infection.json", "src [x]", "src", "api/src/A.php api/src/Old/B.php api/src/bold.php api/[x]/C.php"},
		{"api/infection.json", "src", "ld/B A.*", "api/src/bold.php"},
		{"api/infection.json", "src", "O?d", "api/src/A.php api/src/bold.php"},
		{"api/infection.json", "src", "/old/", "api/src/A.php api/src/Old/B.php"},
		{"api/infection.json", "src", "none (old)i", "api/src/A.php"},
		{"api/infection.json", "src", "#^[Aio]#", "api/src/Old/B.php api/src/bold.php"},
		{"infection.json", ".", "{^api/.*/}", "api/E.php other/F.php"},
	} {
		settings := Settings{File: row.file}
		settings.Source.Directories, settings.Source.Excludes = strings.Fields(row.directories), strings.Fields(row.excludes)
		chosen, err := settings.Sources()
		testcheck.Must(t, err)
		fixture.Equal(t, those(files, chosen), row.want)
	}
	settings := Settings{File: "infection.json"}
	settings.Source.Excludes = []string{"/(/"}
	_, err := settings.Sources()
	fixture.Refused(t, err, "infection.json: source.excludes")
}

func TestTheInterpreterIsTheOneThatACommandStartsWith(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{"": "php", "/opt/php8.3": "/opt/php8.3", "vendor/bin/phpunit php7": "php"} {
		fixture.Equal(t, Interpreter(engine.Test{Command: strings.Fields(command)}), want)
	}
}

func TestLintTellsAComplaintFromABrokenInterpreter(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := fixture.Parse(t, "-- ini/broken.ini --\nallow_call_time_pass_reference = 1\n").Suite()
	for source, want := range map[string]string{"<?php echo 1;": "", "<?php echo 1 +;": "Parse error"} {
		complaint, err := Lint(t.Context(), suite, []byte(source))
		testcheck.Must(t, err)
		kind, _, _ := strings.Cut(complaint, ":")
		fixture.Equal(t, kind, want)
	}
	// PHP does not start with a directive that it has dropped.
	suite.Environ = append(suite.Environ, "PHP_INI_SCAN_DIR=ini")
	_, err := Lint(t.Context(), suite, nil)
	fixture.Refused(t, err, "no longer available")
	suite.Command = []string{"./php0"}
	_, err = Lint(t.Context(), suite, nil)
	fixture.Refused(t, err, "php0")
}
