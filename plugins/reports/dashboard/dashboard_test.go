package dashboard_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/mutation"
	"github.com/cupel/cupel/plugins/property"
	"github.com/cupel/cupel/plugins/reports/dashboard"
	"github.com/cupel/cupel/plugins/verdicts/drop"
	"github.com/cupel/cupel/schema"
)

// An archive is a folder of results, as a platform team would collect them.
type archive struct {
	afero.Fs
	t        *testing.T
	week     int
	previous map[string]*schema.Result
}

func newArchive(t *testing.T) *archive {
	return &archive{Fs: afero.NewMemMapFs(), t: t, previous: map[string]*schema.Result{}}
}

func (a *archive) add(repository, version string, stages map[string]reporttest.Stage, changes ...func(*schema.Result)) {
	a.week++
	options := engine.Options{Run: reporttest.Weekly("", a.week), Previous: a.previous[repository]}
	options.Run.Repository = repository
	result := reporttest.Case{
		Policy: `verdict "drop" "score" { of = mutation.code }`, Plugins: []engine.Plugin{drop.Verdict}, Stages: stages, Options: options,
	}.Execute(a.t).Result
	result.Policy.Imports = []schema.Import{{Name: "platform", Source: "git::https://git.test/p.git//go.hcl?ref=" + version, Version: version}}
	// The policy keeps the blocks that this run leaves out.
	if previous := a.previous[repository]; previous != nil {
		result.Policy.Blocks = lo.Union(previous.Policy.Blocks, result.Policy.Blocks)
	}
	for _, change := range changes {
		change(&result)
	}
	a.previous[repository] = &result
	data, err := result.MarshalJSON()
	if err != nil {
		a.t.Fatal(err)
	}
	// The paths are not in the order of time, and each run is there twice.
	a.write(fmt.Sprintf("all/%d/result.json", 100-a.week), string(data))
	a.write(fmt.Sprintf("all/copies/%d/result.json", a.week), string(data))
}

func (a *archive) write(path, text string) {
	if err := afero.WriteFile(a, path, []byte(text), 0o644); err != nil {
		a.t.Fatal(err)
	}
}

func (a *archive) draw() *dashboard.Site {
	site, err := dashboard.Options{
		Stages: []*engine.Stage{mutation.Stage, fuzz.Stage(), property.Stage()}, Now: reporttest.Weekly("", a.week).Started, StaleAfter: 100 * 24 * time.Hour,
	}.Draw(a, []string{"all"})
	if err != nil {
		a.t.Fatal(err)
	}
	return site
}

var tags = regexp.MustCompile(`(?s)<head>.*</head>|<script.*</script>|<[^>]*>`)

// page gives the page whose name has a prefix.
func page(site *dashboard.Site, prefix string) string {
	for name, content := range site.Files {
		if strings.HasPrefix(name, prefix) {
			return string(content)
		}
	}
	return ""
}

// words gives that page's text.
func words(site *dashboard.Site, prefix string) string {
	return strings.Join(strings.Fields(tags.ReplaceAllString(page(site, prefix), " ")), " ")
}

func scored(score float64) map[string]reporttest.Stage {
	return reporttest.Code(reporttest.Scored(score, score+5))
}

func TestTheSiteTellsEachRepositorysHistory(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	a.add("acme/api", "v2", scored(80))
	a.add("acme/api", "v2", scored(70))
	a.add("acme/api", "v3", scored(81))
	a.add("acme/shop", "v2", scored(60))
	a.add("acme/shop", "v2", reporttest.Everything())
	a.add("acme/api", "v9", scored(5), func(result *schema.Result) { result.Run.PullRequest, result.Verdicts = 7, nil })
	a.add("acme/api", "v9", scored(6), func(result *schema.Result) { result.Part = &schema.Part{Index: 1, Count: 2} })
	a.write("all/damaged/result.json", "{")
	site := a.draw()

	if site.Runs != 6 || site.Repositories != 2 || len(site.Files) != 3 || len(site.Problems) != 1 {
		t.Fatalf("%d runs, %d repositories, %d files, problems %v", site.Runs, site.Repositories, len(site.Files), site.Problems)
	}
	reporttest.Contains(t, words(site, "index"), "Mutants caught 1 Survivors 6 Exits 0 Open drops 1 Open findings 4 Proven 0 of 1",
		"acme/shop could not finish", "score dropped", "4 open findings", "14.3% 20.0% 12.5% 6", "platform v2",
		"acme/api 81.0% 86.0%", "platform v3",
		"go.hcl v3 1 project acme/api", "go.hcl v2 1 project acme/shop", "Results left out", "damaged")
	api := words(site, "acme-api")
	reporttest.Contains(t, api, "2026-01-10: Score 80.0%; Logic score 85.0% 2026-01-17: Score 70.0%", "2026-01-24: Score 81.0%",
		"Drops", "80.0% → 70.0% 85.0% → 75.0% none → none 2026-01-17 2026-01-24", "Runs", "#7", "5.0%")
	reporttest.Contains(t, words(site, "acme-shop"), "Drops", "open", "Findings", "property.laws open TestSum fails", "FuzzParse", "Proofs", "NOT_PROVEN it passes before too")
}

func TestAFindingClosesWhenItsBlockPasses(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	a.add("acme/shop", "v1", reporttest.Everything())
	a.add("acme/shop", "v1", reporttest.Everything())
	stages := scored(90)
	stages["fuzz.parsers"] = reporttest.Stage{Outcome: engine.Outcome{Result: schema.Fuzz{Passed: true}}}
	a.add("acme/shop", "v1", stages)
	site := a.draw()
	reporttest.Contains(t, words(site, "index"), "Open findings 3")
	reporttest.Contains(t, words(site, "acme-shop"), "fuzz.parsers crash", "2026-01-10 2026-01-17")
}

func TestHostileNamesStayTextAndInsideTheSite(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	for _, name := range []string{"../" + reporttest.Hostile, "../" + strings.ToUpper(reporttest.Hostile), "index", "日本"} {
		a.add(name, reporttest.Hostile, reporttest.Everything(), func(result *schema.Result) { result.Run.URL = "javascript:alert(1)" })
	}
	site := a.draw()
	if len(site.Files) != 5 {
		t.Errorf("there are %d files", len(site.Files))
	}
	for name, page := range site.Files {
		if scripts := strings.Count(string(page), "</script>"); scripts > 0 && (name != "index.html" || scripts != 2) {
			t.Errorf("%s has %d scripts", name, scripts)
		}
		reporttest.Lacks(t, name, "/", "..", " ")
		reporttest.Lacks(t, string(page), "<img", "javascript:", "NaN", "\x1b", "\u202e")
	}
}
