package process

import (
	"io"
	"os"
	"sync"
	"time"
)

// drainTime is how long a process that left its group may hold the output open.
const drainTime = 2 * time.Second

// pipes carry a process's input and output. Those of os/exec would make Wait wait for
// every descendant, and these must be ended first.
type pipes struct {
	childEnds, copied []*os.File
	input             *os.File
	copying           sync.WaitGroup
}

func (p *pipes) openInput(piped bool) (read *os.File, err error) {
	if piped {
		read, p.input, err = os.Pipe()
	} else {
		read, err = os.Open(os.DevNull)
	}
	p.childEnds = append(p.childEnds, read)
	return read, err
}

func (p *pipes) open() (read, write *os.File, err error) {
	read, write, err = os.Pipe()
	p.childEnds = append(p.childEnds, write)
	return read, write, err
}

func (p *pipes) copyTo(destination io.Writer) (*os.File, error) {
	read, write, err := p.open()
	if err != nil {
		return nil, err
	}
	p.copied = append(p.copied, read)
	p.copying.Go(func() {
		defer read.Close()
		if _, err := io.Copy(destination, read); err != nil {
			_, _ = io.Copy(io.Discard, read) // A full pipe would block the process.
		}
	})
	return write, nil
}

func closeAll(ends []*os.File) {
	for _, end := range ends {
		end.Close()
	}
}

func (p *pipes) drain() {
	p.input.Close()
	giveUp := time.AfterFunc(drainTime, func() { closeAll(p.copied) })
	p.copying.Wait()
	giveUp.Stop()
}
