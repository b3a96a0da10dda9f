package cargo

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/cupel/cupel/engine/world"
)

// An output is a workspace's target folder, from which others may take the compiled dependencies.
type output struct {
	// mutex is held while cargo runs, or another workspace copies.
	mutex  sync.Mutex
	dir    string
	key    string
	closed bool
}

// donors has, for each project, an open workspace's output in which a build has succeeded.
var donors sync.Map

func (o *output) Reset() (bool, error) { return EmptyTemp(o.dir) }

func (o *output) Close() error {
	donors.CompareAndDelete(o.key, o)
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.closed = true
	return nil
}

// EmptyTemp empties the folder that cargo gives tests for their files, and reports whether it had any.
func EmptyTemp(target string) (had bool, err error) {
	left, _ := os.ReadDir(filepath.Join(target, "tmp")) // It need not exist.
	for _, entry := range left {
		err = errors.Join(err, os.RemoveAll(filepath.Join(target, "tmp", entry.Name())))
	}
	return len(left) > 0, err
}

// inOutput runs cargo with the target folder ready. work reports whether all tests are built.
func (p *Project) inOutput(work func() (built bool, err error)) error {
	key := fmt.Sprint(p.Workspace.Origin, filepath.Base(p.Output), p.Mutating)
	own := p.Workspace.Annex(p.Output, func() world.Annex { return &output{dir: p.Output, key: key} }).(*output)
	if _, err := os.Stat(p.Output); err != nil {
		if donor, found := donors.Load(key); found {
			// Without a copy, the dependencies are compiled again.
			_ = donor.(*output).copyTo(p.Output)
		}
	}
	own.mutex.Lock()
	defer own.mutex.Unlock()
	if err := errors.Join(os.MkdirAll(p.Output, 0o755), Link(p.Root, p.Output)); err != nil {
		return err
	}
	restore, err := p.redate()
	if err != nil {
		return errors.Join(err, restore())
	}
	built, err := work()
	if built {
		donors.LoadOrStore(own.key, own)
	}
	return errors.Join(err, restore())
}

// Link gives a target folder its usual name too, by which some tests start their program.
func Link(root, target string) error {
	usual := filepath.Join(root, "target")
	if _, err := os.Readlink(usual); err == nil {
		if err := os.Remove(usual); err != nil {
			return err
		}
	}
	// The project may have something else of that name, and the system may have no links.
	_ = os.Symlink(target, usual)
	return nil
}

func (o *output) copyTo(target string) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	partial := target + ".partial"
	if err := os.RemoveAll(partial); err != nil || o.closed {
		return err
	}
	err := filepath.WalkDir(o.dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		copied := filepath.Join(partial, name[len(o.dir):])
		switch isTest := filepath.Base(filepath.Dir(name)) == "deps" && filepath.Ext(name) == ""; {
		case entry.IsDir() && entry.Name() == "incremental":
			return filepath.SkipDir
		case entry.IsDir():
			return os.MkdirAll(copied, 0o755)
		case entry.Type() == fs.ModeSymlink:
			link, err := os.Readlink(name)
			return errors.Join(err, os.Symlink(link, copied))
		case isTest || entry.Name() == ledgerName:
			return nil
		}
		return copyFile(name, copied)
	})
	if err != nil {
		return errors.Join(err, os.RemoveAll(partial))
	}
	return os.Rename(partial, target)
}

// copyFile keeps the mode and the time.
func copyFile(name, copied string) error {
	from, err := os.Open(name)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	to, err := os.OpenFile(copied, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close(), os.Chtimes(copied, info.ModTime(), info.ModTime()))
}
