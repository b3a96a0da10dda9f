package mutantview_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func TestMutantsFollowThePublishedSchema(t *testing.T) {
	t.Parallel()
	hostile := reporttest.HostileShop().Mutants
	hostile.List[0].CoveredBy = slices.Repeat([]int32{1}, 30)
	for _, mutants := range []*schema.Mutants{reporttest.Shop().Mutants, hostile, {}} {
		data, err := json.Marshal(mutants)
		if err != nil {
			t.Fatal(err)
		}
		reporttest.Validate(t, "mutation.schema.json", string(data))
	}
}

func TestThePageWorks(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	pages, err := json.Marshal(map[string]string{
		"shop": view(t, reporttest.Shop()).page, "hostile": view(t, reporttest.HostileShop()).page, "red": view(t, reporttest.Red()).page,
	})
	if err != nil {
		t.Fatal(err)
	}
	reporttest.Contains(t, reporttest.Pipe(t, string(pages), "node", "testdata/use-page.cjs", reporttest.Tool(t, "node_modules/jsdom")), "all checked")
}

func TestThePageAllowsItsOwnScriptAndNothingElse(t *testing.T) {
	t.Parallel()
	page := view(t, reporttest.Shop()).page
	_, script, _ := strings.Cut(page, "<script>")
	script, _, _ = strings.Cut(script, "</script>")
	hash := sha256.Sum256([]byte(script))
	reporttest.Contains(t, html.UnescapeString(page), "default-src 'none'", "script-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"'")
	reporttest.Lacks(t, page, "http://", "https://")
}

func TestThePageOpensOnWhatNeedsAttentionAndCanFilterEveryStatus(t *testing.T) {
	t.Parallel()
	var on []string
	boxes := regexp.MustCompile(`<input type="checkbox" name="(?:status|class)"[^>]*?( checked)?> ([a-z ]+) <b>`).FindAllStringSubmatch(view(t, reporttest.Shop()).page, -1)
	for _, box := range boxes {
		if box[1] != "" {
			on = append(on, box[2])
		}
	}
	testcheck.Equal(t, on, []string{"survived", "uncovered", "undecided", "logic", "argument", "text", "logging"})
	testcheck.Equal(t, len(boxes), len(mutantview.StatusWords)+len(schema.Classes()))
}
