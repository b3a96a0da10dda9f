package dashboard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"golang.org/x/mod/semver"

	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/schema"
)

// An overview is the first page.
type overview struct {
	*Site
	All group
	Now time.Time
}

// A group is some projects, in the order of their need for a look.
type group []*project

type totals struct{ Projects, Troubled, Caught, Survived, Exits, Drops, Findings, Proven, Proofs int }

func (g group) Totals() totals {
	sum := totals{Projects: len(g)}
	for _, p := range g {
		for _, t := range p.Trends {
			sum.Caught, sum.Survived, sum.Exits = sum.Caught+t.Latest().Detected, sum.Survived+t.Latest().Survived, sum.Exits+t.Latest().ExitCount()
		}
		sum.Troubled += min(1, len(p.Troubles))
		sum.Drops += len(p.OpenDrops())
		sum.Findings += p.OpenFindings()
		sum.Proven += p.Proven()
		sum.Proofs += len(p.Proofs)
	}
	return sum
}

type team struct {
	Name     string
	Projects group
}

// noTeam stands for the projects that name none.
const noTeam = "no team"

// Teams are the project's own, or noTeam.
func (p *project) Teams() []string {
	if len(p.Current.Teams) == 0 {
		return []string{noTeam}
	}
	return p.Current.Teams
}

// Teams is empty if no project names one.
func (o overview) Teams() []team {
	owned := map[string]group{}
	for _, p := range o.All {
		for _, name := range p.Teams() {
			owned[name] = append(owned[name], p)
		}
	}
	if len(owned) == 1 && owned[noTeam] != nil {
		return nil
	}
	return lo.Map(slices.Sorted(maps.Keys(owned)), func(name string, _ int) team { return team{name, owned[name]} })
}

// Keys has what the index sorts a project by. Of several blocks, the lowest score counts.
func (p *project) Keys() map[string]any {
	sum := group{p}.Totals()
	keys := map[string]any{"name": console.Visible(p.Name), "teams": p.Teams(), "ran": p.Current.Started.Unix(), "troubled": sum.Troubled > 0}
	if len(p.Trends) > 0 {
		keys["survivors"], keys["exits"] = sum.Survived, sum.Exits
	}
	for _, t := range p.Trends {
		for name, score := range map[string]*float64{"score": t.Latest().Score, "logic": t.Latest().LogicScore, "total": t.Latest().TotalScore} {
			if least, has := keys[name].(float64); score != nil && (!has || *score < least) {
				keys[name] = *score
			}
		}
	}
	return keys
}

// A policyUse is one version of a shared policy, and who is on it.
type policyUse struct {
	Source, Version string
	Users           group
}

func (o overview) Policies() []policyUse {
	var uses []policyUse
	for _, p := range o.All {
		for _, imported := range p.Current.Policy.Imports {
			source, _, _ := strings.Cut(imported.Source, "?")
			index := slices.IndexFunc(uses, func(use policyUse) bool { return use.Source == source && use.Version == version(imported) })
			if index < 0 {
				index, uses = len(uses), append(uses, policyUse{Source: source, Version: version(imported)})
			}
			uses[index].Users = append(uses[index].Users, p)
		}
	}
	slices.SortFunc(uses, func(a, b policyUse) int {
		return cmp.Or(strings.Compare(a.Source, b.Source), semver.Compare(b.Version, a.Version), strings.Compare(b.Version, a.Version))
	})
	return uses
}

// version names what a project imports. A policy from a path has only its checksum.
func version(imported schema.Import) string {
	if (schema.GitSource{Ref: imported.Version}).IsCommit() {
		return imported.Version[:12]
	}
	return cmp.Or(imported.Version, fmt.Sprintf("%.8s", imported.SHA256))
}
