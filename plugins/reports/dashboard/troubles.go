package dashboard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// A gravity orders troubles: a project that says nothing true comes before one that says something bad.
type gravity int

const (
	couldNotFinish gravity = iota
	failing
	neverComplete
	incomplete
	dropped
	found
	stale
	warning
	none
)

var gravities = [...]struct{ label, tone string }{
	couldNotFinish: {"could not finish", "other"},
	failing:        {"failing", "bad"},
	neverComplete:  {"never complete", "other"},
	incomplete:     {"incomplete", "other"},
	dropped:        {"score dropped", "bad"},
	found:          {"findings", "warn"},
	stale:          {"stale", "warn"},
	warning:        {"warning", "warn"},
}

// A trouble is one reason for a look. Run shows it.
type trouble struct {
	gravity
	Why string
	Run *run
}

func (g gravity) Label() string { return gravities[g].label }
func (g gravity) Tone() string  { return gravities[g].tone }

// gravityOf is none for a step that needs no look.
func gravityOf(status schema.StepStatus) gravity {
	return lo.ValueOr(map[schema.StepStatus]gravity{
		schema.StepErrored: couldNotFinish, schema.StepInterrupted: couldNotFinish, schema.StepFailed: failing, unfinished: incomplete, warned: warning,
	}, status, none)
}

func (p *project) diagnose(now time.Time, staleAfter time.Duration) {
	add := func(g gravity, shownBy *run, format string, args ...any) {
		p.Troubles = append(p.Troubles, trouble{g, fmt.Sprintf(format, args...), shownBy})
	}
	for _, address := range slices.Sorted(maps.Keys(p.blocks)) {
		block := p.blocks[address]
		g := gravityOf(block.Status)
		// A drop and a finding speak for their own steps.
		hasFindings := slices.ContainsFunc(p.Findings, func(s *sighting) bool { return s.Open && s.Block == address })
		if g == none || block.retired || g != couldNotFinish && (strings.HasPrefix(address, "verdict.drop.") || hasFindings) {
			continue
		}
		reason, _, _ := strings.Cut(strings.TrimSpace(block.Reason), "\n")
		why := address + ": " + strings.TrimSuffix(fmt.Sprintf("%.400s", reason), ".") + "."
		if block.Runs > 1 {
			why += fmt.Sprintf(" It has ended so in %d runs, since %s.", block.Runs, day(block.First.Started))
		}
		if strings.HasPrefix(address, "mutation.") && p.trend(address) != nil {
			why += " Its scores are of " + day(p.trend(address).Latest().Run.Started) + "."
		}
		add(g, block.Last, "%s", why)
	}
	if never := p.neverComplete(); len(never) > 0 {
		add(neverComplete, p.Current, "%s has no complete run of the default branch.", english.WordSeries(never, "and"))
	}
	for _, d := range p.OpenDrops() {
		add(dropped, d.Opened, "%s: %s, since %s.", d.Of, d.Fall(), day(d.Opened.Started))
	}
	if open := p.OpenFindings(); open > 0 {
		blocks := lo.Uniq(lo.FilterMap(p.Findings, func(s *sighting, _ int) (string, bool) { return s.Block, s.Open }))
		add(found, nil, "%s in %s.", english.Plural(open, "open finding", ""), english.WordSeries(blocks, "and"))
	}
	if age := now.Sub(p.Current.Started); age > staleAfter {
		add(stale, p.Current, "It last ran %s ago.", days(age))
	} else {
		for _, t := range p.Trends {
			last := t.Latest().Run
			if block := p.blocks[t.Address]; now.Sub(last.Started) > staleAfter && (block == nil || gravityOf(block.Status) == none) {
				add(stale, last, "%s last ran in full %s ago.", t.Address, days(now.Sub(last.Started)))
			}
		}
	}
	slices.SortStableFunc(p.Troubles, func(a, b trouble) int { return cmp.Compare(a.gravity, b.gravity) })
}

func days(age time.Duration) string { return english.Plural(int(age/(24*time.Hour)), "day", "") }

// neverComplete returns the mutation blocks without a trend.
func (p *project) neverComplete() []string {
	addresses := p.Current.Policy.Blocks
	if addresses == nil {
		addresses = lo.Map(p.Current.Steps, func(step schema.Step, _ int) string { return step.Address })
	}
	return lo.Filter(addresses, func(address string, _ int) bool {
		// Beside a block for all of the code, another may be only for pull requests.
		return strings.HasPrefix(address, "mutation.") && p.trend(address) == nil &&
			(len(p.Trends) == 0 || p.blocks[address] != nil && !p.blocks[address].Last.isNarrowed())
	})
}

// Fall gives the score that fell most.
func (d *drop) Fall() string {
	fall, most := "the scores fell", 0.0
	for i, pair := range [][2]*float64{{d.Before.Score, d.Last.Score}, {d.Before.LogicScore, d.Last.LogicScore}, {d.Before.TotalScore, d.Last.TotalScore}} {
		if pair[0] != nil && pair[1] != nil && *pair[0]-*pair[1] > most {
			most = *pair[0] - *pair[1]
			fall = fmt.Sprintf("%s %s → %s", []string{"score", "logic score", "total score"}[i], mutantview.Percent(pair[0]), mutantview.Percent(pair[1]))
		}
	}
	return fall
}

// byNeed puts the gravest trouble first, and of equals the project with more of them.
func byNeed(a, b *project) int {
	worst := func(p *project) gravity { return lo.FirstOr(p.Troubles, trouble{gravity: none}).gravity }
	return cmp.Or(cmp.Compare(worst(a), worst(b)), len(b.Troubles)-len(a.Troubles), b.OpenFindings()-a.OpenFindings(), strings.Compare(a.Name, b.Name))
}
