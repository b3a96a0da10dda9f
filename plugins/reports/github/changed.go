package github

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine/world"
)

// changedLines has the first and last line of each run of new lines, by file.
type changedLines map[string][][2]int

func (c changedLines) touches(file string, first, last int) bool {
	return slices.ContainsFunc(c[file], func(run [2]int) bool { return first <= run[1] && run[0] <= last })
}

var hunkHeader = regexp.MustCompile(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

// linesChangedSince compares the tracked files with their merge base with a ref.
func linesChangedSince(ctx context.Context, root, ref string) (changedLines, error) {
	commit, err := world.Resolve(ctx, root, ref)
	if err != nil {
		return nil, err
	}
	base, err := world.Git(ctx, root, "merge-base", commit, "HEAD")
	if err != nil {
		return nil, fmt.Errorf("this clone has no merge base with %s: check out with fetch-depth: 0", ref)
	}
	// Unlike `git diff`, this never refreshes the index, and ignores the user's settings.
	patch, err := world.Git(ctx, root, "diff-index", "--unified=0", "--find-renames", "--relative", base, "--")
	if err != nil {
		return nil, err
	}

	changed, file, inHeader := changedLines{}, "", false
	for line := range strings.SplitSeq(patch, "\n") {
		if hunk := hunkHeader.FindStringSubmatch(line); hunk != nil {
			first, _ := strconv.Atoi(hunk[1])
			if count, _ := strconv.Atoi(cmp.Or(hunk[2], "1")); count > 0 {
				changed[file] = append(changed[file], [2]int{first, first + count - 1})
			}
			inHeader = false
		} else if name, isName := strings.CutPrefix(line, "+++ "); isName && inHeader {
			name = strings.TrimSuffix(name, "\t")
			if unquoted, err := strconv.Unquote(name); err == nil {
				name = unquoted
			}
			file = strings.TrimPrefix(name, "b/")
		}
		inHeader = inHeader || strings.HasPrefix(line, "diff --git ")
	}
	return changed, nil
}
