package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// caseFolders returns the folders that have one kind of end-to-end case, by their owner: each
// ecosystem, and those of testdata for what belongs to none. So `-run Cases/python` picks Python's.
func caseFolders(t *testing.T, kind string) map[string]string {
	t.Helper()
	folders := map[string]string{}
	for pattern, owner := range map[string]func(folder string) string{
		"../../plugins/languages/*/testdata/cases/" + kind: func(folder string) string { return filepath.Base(filepath.Join(folder, "../../..")) },
		"testdata/" + kind:        func(string) string { return "command" },
		"testdata/" + kind + "/*": filepath.Base,
	} {
		files, err := filepath.Glob(pattern + "/*.txtar")
		must(t, err)
		for _, file := range files {
			folders[owner(filepath.Dir(file))] = filepath.Dir(file)
		}
	}
	if len(folders) == 0 {
		t.Fatalf("there are no %s cases", kind)
	}
	return folders
}

var (
	quick = regexp.MustCompile(`(?m)^(# )?quick: yes$`)
	raced = regexp.MustCompile(`(?m)^(# )?race: yes$`)
	// share is which cases run: all, those that say `race: yes`, or those that say neither that nor `quick: yes`.
	share = cmp.Or(os.Getenv("CUPEL_TEST_CASES"), "all")
)

// casesIn returns a folder's cases, within the share. With -short, they must also say `quick: yes`.
func casesIn(t *testing.T, folder string) []string {
	files, err := filepath.Glob(folder + "/*.txtar")
	must(t, err)
	return slices.DeleteFunc(files, func(file string) bool {
		text, err := os.ReadFile(file)
		must(t, err)
		picked, known := map[string]bool{"all": true, "race": raced.Match(text), "unmarked": !raced.Match(text) && !quick.Match(text)}[share]
		if !known {
			t.Fatalf("CUPEL_TEST_CASES=%s: choose all, race or unmarked", share)
		}
		return !picked || testing.Short() && !quick.Match(text)
	})
}

// slow skips a test under -short, and where only the cases for the race detector run.
func slow(t *testing.T) {
	if testing.Short() || share == "race" {
		t.Skip("it runs cupel many times")
	}
}

// eachCase runs a subtest, OWNER/NAME, for each case of a kind.
func eachCase(t *testing.T, kind string, check func(t *testing.T, file string)) {
	t.Parallel()
	for owner, folder := range caseFolders(t, kind) {
		for _, file := range casesIn(t, folder) {
			t.Run(owner+"/"+strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
				t.Parallel()
				check(t, file)
			})
		}
	}
}
