package world

import (
	"bytes"
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// A watcher tells what happened in some folders at the cost of one system call,
// where a look at each file would cost more than most tests.
type watcher struct {
	queue int
	// folders names each watch. It is nil until there is a queue.
	folders map[int32]string
	// opens makes it report the files that are opened, instead of what is written.
	opens bool
	// untouched says that it has seen no event since watch.
	untouched bool
}

const (
	inPlaceWrite = unix.IN_MODIFY | unix.IN_ATTRIB
	anyWrite     = inPlaceWrite | unix.IN_CLOSE_WRITE | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
)

// watch adds folders, and forgets earlier writes. Past the system's limits, it stops working.
func (w *watcher) watch(folders []string) {
	if !w.working() {
		queue, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
		if err != nil {
			return
		}
		w.queue, w.folders = queue, map[int32]string{}
	}
	events := uint32(anyWrite)
	if w.opens {
		events = unix.IN_OPEN
	}
	for _, folder := range folders {
		id, err := unix.InotifyAddWatch(w.queue, folder, events|unix.IN_ONLYDIR|unix.IN_DONT_FOLLOW)
		if err != nil {
			w.close()
			return
		}
		w.folders[int32(id)] = folder
	}
	if !w.opens {
		w.drain(func(string, string, bool) {})
	}
	w.untouched = true
}

func (w *watcher) working() bool { return w.folders != nil }

// drain passes on the events since the last call, and reports whether none was lost.
// inPlace says that a file's own content or mode changed, not its folder's list.
func (w *watcher) drain(visit func(folder, file string, inPlace bool)) (whole bool) {
	whole = true
	var buffer [16 << 10]byte
	for w.working() {
		size, err := unix.Read(w.queue, buffer[:])
		if err != nil {
			break
		}
		w.untouched = false
		for events := buffer[:size]; len(events) > 0; {
			id, mask := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:])
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(events[12:])
			if folder, known := w.folders[id]; known {
				visit(folder, string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00")), mask&inPlaceWrite != 0)
			}
			whole, events = whole && mask&unix.IN_Q_OVERFLOW == 0, events[end:]
		}
	}
	return whole
}

// quiet reports whether nothing was written since watch.
func (w *watcher) quiet() bool {
	w.drain(func(string, string, bool) {})
	return w.untouched
}

func (w *watcher) close() {
	if w.working() {
		// The kernel takes milliseconds over it.
		go unix.Close(w.queue)
	}
	*w = watcher{opens: w.opens}
}
