package weave

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"slices"
)

// Runtime is the source of the crate that woven code calls, and RuntimeName its name. The compiler
// must be given the paths of a Board and of the tests' output in CUPEL_BOARD and CUPEL_OUTPUT.
//
//go:embed helper/runtime.rs
var Runtime []byte

// RuntimeName is that crate's.
const RuntimeName = "cupel_runtime"

// The words of the header, as the runtime has them.
const (
	siteWord = iota
	mutantWord
	tracingWord
	stepLimitWord
	stepsWord
	endlessWord
	_
	logEndWord
	wordsWord
	headerWords = 16

	// logWords cost nothing until they are used.
	logWords = 32 << 20
)

// A Board is the file by which all processes of a trial learn of their mutant, and say what they reach.
type Board struct {
	file    *os.File
	program *Program
}

// NewBoard makes one.
func (p *Program) NewBoard(name string) (*Board, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	b := &Board{file, p}
	if err := file.Truncate(8 * int64(b.logStart()+logWords)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return b, nil
}

// Close leaves the file.
func (b *Board) Close() error { return b.file.Close() }

func (b *Board) logStart() int { return headerWords + b.program.lastPoint() + 1 }

// Set readies the board for a process. The limit is zero for none.
func (b *Board) Set(mutant int, trace bool, stepLimit int64) error {
	var header [headerWords]uint64
	header[siteWord], header[mutantWord], header[stepLimitWord] = uint64(b.program.woven.siteOf[mutant]), uint64(mutant), uint64(stepLimit)
	header[logEndWord], header[wordsWord] = uint64(b.logStart()), uint64(b.logStart()+logWords)
	if stepLimit == 0 {
		header[stepLimitWord] = math.MaxUint64
	}
	first := headerWords + b.program.firstBody()
	if trace {
		header[tracingWord], first = 1, headerWords
	}
	text, err := binary.Append(nil, binary.NativeEndian, header[:])
	_, headerErr := b.file.WriteAt(text, 0)
	_, pointsErr := b.file.WriteAt(make([]byte, 8*(b.logStart()-first)), 8*int64(first))
	return errors.Join(err, headerErr, pointsErr)
}

// A Report is what the processes since Set have said.
type Report struct {
	Endless bool
	// Entered has the marks of the bodies that ran.
	Entered []int
	// Stretches are those of a trace, in order.
	Stretches []Stretch
}

// A Stretch is what ran once the tests' output had a certain size.
type Stretch struct {
	Printed int
	Marks   []int
	Steps   int64
}

// Read reads the board.
func (b *Board) Read() (report Report, err error) {
	header, err := b.words(0, headerWords)
	if err != nil {
		return report, err
	}
	if header[logEndWord] > header[wordsWord] || header[wordsWord] != uint64(b.logStart()+logWords) {
		return report, errors.New("the log of the woven code is full or damaged")
	}
	bodies, err := b.words(headerWords+b.program.firstBody(), b.logStart())
	log, logErr := b.words(b.logStart(), max(b.logStart(), int(header[logEndWord])))
	report.Endless = header[endlessWord] != 0
	for i, seen := range bodies {
		if seen != 0 {
			report.Entered = append(report.Entered, b.program.firstBody()+i)
		}
	}
	for entry := range slices.Chunk(log, 2) {
		printed, point := int(entry[0]>>32)-1, int(uint32(entry[0]))
		// A process may have ended before it filled its entry.
		if printed < 0 {
			continue
		}
		at, known := slices.BinarySearchFunc(report.Stretches, printed, func(s Stretch, printed int) int { return s.Printed - printed })
		if !known {
			report.Stretches = slices.Insert(report.Stretches, at, Stretch{Printed: printed})
		}
		if stretch := &report.Stretches[at]; point == 0 {
			stretch.Steps = int64(entry[1])
		} else {
			stretch.Marks = append(stretch.Marks, b.program.marksOf(point)...)
		}
	}
	// The log has the count at the start of each stretch.
	end := int64(header[stepsWord])
	for i := len(report.Stretches) - 1; i >= 0; i-- {
		report.Stretches[i].Steps, end = max(0, end-report.Stretches[i].Steps), report.Stretches[i].Steps
	}
	return report, errors.Join(err, logErr)
}

func (b *Board) words(from, to int) ([]uint64, error) {
	text, words := make([]byte, 8*(to-from)), make([]uint64, to-from)
	_, err := b.file.ReadAt(text, 8*int64(from))
	for i := range words {
		words[i] = binary.NativeEndian.Uint64(text[8*i:])
	}
	return words, err
}
