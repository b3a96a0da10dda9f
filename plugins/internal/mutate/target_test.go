package mutate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

// searches runs Find, and returns what the language was asked.
func (p *project) searches(t *testing.T) (analysis *Analysis, asked []engine.Search) {
	var byFirstFile sync.Map
	p.Language.Find = func(_ context.Context, search engine.Search) (*engine.Findings, error) {
		byFirstFile.Store(search.Files[0], search)
		return &engine.Findings{Notes: []string{"searched"}}, nil
	}
	analysis, err := p.measure(t, func(*Analysis) error { return nil })
	testcheck.Must(t, err)
	for _, target := range analysis.targets {
		if search, found := byFirstFile.Load(lo.FirstOrEmpty(target.search.Files)); found {
			asked = append(asked, search.(engine.Search))
		}
	}
	return analysis, asked
}

func TestEachFileGoesToTheDeepestSuiteThatHasIt(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f", "a")
	for _, file := range []string{"api/a.toy", "api/gen/g.toy", "api/v2/b.toy", "api/tests.toy", "apidocs/c.toy", "api/x.other", "api/notes.txt"} {
		testcheck.Must(t, project.Add(file, "f"))
	}
	project.extra = []engine.Plugin{&engine.Language{Name: "other", Extensions: []string{".other"}, Find: project.Language.Find}}
	project.Language.Sources = func(_ afero.Fs, _ engine.Test, ownSettings bool) (func(string) bool, error) {
		return func(file string) bool { return !ownSettings || !strings.Contains(file, "/gen/") }, nil
	}
	for _, test := range []struct {
		dirs    string
		request Request
		want    string
	}{
		{". api api/v2", Request{}, "api/v2: api/v2/b.toy | api: api/a.toy | .: apidocs/c.toy code.toy"},
		{"api", Request{Locked: true}, "api: api/a.toy api/gen/g.toy api/v2/b.toy"},
		{"api", Request{Exclude: []string{"./api/v2/"}}, "api: api/a.toy"},
		{"api", Request{Include: []string{"*.toy", "api/gen"}}, "api: api/gen/g.toy code.toy"},
		{"api apidocs", Request{Include: []string{"**/[ac]*.toy"}}, "api: api/a.toy | apidocs: apidocs/c.toy"},
		{".", Request{Include: []string{"api/tests.toy", "tests.*"}}, ".: api/tests.toy"},
		{". api", Request{Only: func(file string) bool { return file == "api/a.toy" }}, "api: api/a.toy"},
		{".", Request{Only: func(string) bool { return false }}, ""},
		{".", Request{Include: []string{"nothing"}}, "none"},
	} {
		project.request = test.request
		for dir := range strings.FieldsSeq(test.dirs) {
			project.request.Tests = append(project.request.Tests, engine.Test{Runner: "toy", Dir: dir})
		}
		analysis, asked := project.searches(t)
		var got []string
		for _, search := range asked {
			got = append(got, search.Suite.Dir+": "+strings.Join(search.Files, " "))
			testcheck.Equal(t, search.OwnSettings, !test.request.Locked)
		}
		if !analysis.HasFiles() {
			got = append(got, "none")
		}
		testcheck.Equal(t, strings.Join(got, " | "), test.want)
	}
}

func TestAHugeFileIsNamedAndLeftOut(t *testing.T) {
	t.Parallel()
	project := newProject(t, strings.Repeat("f", 2<<20-1), "a")
	testcheck.Must(t, project.Add("huge.toy", strings.Repeat("f", 2<<20+1)))
	analysis, asked := project.searches(t)
	testcheck.Equal(t, asked[0].Files, []string{"code.toy"})
	testcheck.Equal(t, analysis.Notes, []string{"huge.toy: it is larger than 2 MiB, and has no mutants.", "searched"})
}

func TestALanguageGetsTheMutatorsAndPatternsThatAreItsOwn(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f", "a")
	project.Language.Mutators = []engine.Mutator{{Name: "one"}, {Name: "two"}, {Name: "three"}}
	project.request.Mutators, project.request.Without = []string{"builtin.one", "builtin.two"}, []string{"builtin.one"}
	project.request.SpareCalls = []string{"$log->info()", "log()"}
	_, asked := project.searches(t)
	testcheck.Equal(t, asked[0].SpareCalls, []string{})

	project.Language.CheckRule = func(rule engine.Rule) error {
		return map[string]error{"$log->info()": errors.ErrUnsupported}[rule.Match]
	}
	analysis, asked := project.searches(t)
	testcheck.Equal(t, asked[0].SpareCalls, []string{"log()"})
	testcheck.Equal(t, [][]engine.Mutator{asked[0].Mutators, analysis.Used}, [][]engine.Mutator{{{Name: "two"}}, {{Name: "two"}}})
	testcheck.Equal(t, asked[0].Suite.Mutating && slices.Contains(asked[0].Suite.Environ, "MUTANT_UNDER_TEST=1"), true)
}

func TestWhatALanguageFindsIsOrderedAndChecked(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f g", "a")
	find := func(mutants ...schema.Mutant) (*Analysis, error) {
		project.Language.Find = func(context.Context, engine.Search) (*engine.Findings, error) {
			return &engine.Findings{Mutants: mutants}, nil
		}
		return project.measure(t, func(*Analysis) error { return nil })
	}
	at := func(start, end int) schema.Mutant {
		return schema.Mutant{File: "code.toy", Start: start, End: end, Replacement: "x"}
	}
	analysis, err := find(at(4, 4), at(4, 4), at(0, 1))
	testcheck.Must(t, err)
	testcheck.Equal(t, []int{len(analysis.Mutants), analysis.Mutants[0].number, analysis.Mutants[1].number}, []int{2, 3, 1})
	for _, outside := range []schema.Mutant{at(-1, 0), at(2, 1), at(4, 5)} {
		_, err := find(outside)
		mentions(t, err, "toy gave a mutant outside code.toy")
	}
	_, err = find(schema.Mutant{File: "gone.toy"})
	mentions(t, err, "gone.toy")

	project.Language.Find = func(context.Context, engine.Search) (*engine.Findings, error) { return nil, errors.New("no parser") }
	_, err = project.try(t, Method{})
	mentions(t, err, "no parser")
	project.Language.Sources = func(afero.Fs, engine.Test, bool) (func(string) bool, error) { return nil, errors.New("bad settings") }
	_, err = project.try(t, Method{})
	mentions(t, err, "bad settings")
}
