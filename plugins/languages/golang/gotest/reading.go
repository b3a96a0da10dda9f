package gotest

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/worker/opened"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// testLog is where a test binary lists the files that its tests open, as it does for go test's cache.
func (w *warmWorker) testLog() string { return filepath.Join(w.folder, "testlog") }

// watchReading starts to note the project's files that a group opens. The system
// also sees start-up and child processes, but can't tell a build from a reader.
func (w *warmWorker) watchReading(g *group) (stop func() []string) {
	var boards []string
	for _, module := range w.plan.Modules {
		boards = append(boards, path.Join(module, gotool.Switchboard, "switchboard.go"))
	}
	_ = os.Remove(w.testLog())
	counted := opened.Watch(w.Workspace.Dir, slices.Concat(w.shared.mutated, boards))
	return func() []string {
		counts := counted()
		if slices.ContainsFunc(boards, func(board string) bool { return counts[board] > 0 }) {
			clear(counts)
		}
		read := slices.AppendSeq(w.loggedOpens(g), maps.Keys(counts))
		slices.Sort(read)
		return slices.Compact(read)
	}
}

func (w *warmWorker) loggedOpens(g *group) (files []string) {
	log, _ := os.ReadFile(w.testLog())
	folder := w.Path(g.Folder)
	for line := range strings.Lines(string(log)) {
		action, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if !filepath.IsAbs(name) {
			name = filepath.Join(folder, name)
		}
		file, inside := w.Workspace.Relative(name)
		switch {
		case action == "chdir":
			folder = name
		case action == "open" && inside:
			files = append(files, file)
		}
	}
	return files
}
