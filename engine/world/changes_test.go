package world

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func shell(t *testing.T, dir, script string) {
	command := exec.Command("sh", "-c", script)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatal(string(output))
	}
}

const gitCommit = "git add -A && git -c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit --allow-empty -qm t"

func TestARefOfAProjectInASubfolder(t *testing.T) {
	root, store := project(t, map[string]string{"a": "1\n2\n3\n", "moved": "m\n", "../beside": ""})
	write(t, filepath.Dir(root), map[string]string{".gitignore": "cache"})
	shell(t, filepath.Dir(root), "git init -q && "+gitCommit)
	must(t, os.Remove(filepath.Join(root, "moved")))
	write(t, root, map[string]string{"a": "0\r\n1\r\n2\r\nthree\r\n", "new": "x\ny", "dir/renamed": "m\n"})
	repository := read(t, filepath.Join(root, "../.git"))

	snapshot, err := store.CaptureRef(t.Context(), "HEAD")
	must(t, err)
	equal(t, map[string]string{"a": "1\n2\n3\n", "moved": "m\n"}, read(t, checkout(t, store, snapshot).Dir))
	changes, err := capture(t, store).SinceRef(t.Context(), "HEAD")
	must(t, err)
	equal(t, [][2]int{{1, 1}, {4, 4}}, changes.Lines("a"))
	equal(t, [][2]int{{1, 2}}, changes.Lines("new"))
	equal(t, nil, changes.Lines("dir/renamed"))
	equal(t, repository, read(t, filepath.Join(root, "../.git")))

	if _, err := capture(t, store).SinceRef(t.Context(), "origin/main"); err == nil || !strings.Contains(err.Error(), "git fetch origin") {
		t.Fatal(err)
	}
}

func TestAMovedFileHasOnlyItsEditsAsNewLines(t *testing.T) {
	root, store := project(t, map[string]string{"0other": "o\n", "old/a": "1\n2\n3\n4\n", "kept": "k\n", "deps/lib": "l\n", "old/link": "->a", "end": "e", "cut": "1\n2\n"})
	before := capture(t, store)
	must(t, errors.Join(os.RemoveAll(filepath.Join(root, "old")), os.RemoveAll(filepath.Join(root, "deps")), os.Remove(filepath.Join(root, "0other"))))
	write(t, root, map[string]string{"new/a": "1\ntwo\nthree\n4\n", "copy": "k\n", "lib": "l\n", "link": "x\n", "end": "e\n", "cut": "2\n"})
	changes := capture(t, store).Since(before)
	for file, want := range map[string][][2]int{"new/a": {{2, 3}}, "copy": {{1, 1}}, "lib": {{1, 1}}, "link": {{1, 1}}, "end": nil, "cut": nil, "kept": nil} {
		equal(t, want, changes.Lines(file))
	}
	for lines, want := range map[[2]int]bool{{1, 1}: false, {1, 2}: true, {3, 4}: true, {4, 4}: false} {
		equal(t, want, changes.Touches("new/a", lines[0], lines[1]))
	}
}

func TestAMissingMergeBaseSaysHowToGetIt(t *testing.T) {
	root, _ := project(t, nil)
	shell(t, root, "git init -q -b main && "+gitCommit+" && git branch side && echo 1 >a && "+gitCommit+" && git checkout -q side && echo 2 >a && "+gitCommit+
		" && git checkout -q --orphan lone && echo 3 >a && "+gitCommit+` && git clone -q --depth 1 --no-single-branch "file://$PWD" ../shallow`)
	for dir, want := range map[string]string{root: "no commit in common", filepath.Join(root, "../shallow"): "git fetch --unshallow"} {
		ref := "main"
		if dir != root {
			ref = "origin/main"
		}
		if _, err := MergeBase(t.Context(), dir, ref, "HEAD"); err == nil || !strings.Contains(err.Error(), want) {
			t.Error(err)
		}
	}
}
