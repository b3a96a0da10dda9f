package build

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"
)

// Files are the contents of a build's folders, by their paths in the project.
type Files map[string]File

// A File is dated by its content, so that one look at a folder shows whether a test has written there.
type File struct {
	content []byte
	mode    fs.FileMode
	date    time.Time
	// located says that it has a placeholder for the workspace, as a filtered resource may.
	located bool
}

var placeholder = []byte("<cupel:workspace>")

// NewFile returns a file that is the same in every workspace.
func NewFile(content []byte) File {
	const year2001 = 978307200
	return File{content: content, mode: 0o644, date: time.Unix(year2001+int64(crc32.ChecksumIEEE(content)>>3), 0)}
}

func (f File) in(dir string) []byte {
	if f.located {
		return bytes.ReplaceAll(f.content, placeholder, []byte(dir))
	}
	return f.content
}

func (f File) is(info fs.FileInfo, dir string) bool {
	return info.ModTime().Equal(f.date) && info.Size() == int64(len(f.in(dir)))
}

// With returns the files with others laid over them.
func (f Files) With(others Files) Files {
	all := maps.Clone(f)
	maps.Copy(all, others)
	return all
}

func (p *Project) relative(file string) string {
	return filepath.ToSlash(strings.TrimPrefix(file, p.Workspace.Dir+string(filepath.Separator)))
}

func (p *Project) walk(visit func(name string, info fs.FileInfo) error) error {
	for _, folder := range p.Folders {
		err := filepath.Walk(folder, func(file string, info fs.FileInfo, err error) error {
			if err != nil {
				return err
			}
			return visit(p.relative(file), info)
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// capture reads the build's folders, but for the files that are as known.
func (p *Project) capture(known Files) (Files, error) {
	files := Files{}
	err := p.walk(func(name string, info fs.FileInfo) error {
		switch old, found := known[name]; {
		case info.IsDir():
			files[name] = File{mode: fs.ModeDir}
		case found && old.is(info, p.Workspace.Dir):
			files[name] = old
		case info.Mode().IsRegular():
			content, err := os.ReadFile(filepath.Join(p.Workspace.Dir, name))
			if err != nil {
				return err
			}
			file := NewFile(content)
			if file.mode = info.Mode().Perm(); bytes.Contains(content, []byte(p.Workspace.Dir)) && utf8.Valid(content) {
				file.content, file.located = bytes.ReplaceAll(content, []byte(p.Workspace.Dir), placeholder), true
			}
			files[name] = file
		}
		return nil
	})
	return files, err
}

// Install makes the build's folders hold these files and no others, and reports whether they had differed.
func (p *Project) Install(files Files) (changed bool, err error) {
	present := make(map[string]bool, len(files))
	err = p.walk(func(name string, info fs.FileInfo) error {
		file, wanted := files[name]
		if present[name] = wanted && info.IsDir() == file.mode.IsDir() && (info.IsDir() || file.is(info, p.Workspace.Dir)); present[name] {
			return nil
		}
		changed = true
		if err := os.RemoveAll(filepath.Join(p.Workspace.Dir, name)); err != nil || !info.IsDir() {
			return err
		}
		return filepath.SkipDir
	})
	for name, file := range files {
		if err == nil && !present[name] {
			changed, err = true, p.write(filepath.Join(p.Workspace.Dir, name), file)
		}
	}
	return changed, err
}

func (p *Project) write(name string, file File) error {
	if file.mode.IsDir() {
		return os.MkdirAll(name, 0o755)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, file.in(p.Workspace.Dir), file.mode), os.Chtimes(name, file.date, file.date))
}

// Add puts a class or a resource into a unit's folder, with the folders on its way.
func (p *Project) Add(files Files, unit *Unit, name string, content []byte) {
	file := filepath.Join(unit.Output(), name)
	files[p.relative(file)] = NewFile(content)
	for dir := filepath.Dir(file); isWithin(dir, unit.Output()); dir = filepath.Dir(dir) {
		files[p.relative(dir)] = File{mode: fs.ModeDir}
	}
}
