//go:build !windows

package harness

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"syscall"
)

// Main is the TestMain of a package that has none. When told to stay resident,
// it runs one trial after another, for as long as each leaves the program just
// as it started. A request has the orders, the filter, and whether to fail fast.
func Main(run func() int) {
	if !boards[0].Has("resident") {
		os.Exit(run())
	}
	flag.Parse()
	requests, started := takeInput(), state(1)
	for {
		var orders, filter string
		if _, err := fmt.Fscanf(requests, "%q %q %t\n", &orders, &filter, &failFast); err != nil {
			os.Exit(0)
		}
		for _, board := range boards {
			board.Obey(orders)
		}
		begun, failed, pristine = true, false, unknown
		if boards[0].Has("probe") {
			pristine = started
		}
		_ = flag.Set("test.run", filter)
		code := run()
		if started == unknown || pristine != started && state(1) != started {
			os.Exit(code)
		}
		_, _ = syscall.Write(1, []byte(fmt.Sprintf("\x00cupel %d\n", code)))
	}
}

// takeInput leaves the tests an empty standard input, as go test does.
func takeInput() *bufio.Reader {
	requests, _ := syscall.Dup(0)
	_ = syscall.Close(0)
	_, _ = syscall.Open(os.DevNull, syscall.O_RDONLY, 0)
	return bufio.NewReader(os.NewFile(uintptr(requests), "requests"))
}
