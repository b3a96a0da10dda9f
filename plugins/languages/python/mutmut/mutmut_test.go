package mutmut

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

const recorded = "[ ! -e mutants ] && cp -R ../recorded mutants"

func newSearch(t *testing.T) (engine.Search, *fixture.Tool) {
	suite := fixture.Load(t, "testdata/shop.txtar").Suite()
	suite.Dir, suite.Unsafe = "api", []string{"test_wipes"}
	suite.Environ = append(suite.Environ, "VIRTUAL_ENV=", "PYTEST_PLUGINS=", "PYTHONUTF8=")
	python := fixture.StandIn(t, &suite, "python", `shift 2; [ -f "${PYTHONPATH%%:*}/cupel_mutmut.py" ] && note "$* $PYTEST_PLUGINS $CUPEL_MUTMUT_UNSAFE $PYTHONUTF8"; reply`)
	return engine.Search{Suite: suite, Files: []string{"api/src/empty.py", "api/src/shop.py"}}, python
}

// describe gives the line of a mutant's program in which its change starts.
func describe(source string, mutant schema.Mutant) string {
	program := source[:mutant.Start] + mutant.Replacement + source[mutant.End:]
	line, _, _ := strings.Cut(program[strings.LastIndex(program[:mutant.Start], "\n")+1:], "\n")
	return fmt.Sprintf("%s %s %s: %s", mutant.Function, mutant.Mutator, mutant.Class, strings.TrimSpace(line))
}

func TestMutmutsResultsGetPlacesAndClasses(t *testing.T) {
	t.Parallel()
	search, python := newSearch(t)
	python.Will(recorded)
	found, err := Tool.Run(t.Context(), search, 3)
	testcheck.Must(t, err)
	fixture.Expect(t, python.Notes(), `run --max-children 3 cupel_mutmut ["test_wipes"] 1`)
	source, _ := search.Suite.Workspace.Snapshot.ReadFile("api/src/shop.py")
	var got []string
	for _, mutant := range found.Mutants {
		fixture.Equal(t, mutant.File, "api/src/shop.py")
		got = append(got, fmt.Sprint(mutant.Status, " ", describe(string(source), mutant)))
	}
	killed, survived, uncovered := string(schema.Killed), string(schema.Survived), string(schema.NoCoverage)
	fixture.Expect(t, got,
		killed+" total null_argument argument: return round(None, ndigits=2)  # tax",
		survived+" total null_argument argument: return round(n + 1, ndigits=None)  # tax",
		killed+" total drop_argument argument: return round(ndigits=2)  # tax",
		survived+" total drop_argument argument: return round(n + 1, )  # tax",
		killed+" total mutmut logic: return round(n - 1, ndigits=2)  # tax",
		killed+" total mutmut logic: return round(n + 2, ndigits=2)  # tax",
		survived+" total mutmut logic: return round(n + 1, ndigits=3)  # tax",
		uncovered+` Cart.total string text: return "XXaXX"`,
		uncovered+` Cart.total string text: return "A"`)
	fixture.Equal(t, found.Comments, map[string][][2]int{"api/src/shop.py": {{50, 55}}})
	fixture.Expect(t, found.Notes, "mutmut made no mutants of src/empty.py.")
	fixture.Equal(t, *Tool.Score(found.Mutants), 400.0/7)
	fixture.Equal(t, Tool.Score(found.Mutants[7:]), nil)

	var settings struct {
		Tool struct{ Mutmut map[string]any }
	}
	text, _ := os.ReadFile(filepath.Join(search.Suite.Path(), "pyproject.toml"))
	testcheck.Must(t, toml.Unmarshal(text, &settings))
	fixture.Equal(t, fmt.Sprint(settings.Tool.Mutmut["source_paths"], settings.Tool.Mutmut["only_mutate"], settings.Tool.Mutmut["also_copy"]), "[src] [src/empty.py src/shop.py] [data.json]")
}

func TestWhatKeepsMutmutFromResultsIsNamed(t *testing.T) {
	t.Parallel()
	search, python := newSearch(t)
	for reply, want := range map[string]string{
		`echo "No module named 'mutmut'"; false`:          "mutmut is not installed for `python`",
		`printf 'spin\rspin\rdone\r\nfailed\n'; exit 2`:   "mutmut exited 2:\ndone\r\nfailed",
		recorded + "; echo '{' >mutants/src/shop.py.meta": "can't read mutmut's results for src/shop.py",
		recorded + "; rm mutants/src/shop.py":             "no such file",
		recorded + "; : >mutants/src/shop.py":             "the source has no function for x_total__mutmut_1",
	} {
		python.Will(reply)
		_, err := Tool.Run(t.Context(), search, 1)
		fixture.Refused(t, err, want)
	}

	// An interrupted run has what is known, and one without files starts nothing.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Tool.Run(ctx, search, 1)
	testcheck.Must(t, err)
	python.Will()
	_, err = Tool.Run(t.Context(), engine.Search{Suite: search.Suite}, 1)
	testcheck.Must(t, err)
	fixture.Expect(t, python.Notes())

	_, err = Tool.Run(t.Context(), engine.Search{Suite: search.Suite, Files: []string{"lib/a.py"}}, 1)
	fixture.Refused(t, err, "outside the tests' folder")
	search.Suite.Command = []string{"./absent/python"}
	_, err = Tool.Run(t.Context(), search, 1)
	fixture.Refused(t, err, "absent/python")
	search.Suite.Command = []string{"./absent/poetry", "run", "pytest"}
	_, err = Tool.Run(t.Context(), search, 1)
	fixture.Refused(t, err, "poetry has no environment")
	testcheck.Must(t, search.Suite.Workspace.Write("api/pyproject.toml", []byte("[tool.mutmut")))
	_, err = Tool.Run(t.Context(), search, 1)
	fixture.Refused(t, err, "pyproject.toml")
}
