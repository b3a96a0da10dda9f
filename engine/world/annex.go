package world

import "errors"

// An Annex is something that belongs to a workspace beside its files, such as a sandbox or a server.
type Annex interface {
	// Reset comes with the workspace's, and reports whether tests had changed anything.
	Reset() (bool, error)
	// Close comes first when the workspace is closed.
	Close() error
}

// Annex returns the workspace's annex of a name, which is built at the first call.
func (w *Workspace) Annex(name string, build func() Annex) Annex {
	if w.annexes == nil {
		w.annexes = map[string]Annex{}
	}
	if w.annexes[name] == nil {
		w.annexes[name] = build()
	}
	return w.annexes[name]
}

func (w *Workspace) resetAnnexes() (changed bool, err error) {
	for _, annex := range w.annexes {
		wrote, resetErr := annex.Reset()
		changed, err = changed || wrote, errors.Join(err, resetErr)
	}
	return changed, err
}

func (w *Workspace) closeAnnexes() (err error) {
	for _, annex := range w.annexes {
		err = errors.Join(err, annex.Close())
	}
	clear(w.annexes)
	return err
}
