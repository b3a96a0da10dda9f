package libfuzzer

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/cupel/cupel/plugins/fuzz"
)

const (
	minimizeTime = 30 * time.Second
	// candidateBytes bounds what one step writes to disk.
	candidateBytes = 32 << 20
	// grid is the number of pieces between whose ends an input is cut.
	grid = 16
)

// Minimize implements fuzz.Fuzzer. libFuzzer's own -minimize_crash starts a process
// for every byte or two that it drops, and may end at another bug. But libFuzzer
// runs a folder shortest input first, so one process finds the best of many cuts.
func (f *Fuzzer) Minimize(ctx context.Context, input []byte, failure fuzz.Failure) ([]byte, error) {
	otherBugs := map[string]bool{}
	for deadline := time.Now().Add(minimizeTime); time.Now().Before(deadline); {
		candidates := slices.DeleteFunc(cuts(input), func(cut string) bool { return otherBugs[cut] })
		if len(candidates) == 0 {
			break
		}
		run, err := f.firstToFail(ctx, candidates)
		switch {
		case err != nil:
			return nil, err
		case !run.saved || !slices.Contains(candidates, string(run.Input)):
			return input, nil
		case f.failure(run).Like(failure):
			input = run.Input
		default:
			otherBugs[string(run.Input)] = true
		}
	}
	return input, nil
}

func (f *Fuzzer) firstToFail(ctx context.Context, candidates []string) (attempt, error) {
	folder, err := os.MkdirTemp(f.Job.Suite.Workspace.Scratch, "candidates")
	if err != nil {
		return attempt{}, err
	}
	defer os.RemoveAll(folder)
	for i, candidate := range candidates {
		if err := os.WriteFile(filepath.Join(folder, strconv.Itoa(i)), []byte(candidate), 0o600); err != nil {
			return attempt{}, err
		}
	}
	return f.run(ctx, f.Replaying, 0, []string{"-runs=0", "-prefer_small=1"}, folder)
}

// cuts returns shorter inputs: each stretch between two points of
// a grid, the input without that stretch, and a short input without each byte.
func cuts(input []byte) []string {
	text, size := string(input), len(input)
	pieces := min(size, grid)
	for pieces > 2 && pieces*pieces*size > candidateBytes {
		pieces /= 2
	}
	var all []string
	for from := range pieces {
		for to := from + 1; to <= pieces; to++ {
			start, end := from*size/pieces, to*size/pieces
			all = append(all, text[start:end], text[:start]+text[end:])
		}
	}
	for i := 0; i < size && size <= grid*grid; i++ {
		all = append(all, text[:i]+text[i+1:])
	}
	// libFuzzer always tries the empty input, so that one would have been the finding.
	all = slices.DeleteFunc(all, func(cut string) bool { return cut == "" || len(cut) == size })
	slices.Sort(all)
	return slices.Compact(all)
}
