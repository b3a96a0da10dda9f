package ci

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/samber/lo"
)

// section matches GitLab's "[Name][2] @default-owner".
var section = regexp.MustCompile(`^\^?\[[^\]]+\](\[\d+\])?(\s|$)`)

// ownersOf returns whom the repository's CODEOWNERS names for the code in a folder.
func ownersOf(top, folder string) []string {
	for _, place := range []string{".github", ".", "docs", ".gitlab"} {
		if text, err := os.ReadFile(filepath.Join(top, place, "CODEOWNERS")); err == nil {
			// No real file is asked about, since one such as the policy may have owners of its own.
			if owners := ownersIn(string(text), path.Join(folder, "\x00")); len(owners) > 0 {
				return owners
			}
			return ownersIn(string(text), path.Join(folder, "src/\x00"))
		}
	}
	return nil
}

// ownersIn takes the last rule that matches, of each section.
func ownersIn(text, file string) []string {
	var all, found, defaults []string
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(" "+strings.ReplaceAll(line, `\ `, "\x01"), " #")
		line = strings.TrimSpace(line)
		if header := section.FindString(line); header != "" {
			all, found, defaults = append(all, found...), nil, strings.Fields(line[len(header):])
		} else if words := strings.Fields(line); len(words) > 0 && covers(strings.ReplaceAll(words[0], "\x01", " "), file) {
			found = lo.Ternary(len(words) > 1, words[1:], defaults)
		}
	}
	if all = append(all, found...); len(all) == 0 {
		return nil
	}
	return lo.Uniq(all)
}

// covers matches as .gitignore does.
func covers(pattern, file string) bool {
	pattern = strings.TrimSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") && pattern != "" {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(pattern, "/")
	return doublestar.MatchUnvalidated(pattern, file) || !strings.HasSuffix(pattern, "/*") && doublestar.MatchUnvalidated(path.Join(pattern, "**/*"), file)
}
