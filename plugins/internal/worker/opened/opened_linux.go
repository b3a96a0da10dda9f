// Package opened counts how often any process opens the files of some folders.
package opened

import (
	"bytes"
	"encoding/binary"
	"math"
	"path"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// drainEvery keeps the system's queue of events from filling during a long run.
const drainEvery = 20 * time.Millisecond

type watch struct {
	queue   int
	folders map[uint32]string
	counts  map[string]int
	lost    bool
}

// Watch starts to count for the folders of these files, which are relative to root.
// stop returns the counts, and none where the system can't tell. If events were
// lost, each of the files has the highest count.
func Watch(root string, files []string) (stop func() map[string]int) {
	queue, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return func() map[string]int { return nil }
	}
	w := &watch{queue: queue, folders: map[uint32]string{}, counts: map[string]int{}}
	for _, file := range files {
		// Two opens in a row would be merged, so closes are asked for too.
		id, err := unix.InotifyAddWatch(queue, filepath.Join(root, path.Dir(file)), unix.IN_OPEN|unix.IN_CLOSE)
		if err == nil {
			w.folders[uint32(id)] = path.Dir(file)
		}
	}
	stopping := make(chan struct{})
	go func() {
		for ticks := time.Tick(drainEvery); ; w.drain() {
			select {
			case <-stopping:
				return
			case <-ticks:
			}
		}
	}()
	return func() map[string]int {
		stopping <- struct{}{}
		w.drain()
		// The kernel takes milliseconds over it.
		go unix.Close(queue)
		for _, file := range files {
			if w.lost {
				w.counts[file] = math.MaxInt
			}
		}
		return w.counts
	}
}

func (w *watch) drain() {
	var buffer [16 << 10]byte
	for {
		size, err := unix.Read(w.queue, buffer[:])
		if err != nil {
			return
		}
		for events := buffer[:size]; len(events) > 0; {
			id, mask := binary.NativeEndian.Uint32(events), binary.NativeEndian.Uint32(events[4:])
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(events[12:])
			if mask&(unix.IN_OPEN|unix.IN_ISDIR) == unix.IN_OPEN {
				w.counts[path.Join(w.folders[id], string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00")))]++
			}
			w.lost, events = w.lost || mask&unix.IN_Q_OVERFLOW != 0, events[end:]
		}
	}
}
