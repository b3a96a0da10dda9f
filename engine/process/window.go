package process

import (
	"fmt"
	"strings"
)

const (
	headSize = 16 << 10
	tailSize = 48 << 10
)

// A Window keeps the start and the end of what is written to it, as Result.Output does.
type Window struct {
	head, tail []byte
	total      int
}

// Write never fails.
func (w *Window) Write(chunk []byte) (int, error) {
	w.total += len(chunk)
	taken := min(len(chunk), headSize-len(w.head))
	w.head = append(w.head, chunk[:taken]...)
	w.tail = append(w.tail, chunk[taken:]...)
	if len(w.tail) > 2*tailSize {
		w.tail = append(w.tail[:0], w.tail[len(w.tail)-tailSize:]...)
	}
	return len(chunk), nil
}

// String returns what was kept, and says how much lay between the two.
func (w *Window) String() string {
	tail := w.tail[max(0, len(w.tail)-tailSize):]
	if dropped := w.total - len(w.head) - len(tail); dropped > 0 {
		return fmt.Sprintf("%s\n[%d bytes left out]\n%s", w.head, dropped, tail)
	}
	return string(w.head) + string(tail)
}

// Tail returns the last lines of some output.
func Tail(output string, lines int) string {
	all := strings.Split(strings.TrimRight(output, "\r\n"), "\n")
	return strings.Join(all[max(0, len(all)-lines):], "\n")
}
