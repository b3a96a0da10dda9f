// Package dashboard draws one static site from the results of many repositories.
package dashboard

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/afero"
	"golang.org/x/mod/semver"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/plugins/internal/render/page"
	"github.com/cupel/cupel/plugins/mutation"
	"github.com/cupel/cupel/plugins/property"
	"github.com/cupel/cupel/schema"
)

var (
	//go:embed index.html
	indexSource string
	//go:embed repository.html
	repositorySource string
	//go:embed parts.html
	partsSource string
	//go:embed dashboard.css
	style string
)

// shownRows bounds the lists of runs and proofs on a repository's page.
const shownRows = 100

func layout(source string) page.Layout {
	body := template.Must(template.New("page").Funcs(template.FuncMap{
		"percent": mutantview.Percent,
		"day":     day,
		"number":  func(number int) string { return humanize.Comma(int64(number)) },
		"version": version,
	}).Parse(source + partsSource))
	return page.Layout{Body: body, Style: style}
}

// A Site is the dashboard's pages.
type Site struct {
	// Files are by name. They link to each other, and load nothing.
	Files              map[string][]byte
	Repositories, Runs int
	// Problems has a sentence for each result that could not be read.
	Problems []string
}

// Draw is DrawStages with the built-in stages that have findings.
func Draw(fsys afero.Fs, dirs []string) (*Site, error) {
	return DrawStages([]*engine.Stage{mutation.Stage, fuzz.Stage(), property.Stage()}, fsys, dirs)
}

// DrawStages makes the site from every result.json under the folders, with the findings of some stages.
func DrawStages(stages []*engine.Stage, fsys afero.Fs, dirs []string) (*Site, error) {
	runs, problems := readRuns(stages, fsys, dirs)
	all := repositories(runs)
	site := &Site{Files: map[string][]byte{}, Repositories: len(all), Runs: len(runs), Problems: problems}
	var err error
	if site.Files["index.html"], err = layout(indexSource).Render("cupel dashboard", overview{site, all}); err != nil {
		return nil, err
	}
	each := layout(repositorySource)
	for _, repository := range all {
		if site.Files[repository.Page()], err = each.Render(repository.Name+" · cupel", repository); err != nil {
			return nil, err
		}
	}
	return site, nil
}

// An overview is the first page.
type overview struct {
	*Site
	All []*repository
}

type totals struct{ Caught, Survived, Drops, Findings, Proven, Proofs int }

func (o overview) Totals() (sum totals) {
	for _, repository := range o.All {
		for _, trend := range repository.Trends {
			sum.Caught += trend.Latest().Detected
			sum.Survived += trend.Latest().Survived
		}
		sum.Drops += repository.OpenDrops()
		sum.Findings += repository.OpenFindings()
		sum.Proven += repository.Proven()
		sum.Proofs += len(repository.Proofs)
	}
	return sum
}

// A policyUse is one version of a shared policy, and who is on it.
type policyUse struct {
	Source, Version string
	Users           []*repository
}

func (o overview) Policies() []policyUse {
	var uses []policyUse
	for _, repository := range o.All {
		for _, imported := range repository.Current.Policy.Imports {
			source, _, _ := strings.Cut(imported.Source, "?")
			index := slices.IndexFunc(uses, func(use policyUse) bool { return use.Source == source && use.Version == version(imported) })
			if index < 0 {
				index, uses = len(uses), append(uses, policyUse{Source: source, Version: version(imported)})
			}
			uses[index].Users = append(uses[index].Users, repository)
		}
	}
	slices.SortFunc(uses, func(a, b policyUse) int {
		return cmp.Or(strings.Compare(a.Source, b.Source), semver.Compare(b.Version, a.Version), strings.Compare(b.Version, a.Version))
	})
	return uses
}

// version names what a repository imports. A policy from a path has only its checksum.
func version(imported schema.Import) string {
	return cmp.Or(imported.Version, fmt.Sprintf("%.8s", imported.SHA256))
}

func day(moment time.Time) string { return moment.UTC().Format(time.DateOnly) }

func (r *repository) RecentRuns() []*run          { return newestFirst(r.Runs, shownRows) }
func (r *repository) RecentProofs() []proof       { return newestFirst(r.Proofs, shownRows) }
func (r *repository) RecentDrops() []*drop        { return newestFirst(r.Drops, len(r.Drops)) }
func (r *repository) RecentFindings() []*sighting { return newestFirst(r.Findings, len(r.Findings)) }

func newestFirst[T any](items []T, limit int) []T {
	recent := slices.Clone(items[max(0, len(items)-limit):])
	slices.Reverse(recent)
	return recent
}
