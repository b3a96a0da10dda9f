package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/schema"
)

// ReadParts reads the results in or below some folders. lost has a sentence for
// each that can't be read.
func ReadParts(fsys afero.Fs, dirs []string) (parts []*Results, lost []string) {
	for _, dir := range dirs {
		before := len(parts) + len(lost)
		_ = afero.Walk(fsys, dir, func(folder string, info fs.FileInfo, err error) error {
			if exists, _ := afero.Exists(fsys, filepath.Join(folder, ResultFile)); err != nil || !info.IsDir() || !exists {
				return nil
			}
			if part, err := ReadResults(fsys, folder); err != nil {
				lost = append(lost, fmt.Sprintf("the part in %s is damaged: %v", folder, err))
			} else {
				parts = append(parts, part)
			}
			return filepath.SkipDir
		})
		if len(parts)+len(lost) == before {
			lost = append(lost, fmt.Sprintf("%s holds no %s", dir, ResultFile))
		}
	}
	return parts, lost
}

// Merge joins the parts of one run, then runs its verdicts and reports. lost is
// what ReadParts could not read.
func (s *Session) Merge(ctx context.Context, found []*Results, lost []string) (*Results, error) {
	parts, rejected := s.usableParts(found)
	lost = append(lost, rejected...)
	stages, err := s.stagesOf(parts)
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		s.isolator.got = s.isolator.got.Join(part.Isolation)
	}
	c := s.newCompiler()
	c.narrowed = slices.ContainsFunc(parts, func(part *Results) bool { return part.Narrowed })
	for _, block := range stages {
		step := Step{Address: block.Address, Sort: StageStep, Skip: whyNot(block)}
		c.add(step, func(context.Context) (Outcome, error) { return s.mergeBlock(block, parts, lost) })
	}
	c.addJudgement()
	return c.execute(ctx, lost)
}

func partOf(results *Results) schema.Part {
	if results.Part == nil {
		return schema.Part{Index: 1, Count: 1}
	}
	return *results.Part
}

// usableParts returns one of each part of this commit and policy, in order.
func (s *Session) usableParts(found []*Results) (parts []*Results, lost []string) {
	commit := s.Run.Commit
	if commit == "" {
		commit = commonest(found, func(part *Results) string { return part.Run.Commit })
	}
	count := commonest(found, func(part *Results) int { return partOf(part).Count })
	byIndex := map[int]*Results{}
	for _, candidate := range found {
		part, problem := partOf(candidate), ""
		switch {
		case candidate.Run.Commit != commit:
			problem = fmt.Sprintf("is of another commit (%.12s, not %.12s)", candidate.Run.Commit, commit)
		case candidate.Policy.Digest != s.Policy.Digest:
			problem = "is of another policy, or other variables"
		case candidate.Run.Trigger != s.Run.Trigger:
			problem = fmt.Sprintf("is of another trigger (%s, not %s)", candidate.Run.Trigger, s.Run.Trigger)
		case part.Count != count || part.Index < 1 || part.Index > count:
			problem = fmt.Sprintf("is not of a run in %d parts", count)
		case byIndex[part.Index] != nil:
			problem = "is there twice: also in " + byIndex[part.Index].Dir
		default:
			byIndex[part.Index] = candidate
			continue
		}
		lost = append(lost, fmt.Sprintf("part %d/%d in %s %s", part.Index, part.Count, candidate.Dir, problem))
	}
	for index := 1; index <= min(count, MaxParts); index++ {
		if byIndex[index] == nil {
			lost = append(lost, fmt.Sprintf("part %d/%d is missing", index, count))
		}
	}
	for _, index := range slices.Sorted(maps.Keys(byIndex)) {
		parts = append(parts, byIndex[index])
	}
	return parts, lost
}

// MaxParts is far above any CI service's matrix.
const MaxParts = 4096

func commonest[K comparable](parts []*Results, key func(*Results) K) (best K) {
	counts := map[K]int{}
	for _, part := range parts {
		if counts[key(part)]++; counts[key(part)] > counts[best] {
			best = key(part)
		}
	}
	return best
}

// stagesOf returns the stage blocks that the parts ran, or should have.
func (s *Session) stagesOf(parts []*Results) ([]*schema.Block, error) {
	if len(parts) == 0 {
		return s.Selected(nil)
	}
	return slices.DeleteFunc(s.blocks(schema.RoleStage), func(block *schema.Block) bool {
		return !slices.ContainsFunc(parts, func(part *Results) bool { _, ran := part.Step(block.Address); return ran })
	}), nil
}

func (s *Session) mergeBlock(block *schema.Block, parts []*Results, lost []string) (Outcome, error) {
	stage := s.Plugins.Stage(block.Type)
	if stage.Merge == nil {
		if len(parts) == 0 || partOf(parts[0]).Index != 1 {
			return Outcome{}, errors.New("it ran in the first part, which is lost")
		}
		return carried(block, parts[0])
	}
	var measured []*Results
	for _, part := range parts {
		if _, has := part.Stages[block.Type][block.Name]; has {
			measured = append(measured, part)
			continue
		}
		step, _ := part.Step(block.Address)
		lost = append(slices.Clip(lost), fmt.Sprintf("part %d/%d has no result for it: %s", partOf(part).Index, partOf(part).Count, step.Reason))
	}
	if len(measured) == 0 {
		return Outcome{}, fmt.Errorf("no part measured it: %s", strings.Join(lost, "; "))
	}
	return stage.Merge(&Call{s, block}, measured, lost)
}

// carried returns a block's outcome as one part recorded it.
func carried(block *schema.Block, part *Results) (outcome Outcome, err error) {
	if result, has := part.Stages[block.Type][block.Name]; has {
		outcome.Result = result
	}
	switch step, _ := part.Step(block.Address); {
	case step.Status == schema.StepFailed:
		outcome.Failure = step.Reason
	case step.Status == schema.StepSkipped && step.Cause == "":
		err = skipError(step.Reason)
	case step.Status != schema.StepPassed:
		err = errors.New(step.Reason)
	}
	return outcome, err
}

// TriggerOf returns the trigger that most of the parts ran under.
func TriggerOf(parts []*Results) string {
	return commonest(parts, func(part *Results) string { return part.Run.Trigger })
}
