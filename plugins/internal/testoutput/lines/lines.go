// Package lines reads a program's output line by line, as it comes.
package lines

import "bytes"

// longest is where a line is cut, so that one without end fills no memory.
const longest = 4096

// A Writer calls Each with every whole line, without its line end.
type Writer struct {
	Each    func(line string)
	partial []byte
}

func (w *Writer) Write(chunk []byte) (int, error) {
	for piece := range bytes.Lines(chunk) {
		w.partial = append(w.partial, piece[:min(len(piece), longest-len(w.partial))]...)
		if piece[len(piece)-1] == '\n' {
			w.Each(string(bytes.TrimRight(w.partial, "\r\n")))
			w.partial = w.partial[:0]
		}
	}
	return len(chunk), nil
}
