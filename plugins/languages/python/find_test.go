package python

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func search(t *testing.T, source, settings, chosen string) *engine.Findings {
	t.Helper()
	asked := engine.Search{Files: []string{"a.py"}, Mutators: cases.Choose(mutators, chosen), OwnSettings: true, LoggingCalls: loggingCalls}
	found, err := findIn(t.Context(), asked, cases.Project(t, map[string]string{"a.py": source, "pyproject.toml": settings}))
	testcheck.Must(t, err)
	return found
}

func TestNamesAndSparedRegions(t *testing.T) {
	t.Parallel()
	const source = `A = 1
class B:
    c = 2
    @route(3)
    def d(self):
        def inner(): 4
    def e(self):  # pragma: no mutate block
        5
# pragma: no mutate start
6
# pragma: no mutate end
log.info(
    7)
8
`
	var got []string
	for _, mutant := range search(t, source, "[tool.mutmut]\ndo_not_mutate_patterns = ['log\\.(?!error)']", "number").Mutants {
		if mutant.Status != schema.Ignored {
			got = append(got, source[mutant.Start:mutant.End]+" "+mutant.Function)
		}
	}
	if diff := cmp.Diff([]string{"1 A", "2 B.c", "3 B.d", "4 B.d", "8 <module>"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestOtherEncodingIsNamed(t *testing.T) {
	t.Parallel()
	if found := search(t, "# coding: latin-1\nA = '\xe9'\n", "", "all"); len(found.Mutants) > 0 || len(found.Notes) != 1 {
		t.Errorf("found %+v", found)
	}
}

func TestNamesAreThoseOfTheOutermostDeclaration(t *testing.T) {
	t.Parallel()
	var got []string
	for _, mutant := range search(t, "a.b = 1\n@c(2)\nclass D:\n @e\n def f(): 3\n class G: h = 4\ndef i():\n class J: k = 5\n l = 6\n", "", "number").Mutants {
		got = append(got, mutant.Function)
	}
	fixture.Equal(t, got, strings.Fields("<module> D D.f G.h i i"))
}

func TestEachRegionSparesWhatItEnclosesAndSaysWhy(t *testing.T) {
	t.Parallel()
	const settings = "[tool.mutmut]\ndo_not_mutate_patterns = ['(?P<call>log)', 'x$']"
	// Each row has a source, in which the ones are spared and the twos are not, and the reason.
	for _, row := range [][2]string{
		{"2\nif 1:  # pragma: no mutate block\n 1\n 1\n2", "pragma: no mutate block"},
		{"if a:\n 2\n # pragma: no mutate block\n 1\n if b: 1\n2", "pragma: no mutate block"},
		{"2\n1  # pragma: no mutate block", "pragma: no mutate block"},
		{"2 # pragma: no mutate start\n1\n1", "pragma: no mutate start"},
		{"# pragma: no mutate start\n1# pragma: no mutate end\n2\n# pragma: no mutate start\n1\n# pragma: no mutate end\n2", "pragma: no mutate start"},
		{"# pragma: no mutate block\n# pragma: no mutate end\n1", "pragma: no mutate block"},
		{"2\n# pragma: no mutate block\n1", "pragma: no mutate block"},
		{"if a:\n # pragma: no mutate block\n 1\nelse:\n 2", "pragma: no mutate block"},
		{"log\n2", "do_not_mutate_patterns: (?P<call>log)"},
		{"2 # no mutate start\n2", ""},
		{"2\n1, log(\n1)\n2", "do_not_mutate_patterns: (?P<call>log)"},
		{"if log(1):\n 2", "do_not_mutate_patterns: (?P<call>log)"},
		{"f(2,\n log(1),\n[2,\n2])", "do_not_mutate_patterns: (?P<call>log)"},
		{"1 + x\r\n2\r\n", "do_not_mutate_patterns: x$"},
	} {
		for _, mutant := range search(t, row[0], settings, "number").Mutants {
			want := schema.Mutant{}
			if row[0][mutant.Start] == '1' {
				want.Status, want.Reason = schema.Ignored, row[1]
			}
			if mutant.Status != want.Status || mutant.Reason != want.Reason {
				t.Errorf("in %q, the mutant at %d is %q for %q", row[0], mutant.Start, mutant.Status, mutant.Reason)
			}
		}
	}
}

func TestBrokenSettingsStopASearchUnlessALockOverridesThem(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{"[tool.mutmut": "api/pyproject.toml", "[tool.mutmut]\ndo_not_mutate_patterns = ['(']": "do_not_mutate_patterns"} {
		suite := fixture.Parse(t, "-- api/a.py --\n1\n-- api/pyproject.toml --\n"+settings).Suite()
		suite.Dir = "api"
		asked := engine.Search{Suite: suite, Files: []string{"api/a.py"}, Mutators: mutators}
		if found, err := Language.Find(t.Context(), asked); err != nil || len(found.Mutants) != 1 {
			t.Errorf("found %v, %v", found, err)
		}
		asked.OwnSettings = true
		_, err := Language.Find(t.Context(), asked)
		fixture.Refused(t, err, want)
		asked.Files = []string{"gone.py"}
		_, err = Language.Find(t.Context(), asked)
		fixture.Refused(t, err, "gone.py")
	}
}

func TestEachFileHasItsOwnRegionsAndBodies(t *testing.T) {
	t.Parallel()
	project := cases.Project(t, map[string]string{"a.py": "def f(): 1, 2", "b.py": "# pragma: no mutate start\ndef f(): 1"})
	found, err := findIn(t.Context(), engine.Search{Files: []string{"a.py", "b.py"}, Mutators: cases.Choose(mutators, "number")}, project)
	testcheck.Must(t, err)
	fixture.Expect(t, []schema.MutantStatus{found.Mutants[1].Status, found.Mutants[2].Status}, "", schema.Ignored)
	weaving, err := found.Weave(t.Context(), cases.Numbers(found))
	if err != nil || len(weaving.Bodies) != 2 || weaving.Bodies[1].File != "b.py" {
		t.Errorf("the bodies are %v, %v", weaving.Bodies, err)
	}
}
