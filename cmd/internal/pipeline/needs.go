package pipeline

import (
	"path"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
)

// Needs are what a new machine needs for all of a project's languages.
type Needs struct {
	// Toolchains has those of the suites first.
	Toolchains []engine.Toolchain
	// These are as in an engine.Installation.
	Tools, Lines, Manifests, Downloads []string
}

// needsOf reads the project in a folder of a repository.
func needsOf(plugins *engine.Registry, repository afero.Fs, project string, suites []engine.Test) (needs Needs) {
	dirs := lo.Uniq(append([]string{"."}, lo.Map(suites, func(suite engine.Test, _ int) string { return path.Clean(suite.Dir) })...))
	slices.Sort(dirs[1:])
	join := func(a, b []string) []string { return lo.Compact(lo.Union(a, b)) }
	var untested []engine.Toolchain
	for _, language := range plugins.Languages {
		if language.Ecosystem.Install == nil {
			continue
		}
		tested := map[string]bool{}
		for _, suite := range suites {
			if runner := plugins.Runner(suite.Runner); runner != nil && runner.Language == language.Name {
				tested[path.Clean(suite.Dir)] = true
			}
		}
		folders := lo.Map(dirs, func(dir string, _ int) engine.ProjectFolder {
			return engine.ProjectFolder{Dir: dir, Tested: tested[dir]}
		})
		found := language.Ecosystem.Install(repository, project, folders)
		switch {
		case found == nil:
			continue
		case len(tested) > 0:
			needs.Toolchains = append(needs.Toolchains, found.Toolchain)
		default:
			untested = append(untested, found.Toolchain)
		}
		needs.Tools, needs.Lines = join(needs.Tools, found.Tools), join(needs.Lines, found.Lines)
		needs.Manifests, needs.Downloads = join(needs.Manifests, found.Manifests), join(needs.Downloads, found.Downloads)
	}
	needs.Toolchains = append(needs.Toolchains, untested...)
	return needs
}
