package dashboard

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// A repository is the history of one project. Every list is oldest first.
type repository struct {
	Name     string
	Runs     []*run
	Trends   []*trend
	Drops    []*drop
	Proofs   []proof
	Findings []*sighting
	// Current is the latest run of the default branch, or else the latest of all.
	Current *run
}

// A trend is one mutation block's complete runs of the default branch.
type trend struct {
	Block  string
	Points []point
}

type point struct {
	schema.Mutation
	Run *run
	// Dropped says that a drop was open.
	Dropped bool
}

// A drop lasts from the run that fell to the one that ended it, which is nil while it is open.
type drop struct {
	verdict       string
	ID, Of        string
	Before, Last  *schema.Measurement
	Opened, Ended *run
}

type proof struct {
	schema.Proof
	Run *run
}

// A sighting is a finding over the runs that had it. It is Open until its block
// passes on the default branch.
type sighting struct {
	engine.Finding
	First, Last *run
	Open        bool
}

func repositories(runs []*run) []*repository {
	byName := map[string]*repository{}
	for _, run := range runs {
		if byName[run.Repository] == nil {
			byName[run.Repository] = &repository{Name: run.Repository}
		}
		byName[run.Repository].add(run)
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *repository) int {
		return cmp.Or(b.OpenDrops()-a.OpenDrops(), b.OpenFindings()-a.OpenFindings(), strings.Compare(a.Name, b.Name))
	})
}

func (r *repository) add(run *run) {
	r.Runs = append(r.Runs, run)
	if r.Current == nil || run.OnDefaultBranch() || !r.Current.OnDefaultBranch() {
		r.Current = run
	}
	for _, each := range run.Proofs {
		r.Proofs = append(r.Proofs, proof{each, run})
	}
	r.addFindings(run)
	r.addDrops(run)
	for _, block := range run.Mutations {
		if !block.Complete || block.Score == nil || !run.OnDefaultBranch() {
			continue
		}
		address := "mutation." + block.Name
		index := slices.IndexFunc(r.Trends, func(t *trend) bool { return t.Block == address })
		if index < 0 {
			index, r.Trends = len(r.Trends), append(r.Trends, &trend{Block: address})
		}
		dropped := slices.ContainsFunc(r.Drops, func(d *drop) bool { return d.Of == address && d.Ended == nil })
		r.Trends[index].Points = append(r.Trends[index].Points, point{block.Mutation, run, dropped})
	}
}

func (r *repository) addDrops(run *run) {
	for _, name := range slices.Sorted(maps.Keys(run.Drops)) {
		state := run.Drops[name]
		index := slices.IndexFunc(r.Drops, func(d *drop) bool { return d.verdict == name && d.Ended == nil })
		if index >= 0 && r.Drops[index].ID == state.ID() {
			r.Drops[index].Last = state.Last
			continue
		}
		if index >= 0 {
			r.Drops[index].Ended = run
		}
		if state.Before != nil {
			r.Drops = append(r.Drops, &drop{verdict: name, ID: state.ID(), Of: state.Of, Before: state.Before, Last: state.Last, Opened: run})
		}
	}
}

func (r *repository) addFindings(run *run) {
	for _, seen := range r.Findings {
		seen.Open = seen.Open && (!run.OnDefaultBranch() || !slices.Contains(run.Passed, seen.Block))
	}
	for _, found := range run.Findings {
		index := slices.IndexFunc(r.Findings, func(s *sighting) bool { return s.Block == found.Block && s.Key == found.Key })
		if index < 0 {
			index, r.Findings = len(r.Findings), append(r.Findings, &sighting{First: run})
		}
		seen := r.Findings[index]
		seen.Finding, seen.Last, seen.Open = found, run, seen.Open || run.OnDefaultBranch()
	}
}

var notInFileNames = regexp.MustCompile(`[^a-z0-9]+`)

// Page is the name of the repository's file. The hash keeps similar names apart.
func (r *repository) Page() string {
	hash := sha256.Sum256([]byte(r.Name))
	readable := fmt.Sprintf("%.60s", notInFileNames.ReplaceAllString(strings.ToLower(r.Name), "-"))
	return strings.TrimLeft(fmt.Sprintf("%s-%x.html", readable, hash[:4]), "-")
}

func (r *repository) OpenDrops() int {
	return lo.CountBy(r.Drops, func(d *drop) bool { return d.Ended == nil })
}

func (r *repository) OpenFindings() int {
	return lo.CountBy(r.Findings, func(s *sighting) bool { return s.Open })
}

func (r *repository) Proven() int {
	return lo.CountBy(r.Proofs, func(p proof) bool { return p.Verdict == schema.Proven })
}

func (t *trend) Latest() point { return t.Points[len(t.Points)-1] }
