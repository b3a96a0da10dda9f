package nodejs

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
)

// Link ends a rewritten file with a footer, and keeps type checkers from it.
func Link(name string, text []byte, footer string) []byte {
	if strings.Contains(path.Ext(name), "ts") {
		text = withoutTypeCheck(text)
	}
	return withFooter(name, text, []byte(footer))
}

// CopyHelpers writes the shared helpers, and those of a further folder "helpers", where compilers and loaders leave them alone.
func CopyHelpers(suite engine.Suite, name string, more fs.FS) (folder string, err error) {
	folder = filepath.Join(suite.Workspace.Scratch, "node_modules", name)
	for _, source := range []fs.FS{sharedHelpers, more} {
		if err := os.CopyFS(folder, lo.Must(fs.Sub(source, "helpers"))); err != nil {
			return "", err
		}
	}
	return folder, nil
}

// Program returns the path of one that the suite's packages have installed, or "".
func Program(suite engine.Suite, name string) string {
	for _, modules := range moduleFolders(suite) {
		if _, err := os.Stat(filepath.Join(modules, ".bin", name)); err == nil {
			return filepath.Join(modules, ".bin", name)
		}
	}
	return ""
}
