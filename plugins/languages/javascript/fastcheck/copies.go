package fastcheck

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/cupel/cupel/engine/world"
)

// findCopies returns the folders of fast-check below a folder of the workspace. It
// looks on disk, since a world's setup may have installed them.
func findCopies(workspace *world.Workspace, dir string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(workspace.Dir, dir))
	if err != nil {
		return nil, err
	}
	var copies []string
	for _, entry := range entries {
		name, isFolder := path.Join(dir, entry.Name()), entry.IsDir()
		isPackage := path.Base(dir) == "node_modules" && (entry.Name() == "fast-check" || entry.Name() == "@fast-check")
		if entry.Type() == fs.ModeSymlink && (isPackage || entry.Name() == "node_modules") {
			if isFolder, err = bringInside(workspace, name, isPackage); err != nil {
				return nil, err
			}
		}
		if isFolder && isPackage && entry.Name() == "fast-check" {
			copies = append(copies, name)
		} else if isFolder {
			below, err := findCopies(workspace, name)
			if err != nil {
				return nil, err
			}
			copies = append(copies, below...)
		}
	}
	return copies, nil
}

// bringInside puts a folder in place of a link that leaves the workspace, where
// nothing may be written: a copy of a package, or else a folder of links.
func bringInside(workspace *world.Workspace, name string, isPackage bool) (bool, error) {
	link := filepath.Join(workspace.Dir, name)
	target, err := filepath.EvalSymlinks(link)
	if _, inside := workspace.Relative(target); inside || err != nil {
		return false, nil
	}
	entries, err := os.ReadDir(target)
	if err := errors.Join(err, os.Remove(link), os.Mkdir(link, 0o755)); err != nil {
		return false, err
	}
	if isPackage {
		if err := os.CopyFS(link, os.DirFS(target)); err != nil {
			return false, err
		}
		// fast-check's own dependencies lie beside the original, unless it brought them.
		if path.Base(name) == "fast-check" {
			_ = os.Symlink(filepath.Dir(target), filepath.Join(link, "node_modules"))
		}
		return true, nil
	}
	for _, entry := range entries {
		err = errors.Join(err, os.Symlink(filepath.Join(target, entry.Name()), filepath.Join(link, entry.Name())))
	}
	return true, err
}
