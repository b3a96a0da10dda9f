package gitlab_test

import (
	"encoding/json"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/reporttest"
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
	run := reporttest.Case{Policy: `report "gitlab_code_quality" "all" {}`, Plugins: []engine.Plugin{gitlab.CodeQuality}, Stages: stages}.Execute(t)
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
	if len(fingerprints) != 6 || severities["critical"] != 3 || severities["minor"] != 3 {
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
	before, after := codeQuality(t, reporttest.Code(reporttest.Shop()))[0], codeQuality(t, reporttest.Code(moved))[0]
	if before.Fingerprint != after.Fingerprint || after.Location.Lines.Begin != 5 {
		t.Errorf("%+v became %+v", before, after)
	}
}
