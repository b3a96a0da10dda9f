package mutantview_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/plugins/internal/testkit/browser"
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

// longShop is Shop with a second file that takes some scrolling: 60 functions, each with a survivor and a killed mutant.
func longShop() reporttest.Stage {
	stage, text := reporttest.Shop(), ""
	stage.Mutants.List[0].Witness = "Shipping(5000) gives 0, and 499 with the mutant"
	for i := range 60 {
		name, start := fmt.Sprint("step", i), len(text)
		text += fmt.Sprintf("def %s(n):\n    # Sends 'n'.\n    send(n, 'now')\n    return n + 1\n\n", name)
		at := func(id, old, replacement string, status schema.MutantStatus) schema.Mutant {
			offset := start + strings.Index(text[start:], old)
			return schema.Mutant{
				ID: fmt.Sprintf("%s%02d99", id, i), Block: "code", File: "steps.py", Function: name, Start: offset, End: offset + len(old),
				Replacement: replacement, Mutator: "number", Class: schema.Logic, Status: status,
			}
		}
		stage.Mutants.List = append(stage.Mutants.List, at("s", "send(n, 'now')", "", schema.Survived), at("k", "+", "-", schema.Killed))
	}
	stage.Mutants.Sources["steps.py"] = schema.Source{Language: "python", Text: text}
	return stage
}

func TestThePageWorksInABrowser(t *testing.T) {
	t.Parallel()
	stage := longShop()
	results := reporttest.Stored(t, "mutation.code", stage.Result)
	results.Mutants = stage.Mutants
	results.Verdicts = map[string]schema.Verdict{"assert.floor": {Status: schema.Fail, Message: "It is under 80"}, "drop.score": {Status: schema.Pass}}
	files, err := mutantview.Files(results)
	testcheck.Must(t, err)
	deep := reporttest.Shop()
	for i := range deep.Mutants.List {
		file := &deep.Mutants.List[i].File
		deep.Mutants.Sources["src/main/java/org/"+*file] = deep.Mutants.Sources[*file]
		*file = "src/main/java/org/" + *file
	}
	browser.Run(t, map[string][]byte{
		"deep.html": []byte(view(t, deep).page),
		"shop.html": files["report.html"], "hostile.html": []byte(view(t, reporttest.HostileShop()).page), "red.html": []byte(view(t, reporttest.Red()).page),
	}, "testdata/use-page.cjs")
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
