package prove

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/project/manifest"
	"github.com/cupel/cupel/plugins/internal/project/paths"
)

// dependencyDifferences names the manifests that changed above the tests or the
// fix, and the installed files that differ.
func (c *change) dependencyDifferences(suites []*suite) []string {
	involved := slices.DeleteFunc(slices.Clone(c.fix), func(file string) bool { return c.plugins.LanguageOf(file) == nil })
	for _, suite := range suites {
		involved = append(append(involved, suite.Dir), suite.files...)
	}
	var differences []string
	for _, file := range c.files {
		// A lockfile that git ignores has no old version, and both worlds get today's.
		if slices.Contains(c.ignored, file) && !has(c.old.Snapshot, file) && has(c.before.Snapshot, file) {
			continue
		}
		kind, dir := manifest.Of(c.plugins.Languages, file)
		if slices.ContainsFunc(involved, func(other string) bool { return paths.Within(other, dir) }) && manifest.Differ(kind.Dependencies, file, c.versionsOf(file)) {
			differences = append(differences, file)
		}
	}
	// After a setup, what it installed counts instead.
	if len(c.before.Setup) == 0 {
		differences = append(differences, abridge(c.old.Snapshot.Changed(c.after.Snapshot, true))...)
	}
	return differences
}

// abridge keeps a reinstall from filling the report.
func abridge(files []string) []string {
	const most = 20
	if len(files) <= most {
		return files
	}
	return append(files[:most:most], fmt.Sprintf("%d further installed files", len(files)-most))
}

// A survey compares the tools that the worlds run with, and what their setups installed.
type survey struct {
	*proof
	// tools and installed have a version or a hash, by name, for each world.
	tools, installed map[*engine.World]map[string]string
	armed            []string
}

func newSurvey(proof *proof) *survey {
	return &survey{proof: proof, tools: map[*engine.World]map[string]string{}, installed: map[*engine.World]map[string]string{}}
}

// take looks at the world that the lab is in.
func (s *survey) take(ctx context.Context, of *engine.World) (err error) {
	s.tools[of] = map[string]string{}
	for _, suite := range s.suites {
		tools, err := toolchain(ctx, s.call.Session, suite.Test, s.lab.workspace)
		if err != nil {
			return fmt.Errorf("can't identify the toolchain of the %s runner: %w", suite.Runner, err)
		}
		maps.Copy(s.tools[of], tools)
		if of != s.change.before || of.Source != "armed" {
			continue
		}
		var then map[string]string
		if json.Unmarshal([]byte(of.Snapshot.Notes[toolchainNote(suite.Test)]), &then) != nil {
			s.note("`cupel arm` recorded no toolchain for the %s runner. Both worlds ran with today's.", suite.Runner)
			continue
		}
		s.armed = append(s.armed, describeDifferences(then, tools)...)
	}
	if len(s.change.before.Setup) > 0 {
		s.installed[of], err = installedCode(s.call.Plugins, s.lab.workspace)
	}
	return err
}

func (s *survey) differences() []string {
	before, after := s.change.before, s.change.after
	if s.tools[before] == nil {
		return nil
	}
	return slices.Concat(s.armed, describeDifferences(s.tools[before], s.tools[after]), abridge(differingKeys(s.installed[before], s.installed[after])))
}

func toolchain(ctx context.Context, session *engine.Session, test engine.Test, workspace *world.Workspace) (map[string]string, error) {
	runner := session.Plugins.Runner(test.Runner)
	if runner.Toolchain == nil {
		return map[string]string{}, nil
	}
	return runner.Toolchain(ctx, session.Suite(test, workspace))
}

func differingKeys(before, after map[string]string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return before[name] == after[name] })
}

func describeDifferences(before, after map[string]string) []string {
	names := differingKeys(before, after)
	for i, name := range names {
		names[i] = fmt.Sprintf("%s: %.40q, then %.40q", name, before[name], after[name])
	}
	return names
}
