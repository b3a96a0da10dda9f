package engine

import (
	"io/fs"
	"slices"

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

// Evidence returns the files that a runner's detection looked at in a folder, the deciding one last.
func (s *Session) Evidence(test Test) []string {
	project, runner := &noting{Fs: s.Project}, s.Plugins.Runner(test.Runner)
	if runner.Detect != nil && runner.Detect(project, test.Dir) {
		return project.files
	}
	for _, language := range s.Plugins.Languages {
		if project.files = nil; language.TestCommand != nil && slices.Equal(language.TestCommand(project, test.Dir), test.Command) {
			return project.files
		}
	}
	return nil
}

// noting keeps the names of the files that were found in it.
type noting struct {
	afero.Fs
	files []string
}

func (n *noting) Stat(name string) (fs.FileInfo, error) {
	info, err := n.Fs.Stat(name)
	if err == nil && !info.IsDir() && info.Size() > 0 {
		n.files = append(slices.DeleteFunc(n.files, func(file string) bool { return file == name }), name)
	}
	return info, err
}

func (n *noting) Open(name string) (afero.File, error) {
	_, _ = n.Stat(name) // Open gives the error.
	return n.Fs.Open(name)
}
