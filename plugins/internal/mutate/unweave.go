package mutate

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/clip"
)

// maxSearches bounds the searches for files that can't be woven. Where the runner is
// at fault and no file, each finds an innocent one.
const maxSearches = 3

// weaveAround sets up the fast path without the files whose weaving breaks it, and
// returns those. failure is what weaving them all gave.
func (c *campaign) weaveAround(ctx context.Context, mutants []*Mutant, failure error) (left []string, err error) {
	var files []string
	for _, inFile := range GroupBy(mutants, func(m *Mutant) string { return m.File }) {
		files = append(files, inFile[0].File)
	}
	try := func(files []string) error {
		if err := c.closeBenches(); err != nil {
			return err
		}
		return c.weaveAndTrace(ctx, slices.DeleteFunc(slices.Clone(mutants), func(m *Mutant) bool { return !slices.Contains(files, m.File) }))
	}
	without := func(some []string) []string {
		return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return slices.Contains(some, file) })
	}
	hopeless := func(err error) bool { return ctx.Err() != nil || errors.As(err, new(*RedBaseline)) }

	// An error often names its file, which spares the search.
	named := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !strings.Contains(failure.Error(), path.Base(file)) })
	if len(named) == 1 && len(files) > 1 && try(without(named)) == nil {
		return named, nil
	}
	for range maxSearches {
		rest := without(left)
		if len(rest) < 2 {
			break
		}
		// The shortest start of the list that fails ends in a culprit.
		sound, broken := 0, len(rest)
		for broken-sound > 1 {
			half := (sound + broken) / 2
			switch err := try(rest[:half]); {
			case err == nil:
				sound = half
			case hopeless(err):
				return nil, err
			default:
				broken = half
			}
		}
		left = append(left, rest[sound])
		if err := try(without(left)); err == nil || hopeless(err) {
			return left, err
		}
	}
	return nil, failure
}

func unwovenNote(files []string, failure error) string {
	return fmt.Sprintf("The tests fail when mutants are woven into %s, so each mutant there runs the whole suite: %s",
		clip.List(files, 8), process.Tail(failure.Error(), 6))
}
