package sarif

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func TestAFileOverALimitKeepsItsFirstFindingsAndSaysSo(t *testing.T) {
	t.Parallel()
	var findings []engine.Finding
	for i := range 100 {
		findings = append(findings, engine.Finding{Rule: engine.FindingRule{ID: "fuzz"}, Key: fmt.Sprint(i), File: "a.go", Start: schema.Position{Line: 1}, Message: fmt.Sprint("number ", i)})
	}
	for most, kept := range map[limits]int{{100, 1e6}: 100, {99, 1e6}: 99, {100, 5000}: 75, {100, 1}: 0} {
		data, err := withinLimits(findings, &engine.Results{}, most)
		testcheck.Must(t, err)
		text := string(data)
		testcheck.Equal(t, strings.Count(text, "primaryLocationLineHash"), kept)
		testcheck.Equal(t, strings.Contains(text, fmt.Sprintf("The last %d of 100 findings are left out", 100-kept)), kept < 100)
		reporttest.Lacks(t, text, fmt.Sprintf(`"number %d"`, kept))
		reporttest.Validate(t, "sarif.schema.json", text)
	}
}
