package weave

import (
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
)

// Blame takes the errors of the last Render, and gives up enough for the next to get further. It reports whether it could.
func (p *Program) Blame(errors []cargo.Diagnostic) (progress bool) {
	mutants, units := map[*mutant]bool{}, map[*unit][]*mutant{}
	var constants []string
	for _, failure := range errors {
		if call := nonConstCall.FindStringSubmatch(failure.Message); call != nil {
			constants = append(constants, call[1])
		} else if arm, found := p.regionOf(failure, func(r region) bool { return r.isArm }); found {
			mutants[arm.mutants[0]] = true
		} else if around, found := p.regionOf(failure, func(r region) bool { return r.unit != nil }); found {
			site, _ := p.regionOf(failure, func(r region) bool { return r.mutants != nil && r.mutants[0].reach == nearby })
			units[around.unit] = append(units[around.unit], site.mutants...)
		}
	}
	progress = p.keepConstant(constants)
	for u, suspects := range units {
		// An error in an arm may be the cause of the others.
		if slices.ContainsFunc(u.mutants, func(m *mutant) bool { return mutants[m] }) {
			continue
		}
		if u.suspected || len(suspects) == 0 {
			suspects = lo.Filter(u.mutants, func(m *mutant, _ int) bool { return m.reach == nearby })
		}
		for _, m := range suspects {
			mutants[m] = true
		}
		progress = progress || len(suspects) == 0 && !u.bare
		u.suspected, u.bare = true, len(suspects) == 0
	}
	for m := range mutants {
		m.reach, progress = m.reach+1, true
	}
	return progress || p.keepConstant(lo.Map(p.units, func(u *unit, _ int) string { return u.Child("name").Text }))
}

// regionOf returns the innermost region of a sort in which an error has a span.
func (p *Program) regionOf(failure cargo.Diagnostic, isOfSort func(region) bool) (region, bool) {
	for _, span := range failure.Spans {
		for _, r := range p.woven.regions[span.File] {
			if r.start <= span.Start && span.Start < r.end && isOfSort(r) {
				return r, true
			}
		}
	}
	return region{}, false
}
