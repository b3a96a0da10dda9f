package gitlab_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/stagetest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/reports/gitlab"
	"github.com/cupel/cupel/schema"
)

type entry struct {
	Description, Fingerprint, Severity string
	CheckName                          string `json:"check_name"`
	Location                           struct {
		Path  string
		Lines struct{ Begin int }
	}
}

func codeQuality(t *testing.T, stages map[string]reporttest.Stage) (entries []entry) {
	t.Helper()
	run := reporttest.Case{Policy: `report "gitlab_code_quality" "all" {}`, Plugins: stagetest.With(gitlab.CodeQuality), Stages: stages}.Execute(t)
	if err := json.Unmarshal([]byte(run.File("gl-code-quality-report.json")), &entries); err != nil || entries == nil {
		t.Fatalf("it is no array: %v", err)
	}
	return entries
}

func TestEntriesHaveAllThatGitLabNeeds(t *testing.T) {
	t.Parallel()
	fingerprints, severities := map[string]bool{}, map[string]int{}
	for _, entry := range codeQuality(t, reporttest.Everything()) {
		if entry.Description == "" || entry.CheckName == "" || entry.Location.Path == "" || entry.Location.Lines.Begin < 1 {
			t.Errorf("a field is missing from %+v", entry)
		}
		fingerprints[entry.Fingerprint] = true
		severities[entry.Severity]++
	}
	if len(fingerprints) != 5 || severities["critical"] != 3 || severities["minor"] != 2 {
		t.Errorf("%d fingerprints, and the severities %v", len(fingerprints), severities)
	}
	if entries := codeQuality(t, reporttest.Code(reporttest.Scored(100, 100))); len(entries) != 0 {
		t.Errorf("a clean run has %v", entries)
	}
}

func TestAFingerprintStaysWhenLinesMove(t *testing.T) {
	t.Parallel()
	moved := reporttest.Shop()
	mutant := &moved.Mutants.List[0]
	moved.Mutants.Sources[mutant.File] = schema.Source{Text: "\n" + reporttest.Source}
	mutant.Start, mutant.End = mutant.Start+1, mutant.End+1
	before, after := codeQuality(t, reporttest.Code(reporttest.Shop()))[1], codeQuality(t, reporttest.Code(moved))[1]
	if before.Fingerprint != after.Fingerprint || after.Location.Lines.Begin != 5 {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestAnEntryIsOneLineAtThePlaceOfItsFailure(t *testing.T) {
	t.Parallel()
	crash := func(id, target, file string, line int) schema.FuzzFinding {
		return schema.FuzzFinding{ID: id, Target: target, Kind: schema.FindingCrash, Error: "panic", File: file, Line: line, Input: []byte("\x00"), Replay: "cupel replay"}
	}
	var got []string
	for _, entry := range codeQuality(t, map[string]reporttest.Stage{"fuzz.a": {Outcome: engine.Outcome{Result: schema.Fuzz{
		Targets:  []schema.FuzzTarget{{Name: "FuzzLex", File: "lex_test.go"}, {Name: "FuzzParse", File: "parse_test.go"}},
		Findings: []schema.FuzzFinding{crash("1", "FuzzLex", "lex.go", 7), crash("2", "FuzzParse", "", 0)},
	}}}}) {
		got = append(got, fmt.Sprintf("%s %s %s:%d %s", entry.CheckName, entry.Severity, entry.Location.Path, entry.Location.Lines.Begin, entry.Description))
	}
	testcheck.Equal(t, got, []string{
		`cupel/fuzz critical lex.go:7 crash in FuzzLex: panic Input: "\x00" Replay: cupel replay`,
		`cupel/fuzz critical parse_test.go:1 crash in FuzzParse: panic Input: "\x00" Replay: cupel replay`,
	})
}

func TestPathsStartAtTheRootOfTheRepository(t *testing.T) {
	t.Parallel()
	root := filepath.Join(t.TempDir(), "services", "shop")
	reporttest.Pipe(t, "", "git", "init", filepath.Dir(root))
	if err := os.Mkdir(root, 0o755); err != nil {
		t.Fatal(err)
	}
	text := reporttest.Case{
		Policy: `report "gitlab_code_quality" "all" { path = "quality.json" }`, Plugins: stagetest.With(gitlab.CodeQuality),
		Stages: reporttest.Code(reporttest.Shop()), Options: engine.Options{Root: root},
	}.Execute(t).File("quality.json")
	testcheck.Equal(t, strings.Count(text, `"path": "shop/my shop/shöp.go"`), 2)
}

func TestADamagedResultIsNotReportedAsClean(t *testing.T) {
	t.Parallel()
	reporttest.Case{
		Policy: `report "gitlab_code_quality" "all" {}`, Plugins: stagetest.With(gitlab.CodeQuality), Stages: reporttest.Damaged("fuzz.a"),
	}.Execute(t).Ended("report.gitlab_code_quality.all", schema.StepErrored, "fuzz.a is damaged")
}
