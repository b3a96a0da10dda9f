// Package atomicfile writes a file so that a reader sees all of it, or the one before.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Prefix starts the name of a file that is still being written, or that a killed run left.
const Prefix = ".partial-"

// Write replaces a file, and makes its folder if need be.
func Write(path string, content []byte, mode fs.FileMode) error {
	staged, err := Stage(path, content, mode)
	if err != nil {
		return err
	}
	defer os.Remove(staged)
	return os.Rename(staged, path)
}

// Stage is the first half of Write. It returns a file beside path, for the caller to rename or remove.
func Stage(path string, content []byte, mode fs.FileMode) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(filepath.Dir(path), Prefix)
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Chmod(mode), file.Close()); err != nil {
		os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}
