package world

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
)

// A mirror makes a workspace's folder equal to its entries, and touches
// only what differs.
type mirror struct {
	*Workspace
	// trusted reports whether a file with the right size and time has the right content.
	trusted func(Entry, fs.FileInfo) bool
	// shallow leaves installed dependencies as they are, and keepCaches the caches.
	shallow, keepCaches bool

	changed, installedChanged bool
	// volatile is what tools added among the dependencies. It stays while they do.
	volatile []string
	// visited and visitedInstalled are the folders that were looked at.
	visited, visitedInstalled []string
}

func arrange(entries []Entry) map[string]map[string]Entry {
	children := map[string]map[string]Entry{}
	for _, entry := range entries {
		dir, name := path.Split(entry.Path)
		if children[dir] == nil {
			children[dir] = map[string]Entry{}
		}
		children[dir][name] = entry
	}
	return children
}

func (m *mirror) run(ctx context.Context) error {
	if err := os.MkdirAll(m.Dir, 0o755); err != nil {
		return err
	}
	if err := m.folder(ctx, "", false); err != nil || !m.installedChanged {
		return err
	}
	for _, name := range m.volatile {
		if err := removeAll(filepath.Join(m.Dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// folder mirrors the folder dir, which is empty or ends in a slash.
func (m *mirror) folder(ctx context.Context, dir string, installed bool) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if installed {
		m.visitedInstalled = append(m.visitedInstalled, filepath.Join(m.Dir, dir))
	} else {
		m.visited = append(m.visited, filepath.Join(m.Dir, dir))
	}
	present, err := list(filepath.Join(m.Dir, dir))
	if err != nil {
		return err
	}
	wanted, current := m.children[dir], make(map[string]bool, len(present))
	for _, info := range present {
		entry, isWanted := wanted[info.Name()]
		name := dir + info.Name()
		switch {
		case isWanted && (m.keepCaches && entry.Volatile || m.matches(entry, info)):
			current[info.Name()] = true
		case !isWanted && m.keepCaches && m.store.layouts.caches.match(name):
		case !isWanted && m.keepCaches && !installed && info.IsDir() && m.store.layouts.isBuilt(m.Dir, name):
		case !isWanted && installed && m.store.layouts.volatile.match(name):
			m.volatile = append(m.volatile, name)
		default:
			m.changed = true
			if err := removeAll(filepath.Join(m.Dir, name)); err != nil {
				return err
			}
		}
	}
	for name, entry := range wanted {
		if !current[name] {
			m.changed = true
			m.installedChanged = m.installedChanged || entry.Installed && !entry.Relocated
			if err := m.place(entry); err != nil {
				return err
			}
			if m.keepCaches && entry.Mode.IsRegular() {
				if err := m.redate(entry.Path); err != nil {
					return err
				}
			}
		}
		if entry.Mode.IsDir() && (!entry.Installed || !m.shallow || !current[name]) {
			if err := m.folder(ctx, entry.Path+"/", entry.Installed); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *mirror) matches(entry Entry, info fs.FileInfo) bool {
	name := func() string { return filepath.Join(m.Dir, entry.Path) }
	switch {
	case entry.Mode.Type() != info.Mode().Type():
		return false
	case entry.Mode.IsDir():
		return info.Mode().Perm() == entry.Mode.Perm() || os.Chmod(name(), entry.Mode.Perm()) == nil
	case entry.Link != "":
		target, err := os.Readlink(name())
		return err == nil && target == entry.Link
	}
	// Another path has made a relocated file longer or shorter.
	if entry.Relocated && m.keepCaches {
		entry.Size = info.Size()
	}
	return m.expected(entry).describes(info) && m.trusted(entry, info)
}

func (m *mirror) place(entry Entry) error {
	name := filepath.Join(m.Dir, entry.Path)
	switch {
	case entry.Mode.IsDir():
		return errors.Join(os.Mkdir(name, 0o700), os.Chmod(name, entry.Mode.Perm()))
	case entry.Link != "":
		return os.Symlink(entry.Link, name)
	}
	object, err := m.store.object(entry)
	if err != nil {
		return err
	}
	if entry.Installed && !entry.Relocated && !m.private && !m.store.sharing.isWritten(entry.Path) && os.Link(object, name) == nil {
		return nil
	}
	from, err := os.Open(object)
	if err != nil {
		return err
	}
	defer from.Close()
	var content io.Reader = from
	if entry.Relocated {
		if content, err = m.relocate(from); err != nil {
			return err
		}
	}
	to, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, content)
	return errors.Join(err, finish(to, entry))
}

// relocate puts the workspace's path for the project's in a text file.
func (m *mirror) relocate(file io.Reader) (io.Reader, error) {
	content, err := io.ReadAll(file)
	if bytes.IndexByte(content, 0) < 0 {
		// A neighbour whose name only starts with the project's is not the project.
		origin := regexp.MustCompile(regexp.QuoteMeta(m.Origin) + `($|[^\pL\pN_.-])`)
		content = origin.ReplaceAllFunc(content, func(match []byte) []byte {
			return append([]byte(m.Dir), match[len(m.Origin):]...)
		})
	}
	return bytes.NewReader(content), err
}
