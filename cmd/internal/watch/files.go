package watch

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/cupel/cupel/engine/world"
)

const (
	// settle lets an editor finish a save of several steps.
	settle = 30 * time.Millisecond
	// pollEvery is the pace where the system tells of no changes.
	pollEvery = 500 * time.Millisecond
)

// scratch matches what editors keep beside a file, and logs.
var scratch = regexp.MustCompile(`^(4913|\.#.*|#.*#|.*~|\..*\.sw[a-p]x?|.*\.(tmp|log|bck)|.*___jb_\w+___|\.DS_Store)$`)

func isScratch(file string) bool { return scratch.MatchString(path.Base(file)) }

// Files turns writes in a project's folders into requests.
type Files struct {
	root string
	// watcher is nil if the system has none to give.
	watcher *fsnotify.Watcher
	// polls is set once some folder can't be watched, and grew once a new one is.
	polls, grew atomic.Bool
}

// NewFiles watches nothing until Follow.
func NewFiles(root string) *Files {
	f := &Files{root: root}
	var err error
	f.watcher, err = fsnotify.NewWatcher()
	f.polls.Store(err != nil)
	return f
}

// Follow watches a snapshot's folders. Of installed dependencies it takes only the outermost.
func (f *Files) Follow(snapshot *world.Snapshot) {
	if f.polls.Load() {
		return
	}
	folders := []string{f.root}
	for _, entry := range snapshot.Entries {
		if entry.Mode.IsDir() {
			if parent, _ := snapshot.Entry(path.Dir(entry.Path)); !parent.Installed {
				folders = append(folders, filepath.Join(f.root, entry.Path))
			}
		}
	}
	watched := slices.Sorted(slices.Values(f.watcher.WatchList()))
	for _, folder := range folders {
		if _, found := slices.BinarySearch(watched, folder); found {
			continue
		}
		if err := f.watcher.Add(folder); err == nil {
			// A file may have come between the snapshot and now.
			f.grew.Store(true)
		} else if !os.IsNotExist(err) && !os.IsPermission(err) {
			f.polls.Store(true)
		}
	}
}

// Send sends a request whenever something may have changed, until the context ends.
func (f *Files) Send(ctx context.Context, requests chan<- Request) {
	var events chan fsnotify.Event
	var failures chan error
	if f.watcher != nil {
		defer f.watcher.Close()
		events, failures = f.watcher.Events, f.watcher.Errors
	}
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	var settled <-chan time.Time
	// out is nil unless a request is due.
	var out chan<- Request
	for {
		news := false
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			news = !isScratch(filepath.ToSlash(event.Name))
		case <-failures:
			// Events were lost.
			news = true
		case <-poll.C:
			news = f.grew.Swap(false) || f.polls.Load()
		case <-settled:
			settled, out = nil, requests
		case out <- Request{}:
			out = nil
		}
		if news && settled == nil {
			settled = time.After(settle)
		}
	}
}
