package engine

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/cupel/cupel/schema"
)

// A Registry is a checked set of plugins.
type Registry struct {
	Stages    []*Stage
	Languages []*Language
	Runners   []*Runner
	Tools     []*MutationTool
	Verdicts  []*Verdict
	Reports   []*Report

	taken map[string]bool
}

// NewRegistry checks a set of plugins. Their order is that of detection.
func NewRegistry(plugins ...Plugin) (*Registry, error) {
	registry := &Registry{taken: map[string]bool{}}
	var err error
	for _, plugin := range plugins {
		err = errors.Join(err, plugin.register(registry))
	}
	for _, runner := range registry.Runners {
		if runner.Language != "" && registry.Language(runner.Language) == nil {
			err = errors.Join(err, fmt.Errorf("the runner %q needs the language %q", runner.Name, runner.Language))
		}
	}
	return registry, err
}

func (r *Registry) claim(sort, name string, complete bool) error {
	switch key := sort + " " + name; {
	case name == "" || !complete:
		return fmt.Errorf("the %s %q lacks a name or a function that it needs", sort, name)
	case r.taken[key]:
		return fmt.Errorf("there are two of the %s %q", sort, name)
	default:
		r.taken[key] = true
		return nil
	}
}

func (s *Stage) register(r *Registry) error {
	r.Stages = append(r.Stages, s)
	return r.claim("stage", s.Kind.Type, s.Plan != nil && (s.Parts == nil) == (s.Merge == nil))
}

func (l *Language) register(r *Registry) error {
	r.Languages = append(r.Languages, l)
	return r.claim("language", l.Name, len(l.Extensions) > 0)
}

func (t *Runner) register(r *Registry) error {
	r.Runners = append(r.Runners, t)
	return r.claim("runner", t.Name, t.Run != nil)
}

func (t *MutationTool) register(r *Registry) error {
	r.Tools = append(r.Tools, t)
	return r.claim("mutation tool", t.Name, t.Run != nil && t.Score != nil)
}

func (v *Verdict) register(r *Registry) error {
	r.Verdicts = append(r.Verdicts, v)
	return r.claim("verdict", v.Kind.Name, v.Judge != nil)
}

func (p *Report) register(r *Registry) error {
	r.Reports = append(r.Reports, p)
	return r.claim("report", p.Kind.Name, p.Write != nil)
}

func find[T any](plugins []*T, is func(*T) bool) *T {
	if index := slices.IndexFunc(plugins, is); index >= 0 {
		return plugins[index]
	}
	return nil
}

// Stage returns the stage of a block type, or nil.
func (r *Registry) Stage(blockType string) *Stage {
	return find(r.Stages, func(s *Stage) bool { return s.Kind.Type == blockType })
}

// Language returns the language of that name, or nil.
func (r *Registry) Language(name string) *Language {
	return find(r.Languages, func(l *Language) bool { return l.Name == name })
}

// LanguageOf returns the language of a file, or nil.
func (r *Registry) LanguageOf(file string) *Language {
	return find(r.Languages, func(l *Language) bool { return slices.Contains(l.Extensions, path.Ext(file)) })
}

// Runner returns the runner of that name, or nil.
func (r *Registry) Runner(name string) *Runner {
	return find(r.Runners, func(t *Runner) bool { return t.Name == name })
}

// Tool returns the mutation tool of that name, or nil.
func (r *Registry) Tool(name string) *MutationTool {
	return find(r.Tools, func(t *MutationTool) bool { return t.Name == name })
}

func (r *Registry) verdict(block *schema.Block) *Verdict {
	return find(r.Verdicts, func(v *Verdict) bool { return v.Kind.Name == block.Kind })
}

func (r *Registry) report(block *schema.Block) *Report {
	return find(r.Reports, func(p *Report) bool { return p.Kind.Name == block.Kind })
}
