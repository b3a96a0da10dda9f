package github_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/stagetest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/reports/github"
	"github.com/cupel/cupel/plugins/verdicts/assert"
	"github.com/cupel/cupel/schema"
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func annotate(t *testing.T, stages map[string]reporttest.Stage, options engine.Options) reporttest.Run {
	return reporttest.Case{
		Policy:  "report \"github_annotations\" \"a\" {}\nverdict \"assert\" \"floor\" { condition = false }",
		Plugins: stagetest.With(github.Annotations, assert.Verdict), Stages: stages, Options: options,
	}.Execute(t)
}

// changedProject gives a project in a subfolder of a repository, whose line 4 changed since main.
func changedProject(t *testing.T) engine.Options {
	repository := t.TempDir()
	git := func(args ...string) {
		settings := []string{"git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
		reporttest.Pipe(t, "", slices.Concat(settings, args)...)
	}
	file := filepath.Join(repository, "a,b", "my shop", "shöp.go")
	writeFile(t, file, strings.Replace(reporttest.Source, "5000", "1", 1))
	git("init", "--initial-branch=main")
	git("add", ".")
	git("commit", "-m", "start")
	git("checkout", "-b", "topic")
	writeFile(t, file, reporttest.Source)
	git("commit", "-am", "change")
	return engine.Options{Root: filepath.Join(repository, "a,b"), Run: schema.Run{CI: "github", BaseRef: "main"}}
}

func TestAnnotationsMarkFailuresAndSurvivorsOnChangedLines(t *testing.T) {
	t.Parallel()
	got := annotate(t, reporttest.Everything(), changedProject(t)).Stdout
	reporttest.Contains(t, got,
		"::error title=verdict.assert.floor::This is false",
		"\n::error title=The tests fail without any mutant,file=a%2Cb/shop_test.go,line=12,endLine=12::TestFirst fails without any mutant.%0Agot 1, want 2\n",
		"file=a%2Cb/parse_test.go", "%0A::error::x", "100%25", "file=a%2Cb/sum_test.go,line=9",
		"\n::warning title=Surviving logic mutant,file=a%2Cb/my shop/shöp.go,line=4,endLine=4::No test notices", "aa01")
	reporttest.Lacks(t, got, "TestSecond", "ee06", "\x1b")
	if lines := strings.Count(got, "\n"); lines != 5 {
		t.Errorf("there are %d lines:\n%s", lines, got)
	}
}

func TestAnnotationsStayWithinGitHubsLimit(t *testing.T) {
	t.Parallel()
	stage := reporttest.Shop()
	stage.Mutants.List = slices.Repeat(stage.Mutants.List[:1], 11)
	for i := range stage.Mutants.List {
		stage.Mutants.List[i].Function = fmt.Sprint("f", i)
	}
	got := annotate(t, reporttest.Code(stage), changedProject(t)).Stdout
	if strings.Count(got, "::warning") != 10 || !strings.Contains(got, "::notice title=cupel::1 more") {
		t.Error(got)
	}
}

func TestAFindingIsAnnotatedWhereTheChangeTouchesWhatIsFoldedUnderIt(t *testing.T) {
	t.Parallel()
	stage := reporttest.Shop()
	stage.Mutants.List = slices.Delete(stage.Mutants.List, 1, 2)
	stage.Mutants.List[2].Class, stage.Mutants.List[2].Mutator, stage.Mutants.List[2].Witness = schema.Logic, "remove_statement", "a witness"
	got := annotate(t, reporttest.Code(stage), changedProject(t)).Stdout
	reporttest.Contains(t, got, "line=4,endLine=4::No test notices", "cc04", "The whole body of Shipping", "aa01")
}

func TestAnnotationsNeedGitHubAndABase(t *testing.T) {
	t.Parallel()
	shop, options := reporttest.Code(reporttest.Shop()), changedProject(t)
	if got := annotate(t, shop, engine.Options{Run: schema.Run{CI: "gitlab"}}).Stdout; got != "" {
		t.Errorf("on GitLab it prints %s", got)
	}
	options.DryRun = true
	reporttest.Contains(t, annotate(t, shop, options).Stdout, "would print 2 annotations:\n\\::error")
	options.DryRun, options.Run.BaseRef = false, "gone"
	run := annotate(t, shop, options)
	reporttest.Contains(t, run.Said, "survivors are not annotated", `no ref "gone"`)
	reporttest.Lacks(t, run.Stdout, "::warning")
}

func TestAnnotationsAreSentOutsideGitHubOnlyOnRequest(t *testing.T) {
	t.Parallel()
	const failed = "::error title=verdict.assert.floor::This is false: false\n"
	shop := reporttest.Code(reporttest.Shop())
	annotate(t, shop, engine.Options{}).Ended("report.github_annotations.a", schema.StepSkipped)
	reporttest.Contains(t, annotate(t, shop, engine.Options{DryRun: true}).Stdout, "would print 1 annotation:\n", failed)
	// A run that is about no change has no changed lines, and nothing to say about that.
	run := annotate(t, shop, engine.Options{Publish: true})
	testcheck.Equal(t, run.Stdout+run.Said, failed)
}

func TestTheBaseIsTheBlocksThenSinceThenThePullRequests(t *testing.T) {
	t.Parallel()
	options := changedProject(t)
	options.Run.BaseRef = "of-the-request"
	for _, test := range []struct {
		fields, since string
		survived      int
		want          string
	}{
		{`base = "of-the-block"`, "of-since", 1, "of-the-block"},
		{"", "of-since", 1, "of-since"},
		{"", "of-since", 0, ""},
	} {
		first := reporttest.Scored(50, 50)
		first.Mutation().Since, first.Mutation().Survived = test.since, test.survived
		said := reporttest.Case{
			Policy: `report "github_annotations" "a" {` + test.fields + "}", Plugins: stagetest.With(github.Annotations),
			Stages: map[string]reporttest.Stage{"mutation.a": first, "mutation.b": reporttest.Scored(100, 100)}, Options: options,
		}.Execute(t).Said
		if !strings.Contains(said, test.want) || (said == "") != (test.want == "") {
			t.Errorf("%+v: it says %q", test, said)
		}
	}
}

func TestEachRedBlockAndEachVerdictThatDidNotPassHasOneAnnotation(t *testing.T) {
	t.Parallel()
	placeless := reporttest.Red()
	placeless.Mutation().Baseline.Tests = placeless.Mutation().Baseline.Tests[1:]
	got := reporttest.Case{
		Policy: `report "github_annotations" "a" {}
			verdict "assert" "good" { condition = true }
			verdict "assert" "mild" {
			  condition = false
			  message   = "Low."
			  severity  = "warning"
			}`,
		Plugins: stagetest.With(github.Annotations, assert.Verdict), Options: inActions,
		Stages: map[string]reporttest.Stage{"mutation.a": reporttest.Red(), "mutation.b": placeless},
	}.Execute(t).Stdout
	testcheck.Equal(t, got, "::warning title=verdict.assert.mild::Low.\n"+
		"::error title=The tests fail without any mutant,file=shop_test.go,line=12,endLine=12::TestFirst fails without any mutant.%0Agot 1, want 2\n"+
		"::error title=The tests fail without any mutant::TestSecond fails without any mutant.\n")
}

func TestADamagedResultIsNotAnnotatedAsClean(t *testing.T) {
	t.Parallel()
	annotate(t, reporttest.Damaged("fuzz.parsers"), inActions).Ended("report.github_annotations.a", schema.StepErrored, "fuzz.parsers is damaged")
}
