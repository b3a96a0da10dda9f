package engine

import (
	"io/fs"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/afero"
)

// A Check is one line of `cupel doctor`.
type Check struct {
	Topic, Text string
	// Fix has the lines of policy that would mend a problem. It may be empty.
	Fix string
	// Problem marks what costs time or results, and Fatal what keeps the block from running.
	Problem, Fatal bool
}

// Evidence returns the files by which a suite is detected.
func (s *Session) Evidence(test Test) []string {
	project, runner := &noting{Fs: s.Project}, s.Plugins.Runner(test.Runner)
	if runner.Detect != nil && runner.Detect(project, test.Dir) {
		return project.deciding(func(without afero.Fs) bool { return runner.Detect(without, test.Dir) })
	}
	for _, language := range s.Plugins.Languages {
		if project.files = nil; language.TestCommand != nil && slices.Equal(language.TestCommand(project, test.Dir), test.Command) {
			return project.deciding(func(without afero.Fs) bool { return len(language.TestCommand(without, test.Dir)) > 0 })
		}
	}
	return nil
}

// deciding returns the files without which a detection fails, else the last that it looked at.
func (n *noting) deciding(detects func(afero.Fs) bool) []string {
	last := lo.Subset(n.files, -8, 8)
	if needed := lo.Reject(last, func(file string, _ int) bool { return detects(&noting{Fs: n.Fs, hidden: file}) }); len(needed) > 0 {
		return needed
	}
	return lo.Subset(last, -1, 1)
}

// noting keeps the names of the files that were found in it, and may hide one.
type noting struct {
	afero.Fs
	files  []string
	hidden string
}

func (n *noting) Stat(name string) (fs.FileInfo, error) {
	if name == n.hidden {
		return nil, fs.ErrNotExist
	}
	info, err := n.Fs.Stat(name)
	if err == nil && !info.IsDir() {
		n.files = append(slices.DeleteFunc(n.files, func(file string) bool { return file == name }), name)
	}
	return info, err
}

func (n *noting) Open(name string) (afero.File, error) {
	if _, err := n.Stat(name); err != nil {
		return nil, err
	}
	return n.Fs.Open(name)
}
