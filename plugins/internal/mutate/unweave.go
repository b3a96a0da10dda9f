package mutate

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/render/clip"
)

// maxBisections bounds the searches for files that can't be woven. Where the runner is
// at fault and no file, each finds an innocent one.
const maxBisections = 3

// findUnweavable returns the files whose weaving breaks the fast path. failure is what weaving
// them all gave, and weave tries some. Without an error, the last try was of all the others.
func findUnweavable(ctx context.Context, files []string, failure error, weave func(files []string) error) (unweavable []string, err error) {
	hopeless := func(err error) bool { return ctx.Err() != nil || errors.As(err, new(*RedBaseline)) }

	// An error often names its file, which spares the search.
	named := where(files, func(file string) bool { return strings.Contains(failure.Error(), path.Base(file)) })
	if len(named) == 1 && len(files) > 1 && weave(lo.Without(files, named...)) == nil {
		return named, nil
	}
	for range maxBisections {
		rest := lo.Without(files, unweavable...)
		if len(rest) < 2 {
			break
		}
		// The shortest start of the list that fails ends in a file that is at fault.
		sound, broken := 0, len(rest)
		for broken-sound > 1 {
			half := (sound + broken) / 2
			switch err := weave(rest[:half]); {
			case err == nil:
				sound = half
			case hopeless(err):
				return nil, err
			default:
				broken = half
			}
		}
		unweavable = append(unweavable, rest[sound])
		if err := weave(lo.Without(files, unweavable...)); err == nil || hopeless(err) {
			return unweavable, err
		}
	}
	return nil, failure
}

func unwovenNote(files []string, failure error) string {
	return fmt.Sprintf("The tests fail when mutants are woven into %s, so each mutant there runs the whole suite: %s",
		clip.List(files, 8), process.Tail(failure.Error(), 6))
}
