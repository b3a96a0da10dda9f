package dashboard

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// A project is the history of one repository, or of one folder of it. Every list is oldest first.
type project struct {
	Name string
	Runs []*run
	// Trends are those of the policy's blocks, and Retired those of blocks that it no longer has.
	Trends, Retired []*trend
	Drops           []*drop
	Proofs          []proof
	Findings        []*sighting
	// Current is the latest run of the default branch, or else the latest of all.
	Current *run
	// Troubles say why it needs a look, the gravest first.
	Troubles []trouble

	// blocks has how each block stands on the default branch, by its address.
	blocks map[string]*standing
}

// A standing is how a block last ended, since when, and in how many runs.
type standing struct {
	schema.Step
	First, Last *run
	Runs        int
	// retired says that the policy no longer has it.
	retired bool
}

// A trend is one mutation block's complete runs of the default branch.
type trend struct {
	Address string
	Points  []point
}

type point struct {
	*mutantview.Block
	Run *run
	// Dropped says that a drop was open.
	Dropped bool
}

// A drop lasts from the run that fell to the one that ended it, which is nil while it is open.
type drop struct {
	schema.DropState
	verdict       string
	Opened, Ended *run
	// Retired says that it ended because its block or its verdict left the policy.
	Retired bool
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

func projects(runs []*run) []*project {
	byName := map[string]*project{}
	for _, run := range runs {
		if byName[run.Name()] == nil {
			byName[run.Name()] = &project{Name: run.Name(), blocks: map[string]*standing{}}
		}
		byName[run.Name()].add(run)
	}
	for _, p := range byName {
		p.Retired, p.Trends = lo.FilterReject(p.Trends, func(t *trend, _ int) bool { return p.isRetired(t.Address) })
	}
	return slices.Collect(maps.Values(byName))
}

func (p *project) add(run *run) {
	p.Runs = append(p.Runs, run)
	if p.Current == nil || run.OnDefaultBranch() || !p.Current.OnDefaultBranch() {
		p.Current = run
	}
	for _, each := range run.Proofs {
		p.Proofs = append(p.Proofs, proof{each, run})
	}
	if run.OnDefaultBranch() {
		p.addSteps(run)
	}
	p.addFindings(run)
	p.addDrops(run)
	for _, block := range run.Mutations {
		if !counts(run, block) {
			continue
		}
		address := "mutation." + block.Name
		if p.trend(address) == nil {
			p.Trends = append(p.Trends, &trend{Address: address})
		}
		dropped := slices.ContainsFunc(p.Drops, func(d *drop) bool { return d.Of == address && d.Ended == nil })
		p.trend(address).Points = append(p.trend(address).Points, point{block, run, dropped})
	}
}

func (p *project) trend(address string) *trend {
	found, _ := lo.Find(p.Trends, func(t *trend) bool { return t.Address == address })
	return found
}

// unfinished is the status of a mutation block that passed without judging all that it was meant to.
const unfinished schema.StepStatus = "unfinished"

func (p *project) addSteps(run *run) {
	for address, block := range p.blocks {
		block.retired = block.retired || run.lacks(address, block.Last)
	}
	for _, step := range run.Steps {
		before := p.blocks[step.Address]
		if before != nil && before.retired {
			delete(p.blocks, step.Address)
			before = nil
		}
		block, _ := lo.Find(run.Mutations, func(block *mutantview.Block) bool { return "mutation."+block.Name == step.Address })
		if block != nil && step.Status == schema.StepPassed && !block.Complete && !isNarrowed(block) {
			step.Status, step.Reason = unfinished, strings.Join(block.Incomplete, "; ")
		}
		// What passes on a part of the mutants does not mend what failed on all of them.
		partial := step.Status == schema.StepPassed && before != nil &&
			(block != nil && !block.Complete && !before.Last.isNarrowed() || strings.HasPrefix(step.Address, "verdict.") && !run.isWhole() && before.Last.isWhole())
		switch {
		case step.Status == schema.StepSkipped || partial:
		case before != nil && before.Status == step.Status:
			before.Step, before.Last, before.Runs = step, run, before.Runs+1
		default:
			p.blocks[step.Address] = &standing{Step: step, First: run, Last: run, Runs: 1}
		}
	}
}

// isNarrowed reports whether a block was asked for only some of its mutants.
func isNarrowed(block *mutantview.Block) bool {
	return block.Since != "" || slices.ContainsFunc(block.Incomplete, func(reason string) bool { return strings.HasPrefix(reason, "it covers only") })
}

func (r *run) isNarrowed() bool { return slices.ContainsFunc(r.Mutations, isNarrowed) }

func (r *run) isWhole() bool {
	return !slices.ContainsFunc(r.Mutations, func(block *mutantview.Block) bool { return !block.Complete })
}

// lacks reports whether the run's policy no longer has a step that an earlier run had.
func (r *run) lacks(address string, earlier *run) bool {
	kind, _, _ := strings.Cut(address, ".")
	_, has := r.step(address)
	// A task or a world has a step only with its stage, and a result may be of a release that listed no blocks.
	if r.Policy.Blocks == nil || kind == "world" || kind == "report" || strings.Contains(address, "/") && !slices.Contains(earlier.Policy.Blocks, address) {
		return !has && (kind == "verdict" || kind == "report" || r.Trigger == earlier.Trigger && (r.Policy.Digest != earlier.Policy.Digest || r.Policy.Blocks != nil))
	}
	return !slices.Contains(r.Policy.Blocks, address)
}

func (p *project) isRetired(address string) bool {
	return p.blocks[address] != nil && p.blocks[address].retired
}

func (p *project) addDrops(run *run) {
	for _, open := range p.OpenDrops() {
		if p.isRetired(open.Of) || p.isRetired("verdict."+open.verdict) {
			open.Ended, open.Retired = run, true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(run.Drops)) {
		state := run.Drops[name]
		open, _ := lo.Find(p.OpenDrops(), func(d *drop) bool { return d.verdict == name })
		if open != nil && open.ID() == state.ID() {
			open.DropState = state
			continue
		}
		if open != nil {
			open.Ended = run
		}
		if state.Before != nil {
			p.Drops = append(p.Drops, &drop{DropState: state, verdict: name, Opened: run})
		}
	}
}

func (p *project) addFindings(run *run) {
	for _, seen := range p.Findings {
		step, _ := run.step(seen.Block)
		seen.Open = seen.Open && !p.isRetired(seen.Block) && (!run.OnDefaultBranch() || step.Status != schema.StepPassed)
	}
	for _, found := range run.Findings {
		index := slices.IndexFunc(p.Findings, func(s *sighting) bool { return s.Block == found.Block && s.Key == found.Key })
		if index < 0 {
			index, p.Findings = len(p.Findings), append(p.Findings, &sighting{First: run})
		}
		seen := p.Findings[index]
		seen.Finding, seen.Last, seen.Open = found, run, seen.Open || run.OnDefaultBranch()
	}
}

var notInFileNames = regexp.MustCompile(`[^a-z0-9]+`)

// Page is the name of the project's file. The hash keeps similar names apart.
func (p *project) Page() string {
	hash := sha256.Sum256([]byte(p.Name))
	readable := fmt.Sprintf("%.60s", notInFileNames.ReplaceAllString(strings.ToLower(p.Name), "-"))
	return strings.TrimLeft(fmt.Sprintf("%s-%x.html", readable, hash[:4]), "-")
}

func (p *project) OpenDrops() []*drop {
	return lo.Filter(p.Drops, func(d *drop, _ int) bool { return d.Ended == nil })
}

func (p *project) OpenFindings() int {
	return lo.CountBy(p.Findings, func(s *sighting) bool { return s.Open })
}

func (p *project) Proven() int {
	return lo.CountBy(p.Proofs, func(each proof) bool { return each.Verdict == schema.Proven })
}

func (t *trend) Latest() point { return t.Points[len(t.Points)-1] }

// ExitCount is the number of exits of every kind.
func (p point) ExitCount() int { return lo.Sum(lo.Values(p.ExitCounts)) }

// OtherSurvivors counts those of the functions that the page does not list.
func (p point) OtherSurvivors() int {
	return p.Survived - lo.SumBy(p.Functions, schema.Function.Survivors)
}

// OtherExits counts those that the page does not list.
func (p point) OtherExits() int { return p.ExitCount() - len(p.Exits) }
