package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// A snippet is a fenced block of a page, with the paragraph that leads to it.
type snippet struct{ lead, language, text string }

var fenced = regexp.MustCompile("(?ms)^(?:([^\n`][^\n]*|`[^`][^\n]*)\n\n)?```(\\w+)\n(.*?)^```$")

func snippets(page string) (found []snippet, err error) {
	text, err := os.ReadFile(filepath.Join(repository, page))
	for _, match := range fenced.FindAllStringSubmatch(string(text), -1) {
		found = append(found, snippet{match[1], match[2], match[3]})
	}
	return found, err
}

// scriptSnippet is `snippet PAGE LANGUAGE FILE`. It saves the page's first block in that language.
func scriptSnippet(ts *testscript.TestScript, _ bool, args []string) {
	all, err := snippets(args[0])
	ts.Check(err)
	first := slices.IndexFunc(all, func(block snippet) bool { return block.language == args[1] })
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(all[first].text), 0o644))
}

var (
	instruction = regexp.MustCompile("(Save this as|Add this to|Replace the line `(.+)` in) `(\\S+)`( with)?:$")
	duration    = regexp.MustCompile(`\b[\d.]+ ?m?s\b`)
)

// TestSessionsOfTheManual does what a page tells its reader, in one shell. Every line of output
// that the page shows must come, in that order, though times may differ and "…" stands for more.
func TestSessionsOfTheManual(t *testing.T) {
	if share != "all" {
		t.Skip("it is among the quick tests")
	}
	t.Parallel()
	for _, page := range []string{"README.md", "docs/tutorial.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			all, err := snippets(page)
			must(t, err)
			script, shown := session(all)
			clone := filepath.Join(t.TempDir(), "cupel")
			must(t, os.CopyFS(filepath.Join(clone, "examples", "go"), os.DirFS(filepath.Join(repository, "examples", "go"))))
			shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
			shell.Dir, shell.Env = clone, slices.Concat(os.Environ(), gitIdentity, []string{"CUPEL_CACHE_DIR=" + t.TempDir()})
			output, err := shell.CombinedOutput()
			if err != nil || len(shown) == 0 {
				t.Fatalf("%v, with %d lines to expect\n%s", err, len(shown), output)
			}
			rest, found := duration.ReplaceAllString(string(output), "1s"), false
			for _, line := range shown {
				for piece := range strings.SplitSeq(duration.ReplaceAllString(line, "1s"), "…") {
					if _, rest, found = strings.Cut(rest, piece); !found {
						t.Fatalf("the page shows %q, but the output is:\n%s", line, output)
					}
				}
			}
		})
	}
}

// session turns a page's commands and edits into a script, and returns the output that it shows.
func session(all []snippet) (script string, shown []string) {
	for _, block := range all {
		switch edit := instruction.FindStringSubmatch(block.lead); {
		case block.language == "console":
			for line := range strings.Lines(block.text) {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					script += command
				} else {
					shown = append(shown, strings.TrimSpace(line))
				}
			}
		case edit == nil:
		case edit[2] != "":
			script += fmt.Sprintf("cat >../new <<'END'\n%sEND\nsed -i -e '/^%s$/{r ../new' -e 'd}' %s\n", block.text, edit[2], edit[3])
		default:
			script += fmt.Sprintf("cat >>%s <<'END'\n%sEND\n", edit[3], block.text)
		}
	}
	return script, shown
}

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func TestLinksOfTheManual(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(filepath.Join(repository, "examples", "*", "README.md"))
	must(t, filepath.WalkDir(filepath.Join(repository, "docs"), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".md") {
			pages = append(pages, path)
		}
		return err
	}))
	for _, page := range append(pages, filepath.Join(repository, "README.md")) {
		text, err := os.ReadFile(page)
		must(t, err)
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil || match[2] != "" && !slices.Contains(anchors(t, target), match[2]) {
				t.Errorf("%s: the link %s leads nowhere", page, match[0][1:])
			}
		}
	}
}

func anchors(t *testing.T, page string) (names []string) {
	text, err := os.ReadFile(page)
	must(t, err)
	for _, match := range heading.FindAllStringSubmatch(string(text), -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}
