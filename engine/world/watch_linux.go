package world

import (
	"errors"

	"golang.org/x/sys/unix"
)

// A watcher tells that some folders are untouched at the cost of one system call,
// where a look at each file would cost more than most tests.
type watcher struct {
	queue int
	// open says that queue exists, and complete that it watches every folder.
	open, complete bool
}

const anyWrite = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE | unix.IN_CREATE | unix.IN_DELETE |
	unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW

// watch starts anew from this moment. Past the system's limits, nothing is ever quiet.
func (w *watcher) watch(folders []string) {
	if !w.open {
		queue, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
		if err != nil {
			return
		}
		w.queue, w.open = queue, true
	}
	for _, folder := range folders {
		if _, err := unix.InotifyAddWatch(w.queue, folder, anyWrite); err != nil {
			w.close()
			return
		}
	}
	for w.read() == nil {
		continue
	}
	w.complete = true
}

func (w *watcher) read() error {
	var events [4096]byte
	_, err := unix.Read(w.queue, events[:])
	return err
}

// quiet reports whether nothing was written since watch.
func (w *watcher) quiet() bool {
	w.complete = w.complete && errors.Is(w.read(), unix.EAGAIN)
	return w.complete
}

func (w *watcher) close() {
	if w.open {
		// The kernel takes milliseconds over it.
		go unix.Close(w.queue)
	}
	*w = watcher{}
}
