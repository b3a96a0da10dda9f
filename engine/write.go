package engine

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cupel/cupel/engine/atomicfile"
)

// writeFiles replaces files only once all are on disk, so that a full disk leaves no mix
// of two runs. result.json comes last: who sees it change finds the others in place.
func writeFiles(dir string, files map[string][]byte) error {
	if dir == "" {
		return nil
	}
	partials := map[string]string{}
	defer func() {
		for _, partial := range partials {
			os.Remove(partial)
		}
	}()
	var names []string
	for name, content := range files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%q is not a path inside the output folder", name)
		}
		var err error
		if partials[name], err = atomicfile.Stage(filepath.Join(dir, name), content, 0o644); err != nil {
			return fmt.Errorf("can't write %s: %w", name, err)
		}
		if name != ResultFile {
			names = append(names, name)
		}
	}
	if files[ResultFile] != nil {
		names = append(names, ResultFile)
	}
	for _, name := range names {
		if err := os.Rename(partials[name], filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// removeLeftovers removes what a killed run was writing. Newer files may be a live run's.
func removeLeftovers(dir string) {
	partials, _ := fs.Glob(os.DirFS(dir), atomicfile.Prefix+"*")
	for _, name := range partials {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && time.Since(info.ModTime()) > time.Minute {
			os.Remove(filepath.Join(dir, name))
		}
	}
}
