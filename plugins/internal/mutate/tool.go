package mutate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cupel/cupel/engine"
)

// Delegate lets an outside tool find and test the mutants of some files. They
// take the place of the survey's own.
func (s *Survey) Delegate(ctx context.Context, tool *engine.MutationTool, chosen func(file string) bool) error {
	s.Mutants, s.Notes = nil, nil
	for _, area := range s.areas {
		if area.language.Name != tool.Language {
			return fmt.Errorf("%s mutates only %s, and this block has %s too: give it a test block or an include", tool.Name, tool.Language, area.language.Name)
		}
		search := area.search
		if search.Files = slices.DeleteFunc(slices.Clone(search.Files), func(file string) bool { return !chosen(file) }); len(search.Files) == 0 {
			continue
		}
		if err := s.delegate(ctx, tool, area, search); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (s *Survey) delegate(ctx context.Context, tool *engine.MutationTool, area *area, search engine.Search) error {
	bench := &bench{campaign: &campaign{Survey: s, area: area}, plain: search.Suite}
	if _, err := bench.baseline(ctx); err != nil {
		return err
	}
	release, err := s.AcquireAll(ctx)
	if err != nil {
		return err
	}
	defer release()
	s.say("running %s on %s", tool.Name, count(len(search.Files), "file"))
	findings, err := tool.Run(ctx, search, s.Jobs)
	if findings == nil {
		return err
	}
	if findings.Comments == nil {
		findings.Comments = area.findings.Comments
	}
	area.findings = findings
	if _, resetErr := search.Suite.Workspace.Reset(); resetErr != nil {
		return resetErr
	}
	return errors.Join(err, s.adopt(area))
}
