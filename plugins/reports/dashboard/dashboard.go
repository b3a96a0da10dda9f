// Package dashboard draws one static site from the results of many repositories.
package dashboard

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"
	"github.com/spf13/afero"
	"golang.org/x/sync/errgroup"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/plugins/internal/render/page"
	"github.com/cupel/cupel/plugins/mutation"
	"github.com/cupel/cupel/plugins/property"
)

var (
	//go:embed index.html
	indexSource string
	//go:embed index.js
	indexScript string
	//go:embed project.html
	projectSource string
	//go:embed parts.html
	partsSource string
	//go:embed dashboard.css
	style string
)

// shownRows bounds the lists of runs and proofs on a project's page.
const shownRows = 100

func layout(source string) page.Layout {
	body := template.Must(template.New("page").Funcs(template.FuncMap{
		"percent":      mutantview.Percent,
		"exitPlace":    mutantview.ExitPlace,
		"describeExit": mutantview.DescribeExit,
		"countExits":   mutantview.CountExits,
		"gravity":      gravityOf,
		"day":          day,
		"number":       func(number int) string { return humanize.Comma(int64(number)) },
		"plural":       func(number int, word string) string { return english.Plural(number, word, "") },
		"version":      version,
		"link":         func(address, text string) map[string]string { return map[string]string{"To": address, "Text": text} },
	}).Parse(source + partsSource))
	return page.Layout{Body: body, Style: style}
}

// A Site is the dashboard's pages.
type Site struct {
	// Files are by name. They link to each other, and load nothing.
	Files map[string][]byte
	// Projects is more than Repositories where one has several.
	Repositories, Projects, Runs int
	// Troubled counts the projects that need a look.
	Troubled int
	// Problems has a sentence for each result that could not be read.
	Problems []string
}

// Options shape a site.
type Options struct {
	// Stages give their findings.
	Stages []*engine.Stage
	// Now is the present when zero.
	Now time.Time
	// StaleAfter is the age at which a project's last run needs a look: DefaultStaleAfter when zero.
	StaleAfter time.Duration
}

// DefaultStaleAfter lets a monthly schedule pass.
const DefaultStaleAfter = 35 * 24 * time.Hour

// Draw is DrawStages with the built-in stages that have findings.
func Draw(fsys afero.Fs, dirs []string) (*Site, error) {
	return DrawStages([]*engine.Stage{mutation.Stage, fuzz.Stage(), property.Stage()}, fsys, dirs)
}

// DrawStages is Options.Draw with only the stages given.
func DrawStages(stages []*engine.Stage, fsys afero.Fs, dirs []string) (*Site, error) {
	return Options{Stages: stages}.Draw(fsys, dirs)
}

// Draw makes the site from every result.json under the folders.
func (o Options) Draw(fsys afero.Fs, dirs []string) (*Site, error) {
	now := cmp.Or(o.Now, time.Now())
	runs, problems := readRuns(o, fsys, dirs)
	all := group(projects(runs))
	for _, p := range all {
		p.diagnose(now, cmp.Or(o.StaleAfter, DefaultStaleAfter))
	}
	slices.SortFunc(all, byNeed)
	site := &Site{
		Files: map[string][]byte{}, Projects: len(all), Runs: len(runs), Troubled: all.Totals().Troubled, Problems: problems,
		Repositories: len(lo.UniqBy(all, func(p *project) string { return p.Current.Repository })),
	}
	index, each := layout(indexSource), layout(projectSource)
	index.Script, index.ScriptData = indexScript, lo.Map(all, func(p *project, _ int) map[string]any { return p.Keys() })
	first, err := index.Render("cupel dashboard", overview{site, all, now})
	if err != nil {
		return nil, err
	}
	var drawing errgroup.Group
	drawing.SetLimit(runtime.GOMAXPROCS(0))
	pages := make([][]byte, len(all))
	for i, p := range all {
		drawing.Go(func() (err error) {
			pages[i], err = each.Render(p.Name+" · cupel", p)
			return err
		})
	}
	if err := drawing.Wait(); err != nil {
		return nil, err
	}
	site.Files["index.html"] = first
	for i, p := range all {
		site.Files[p.Page()] = pages[i]
	}
	return site, nil
}

var pageName = regexp.MustCompile(`^([a-z0-9-]+-)?[0-9a-f]{8}\.html$`)

// Outdated returns the pages in a folder that an earlier site had, and this one does not.
func (s *Site) Outdated(fsys afero.Fs, dir string) (names []string) {
	entries, _ := afero.ReadDir(fsys, dir) // A folder that can't be read can't be written either, and that is reported.
	for _, entry := range entries {
		if s.Files[entry.Name()] != nil || !pageName.MatchString(entry.Name()) {
			continue
		}
		if text, _ := afero.ReadFile(fsys, filepath.Join(dir, entry.Name())); bytes.Contains(text, []byte(" · cupel</title>")) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func day(moment time.Time) string { return moment.UTC().Format(time.DateOnly) }

func (p *project) RecentRuns() []*run          { return newestFirst(p.Runs, shownRows) }
func (p *project) RecentProofs() []proof       { return newestFirst(p.Proofs, shownRows) }
func (p *project) RecentDrops() []*drop        { return newestFirst(p.Drops, len(p.Drops)) }
func (p *project) RecentFindings() []*sighting { return newestFirst(p.Findings, len(p.Findings)) }

func newestFirst[T any](items []T, limit int) []T {
	recent := slices.Clone(items[max(0, len(items)-limit):])
	slices.Reverse(recent)
	return recent
}
