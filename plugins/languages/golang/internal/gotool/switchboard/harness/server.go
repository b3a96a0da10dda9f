//go:build !windows

package harness

import (
	"bufio"
	"flag"
	"os"
	"strconv"
	"syscall"
)

// panicExit is the exit code of a Go program that panics.
const panicExit = 2

// Main is the TestMain of a package that has none. As a server (see package worker) it runs
// one trial after another, for as long as it can put the program back as it started.
func Main(run func() int) {
	if !boards[0].Has("serve") {
		os.Exit(run())
	}
	flag.Parse()
	input, started := takeInput(), currentState(1)
	serving = true
	await(input)
	reply(0)
	for {
		await(input)
		for _, board := range boards {
			board.Reload()
		}
		begun, failed, failFast, latest, pristine, crash = true, false, boards[0].Has("failfast"), nil, true, ""
		if boards[0].Has("probe") {
			latest = started
		}
		filter, _ := strconv.Unquote(boards[0].Value("run"))
		_ = flag.Lookup("test.run").Value.Set(filter)
		code := run()
		if crash != "" {
			_, _ = syscall.Write(1, []byte(crash))
			code = panicExit
		}
		if !started.restore(1) {
			os.Exit(code)
		}
		reply(code)
	}
}

func await(input *bufio.Reader) {
	if _, err := input.ReadSlice('\n'); err != nil {
		os.Exit(0)
	}
}

func reply(code int) {
	_, _ = syscall.Write(1, []byte("\x00cupel {\"exit\": "+strconv.Itoa(code)+"}\n"))
}

// takeInput leaves the tests an empty standard input, as go test does.
func takeInput() *bufio.Reader {
	requests, _ := syscall.Dup(0)
	_ = syscall.Close(0)
	_, _ = syscall.Open(os.DevNull, syscall.O_RDONLY, 0)
	return bufio.NewReader(os.NewFile(uintptr(requests), "requests"))
}
