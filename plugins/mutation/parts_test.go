package mutation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func (p *project) parts(count int, options engine.Options) (parts []*engine.Results) {
	for index := 1; index <= count; index++ {
		options.Part = &schema.Part{Index: index, Count: count}
		parts = append(parts, p.run(options).results)
	}
	return parts
}

func (p *project) merge(parts ...*engine.Results) ending {
	p.Helper()
	return p.read(p.call(engine.Options{}).Merge(p.Context(), parts, nil))
}

func TestAPlanNamesWholeFilesAndTheFunctionsOfOthers(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f; f; f; f", "a")
	testcheck.Must(p, errors.Join(p.Add("b.toy", "f\nf"), p.Add("a.toy", "f")))
	for _, test := range []struct {
		sharding string
		count    int
		want     string
	}{
		{"", 0, "8 a.toy b.toy code.toy"},
		{"sharding { mutants_per_part = 8 }", 0, "8 a.toy b.toy code.toy"},
		{"sharding { mutants_per_part = 7 }", 0, "4 b.toy code.toy:f2 code.toy:f4 | 4 a.toy code.toy:f1 code.toy:f3 code.toy:f5"},
		{"sharding {\nmutants_per_part = 1\nmax_parts = 1\n}", 0, "8 a.toy b.toy code.toy"},
		{`include = ["a.toy"]`, 2, "1 a.toy | 0 "},
		{`include = ["none"]`, 0, "0 "},
	} {
		p.fields = test.sharding
		shares, err := Stage.Parts(t.Context(), p.call(engine.Options{}), test.count)
		testcheck.Must(p, err)
		var got []string
		for _, share := range shares {
			got = append(got, fmt.Sprint(share.Size, " ", strings.Join(share.Items, " ")))
		}
		testcheck.Equal(p, strings.Join(got, " | "), test.want)
	}
	testcheck.Equal(p, len(p.Runs), 0)
	p.Runner.Detect = nil
	_, err := Stage.Parts(t.Context(), p.call(engine.Options{}), 0)
	p.mentions(err, "found no tests")
}

func TestMergedPartsEqualOneWholeRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f alone; f alone; f; f", "a woven; a check:1 check:2 check:3 check:4 touch:5")
	p.fields = "audit = 1"
	p.blocks = `mutation "other" {}`
	whole := p.run(engine.Options{NoCache: true})
	parts := p.parts(2, engine.Options{NoCache: true})
	merged := p.merge(parts...)
	if sum := p.read(parts[0], nil).Seconds + p.read(parts[1], nil).Seconds; merged.Seconds != sum {
		t.Errorf("%v seconds, of %v", merged.Seconds, sum)
	}
	whole.Seconds, merged.Seconds, whole.Timing, merged.Timing = 0, 0, nil, nil
	testcheck.Equal(p, merged.Mutation, whole.Mutation)
	testcheck.Equal(p, merged.statuses(), whole.statuses())
	testcheck.Equal(p, p.read(parts[1], nil).Incomplete, []string{"it is part 2 of 2"})
	testcheck.Equal(p, p.merge(whole.results).Complete, true)

	p.parts(2, engine.Options{})
	testcheck.Equal(p, p.merge(p.parts(2, engine.Options{})...).Cached, 5)
	// A part may be left no mutant.
	testcheck.Equal(p, p.run(engine.Options{Part: &schema.Part{Index: 9, Count: 9}}).reason, "")
}

func TestPartsOfOtherCodeOrTestsDoNotMerge(t *testing.T) {
	t.Parallel()
	for file, complete := range map[string]bool{toy.CodeFile: false, toy.TestFile: false, "notes.md": true} {
		p := newProject(t, "f; f", "a check:1 check:2")
		first := p.parts(2, engine.Options{})[0]
		testcheck.Must(p, p.Add(file, map[string]string{toy.CodeFile: "f\nf strict\n", toy.TestFile: "a check:2"}[file]))
		testcheck.Equal(p, p.merge(first, p.parts(2, engine.Options{})[1]).Complete, complete)
	}
}

func TestAMergeKeepsWhyItsPartsMeasuredNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f", "a need")
	p.commit()
	unchanged := p.merge(p.parts(2, engine.Options{Since: "HEAD"})...)
	testcheck.Equal(p, []any{unchanged.reason, unchanged.Since, unchanged.Incomplete}, []any{"", "HEAD", []string{"it covers only the lines changed since HEAD"}})

	red := p.parts(3, engine.Options{})
	testcheck.Equal(p, p.merge(red...).reason, "the tests fail without any mutant, first t1")

	testcheck.Must(p, p.Add(toy.TestFile, "a"))
	uncovered := p.parts(1, engine.Options{})[0]
	p.mentions(p.merge(uncovered).reason, "no test reaches any")
	uncovered.Mutants = nil
	p.mentions(p.merge(uncovered).reason, "no part can be used: the part in  is damaged")
	testcheck.Must(p, uncovered.SetStage("mutation", "code", "garbage"))
	p.mentions(p.merge(uncovered).reason, "the result of mutation.code is damaged")
}

func TestAnOutsideEngineGetsWholeFilesAndKeepsItsOwnScore(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f; f", "a")
	testcheck.Must(p, errors.Join(p.Add("b.toy", "f"), p.Add("bare.toy", "F")))
	find := p.Language.Find
	p.Language.Find = func(ctx context.Context, search engine.Search) (*engine.Findings, error) {
		search.Files = slices.DeleteFunc(slices.Clone(search.Files), func(file string) bool { return file == "bare.toy" })
		findings, err := find(ctx, search)
		findings.Notes = []string{"of cupel's own search"}
		return findings, err
	}
	tool := &engine.MutationTool{Name: "outside", Language: "toy", Score: func(mutants []schema.Mutant) *float64 { return new(100 / float64(max(1, len(mutants)))) }}
	tool.Run = func(_ context.Context, search engine.Search, _ int) (*engine.Findings, error) {
		findings := &engine.Findings{}
		for _, file := range search.Files {
			findings.Mutants = append(findings.Mutants, schema.Mutant{File: file, End: 1, Replacement: "x", Status: schema.Killed})
		}
		return findings, nil
	}
	p.fields, p.extra = `engine = "outside"`, []engine.Plugin{tool}
	whole := p.run(engine.Options{})
	testcheck.Equal(p, []any{whole.Method, *whole.EngineScore, whole.Killed, len(whole.Notes)}, []any{"outside", 33.33, 3, 0})
	var shares [][]string
	for _, part := range p.parts(3, engine.Options{}) {
		shares = append(shares, p.read(part, nil).statuses())
	}
	testcheck.Equal(p, shares, [][]string{{"bare.toy: Killed", "code.toy: Killed"}, {"b.toy: Killed"}, nil})

	tool.Run = func(context.Context, engine.Search, int) (*engine.Findings, error) {
		return nil, errors.New("not installed")
	}
	testcheck.Equal(p, p.run(engine.Options{}).reason, "not installed")
	testcheck.Must(p, p.Add(toy.TestFile, "a need"))
	p.mentions(p.run(engine.Options{}).reason, "the tests fail without any mutant")
	tool.Language = "other"
	p.mentions(p.run(engine.Options{}).reason, "outside mutates only other, and this block has toy too")
}

func TestTheRunBeforeBalancesThePartsAndGivesAnEstimate(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f", "a check:1 check:2")
	testcheck.Must(p, errors.Join(p.Add("b.toy", "f\nf"), p.Add("c.toy", "f\nf")))
	last := p.run(engine.Options{})
	last.Timing = &schema.Timing{Setup: 5, Longest: 1, Files: map[string]float64{"b.toy": 10, "c.toy": 10, "code.toy": 20}}
	testcheck.Must(p, last.results.SetStage("mutation", "code", last.Mutation))
	informed := engine.Options{Previous: &last.results.Result}
	shares, err := Stage.Parts(t.Context(), p.call(informed), 2)
	testcheck.Must(p, err)
	testcheck.Equal(p, fmt.Sprint(shares), "[{2 mutants [code.toy] 26} {4 mutants [b.toy c.toy] 26}]")

	testcheck.Equal(p, p.merge(p.parts(2, informed)...).Complete, true)
	// Parts that divided the mutants in different ways would miss some.
	testcheck.Equal(p, p.merge(p.parts(2, informed)[0], p.parts(2, engine.Options{})[1]).Complete, false)
}

func TestSmallPartsAreEvenBesideOneLargeFunction(t *testing.T) {
	t.Parallel()
	var mutants []*mutate.Mutant
	for i := range 744 {
		mutants = append(mutants, &mutate.Mutant{Mutant: schema.Mutant{File: "a.toy", Function: fmt.Sprint(max(i-260, 0) / 30)}})
	}
	for _, part := range (&block{Engine: native}).divide(mutants, 12, forecast{}) {
		if len(part) > 71 {
			t.Errorf("a part has %d of 744", len(part))
		}
	}
}
