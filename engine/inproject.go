package engine

import (
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/internal/sandbox"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// InProject returns the suite with its processes in the user's own tree, to learn whether a workspace is why tests fail.
// That is possible only where an overlay takes what they write there. Guard them as Mutated, so that no cache is shared.
func (s Suite) InProject() (_ Suite, possible bool) {
	if s.site == nil || s.site.confinement.level != schema.Namespaces {
		return s, false
	}
	plan, origin := s.site.plan(), lo.FirstOrEmpty(realPaths(s.Workspace.Origin))
	s.launcher = inProject{s.site, strings.NewReplacer(s.Workspace.Dir, s.Workspace.Origin)}
	return s, !lo.SomeBy(append(plan.Own, plan.Writable...), func(open string) bool { return sandbox.Within(origin, open) || sandbox.Within(open, origin) })
}

type inProject struct {
	process.Launcher
	paths *strings.Replacer
}

func (l inProject) Launch(command process.Command) (process.Child, error) {
	moved := func(text string, _ int) string { return l.paths.Replace(text) }
	command.Path, command.Dir = moved(command.Path, 0), moved(command.Dir, 0)
	command.Args, command.Env = lo.Map(command.Args, moved), lo.Map(command.Env, moved)
	return l.Launcher.Launch(command)
}

// Hidden returns the names of the tokens in cupel's environment that tests do not get.
func (s *Session) Hidden() []string {
	return lo.Filter(s.Plugins.tokenNames(s.Policy), func(name string, _ int) bool { return process.Getenv(nil, name) != "" })
}
