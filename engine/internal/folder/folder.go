// Package folder makes one folder equal to another.
package folder

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Empty removes all that is in a folder.
func Empty(dir string) error {
	children, err := os.ReadDir(dir)
	for _, child := range children {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, child.Name())))
	}
	return err
}

// Sync gives a folder the content of another, with modes, times and owners. It copies
// only the files whose size or time differs, and leaves out sockets and the like.
func Sync(from, to string) error {
	present, err := os.ReadDir(to)
	for _, child := range present {
		if original, missing := os.Lstat(filepath.Join(from, child.Name())); missing != nil || !same(original, child) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(to, child.Name())))
		}
	}
	wanted, listErr := os.ReadDir(from)
	if err = errors.Join(err, listErr); err != nil {
		return err
	}
	for _, child := range wanted {
		source, target := filepath.Join(from, child.Name()), filepath.Join(to, child.Name())
		if _, missing := os.Lstat(target); missing != nil {
			err = place(source, target)
		}
		if err == nil && child.IsDir() {
			err = Sync(source, target)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func same(original fs.FileInfo, present fs.DirEntry) bool {
	info, err := present.Info()
	return err == nil && info.Mode() == original.Mode() && (info.IsDir() || info.Size() == original.Size() && info.ModTime().Equal(original.ModTime()))
}

func place(source, target string) error {
	info, err := os.Lstat(source)
	if err != nil {
		return err
	}
	switch info.Mode().Type() {
	case fs.ModeSymlink:
		link, err := os.Readlink(source)
		return errors.Join(err, os.Symlink(link, target))
	case fs.ModeDir:
		err = os.Mkdir(target, 0o700)
	case 0:
		err = copyFile(source, target)
	default:
		return nil
	}
	return errors.Join(err, keepOwner(target, info), os.Chmod(target, info.Mode()), os.Chtimes(target, info.ModTime(), info.ModTime()))
}

func copyFile(source, target string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.Create(target)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
