package harness

import (
	"os"
	"slices"

	"github.com/cupel/cupel/engine"
)

// wovenBodies says how the functions of the woven code show that they ran.
type wovenBodies struct {
	// Slots has, by mark, a function's byte in the file of marks.
	Slots map[int]int
	// Copying has the mutants that run a copy of a function, which sets no byte.
	Copying []int
}

// follow notes the functions that all processes of a trial run.
func (w *warmWorker) follow(trial engine.Trial, baseline *baseline, run func() (*eventLog, error)) (*eventLog, error) {
	if !trial.Follow || slices.Contains(w.woven.Copying, trial.Mutant) {
		return run()
	}
	// Servers have the file mapped, so it must keep its size.
	marks, err := os.OpenFile(w.marks, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	defer marks.Close()
	info, err := marks.Stat()
	if err != nil {
		return nil, err
	}
	set := make([]byte, info.Size())
	if _, err := marks.WriteAt(set, 0); err != nil {
		return nil, err
	}
	log, err := run()
	if err != nil {
		return nil, err
	}
	_, err = marks.ReadAt(set, 0)
	log.Followed = err == nil
	for _, body := range w.bodies {
		// A test may depend on code that it reads as text, or that could not be marked.
		slot, marked := w.woven.Slots[body.Mark]
		if !marked || slot >= len(set) || set[slot] != 0 || slices.Contains(baseline.Plain, body.File) || slices.Contains(baseline.Read, body.File) {
			log.Entered = append(log.Entered, body.Mark)
		}
	}
	return log, nil
}
