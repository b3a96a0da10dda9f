package world

import (
	"maps"
	"path/filepath"
	"sync"
	"time"
)

// drainEvery keeps the system's queue of events from filling during a long build.
const drainEvery = 50 * time.Millisecond

// An OpenLog notes which of the project's files any process opens in some workspaces.
// The zero value is ready for use, and is safe for concurrent use.
type OpenLog struct {
	mutex   sync.Mutex
	watcher watcher
	// folders has the project path of each folder that is watched.
	folders map[string]string
	// counts has the number of times that each file was seen opened.
	counts map[string]int
	lost   bool
	stop   chan struct{}
}

// Watch adds a workspace, from this moment.
func (l *OpenLog) Watch(w *Workspace) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.folders == nil {
		l.watcher, l.folders, l.counts, l.stop = watcher{opens: true}, map[string]string{}, map[string]int{}, make(chan struct{})
		go l.keepDraining(l.stop)
	}
	folders := []string{w.Dir}
	l.folders[w.Dir] = "."
	for _, entry := range w.Snapshot.Entries {
		if entry.Mode.IsDir() && !entry.Installed {
			folder := filepath.Join(w.Dir, entry.Path)
			folders, l.folders[folder] = append(folders, folder), entry.Path
		}
	}
	l.watcher.watch(folders)
	l.lost = l.lost || !l.watcher.working()
}

func (l *OpenLog) keepDraining(stop <-chan struct{}) {
	ticks := time.NewTicker(drainEvery)
	defer ticks.Stop()
	for {
		select {
		case <-stop:
			return
		case <-ticks.C:
			l.mutex.Lock()
			l.drain()
			l.mutex.Unlock()
		}
	}
}

func (l *OpenLog) drain() {
	whole := l.watcher.drain(func(folder, file string, _ bool) {
		l.counts[filepath.ToSlash(filepath.Join(l.folders[folder], file))]++
	})
	l.lost = l.lost || !whole
}

// Counts returns, for each path that was opened so far, a number that grows when it is
// opened again. It returns nil where the system can't tell, which is all but Linux.
func (l *OpenLog) Counts() map[string]int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.drain()
	if l.lost {
		return nil
	}
	return maps.Clone(l.counts)
}

// Close ends the watch. Counts still gives what was seen.
func (l *OpenLog) Close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.drain()
	l.watcher.close()
	if l.stop != nil {
		close(l.stop)
		l.stop, l.lost = nil, l.lost || l.counts == nil
	}
}
