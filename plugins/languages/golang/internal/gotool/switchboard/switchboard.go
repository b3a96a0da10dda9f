// Package switchboard is copied into each woven module, where it switches one
// mutant on or traces which sites the tests reach. It must build under any go
// line, so it has no generics and no newer syntax.
//
// It reads its request from a file whose path is compiled in. That therefore
// reaches child processes, whatever becomes of the environment.
package switchboard

import (
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
)

// unseen marks a site that a traced test has yet to reach.
const unseen = 1<<16 - 1

// Variant has, for each site, the number of the replacement that is on, or zero.
var Variant [sites]uint16

var (
	// Tracing says that first hits are written to the log.
	Tracing bool

	// request has the rest of each line of the trial's request, by its first word.
	request map[string]string
	// values are those of the constants that the mutant changes.
	values [sites]*value
	write  = func(string) {}
)

type value struct {
	text  string
	bits  uint64
	float float64
}

func init() {
	if text := readRequest(); text != "" {
		openLog()
		load(text)
	}
}

// load takes a request in place of any before.
func load(text string) {
	Variant, request = [sites]uint16{}, map[string]string{}
	resetSteps()
	for _, line := range strings.Split(text, "\n") {
		words := strings.SplitN(line, " ", 4)
		request[words[0]] = strings.TrimSpace(line[len(words[0]):])
		apply(words[0], words[1:])
	}
	Log("start")
}

func apply(word string, args []string) {
	number := func(i int) int64 {
		parsed, _ := strconv.ParseInt(args[i], 10, 64)
		return parsed
	}
	switch word {
	case "trace":
		Tracing = true
		Forget()
	case "follow":
		for site := number(0); site < sites; site++ {
			Variant[site] = unseen
		}
	case "steps":
		softLimit, hardLimit = number(0), number(1)
	case "stack":
		debug.SetMaxStack(int(number(0)))
	case "site":
		changed := new(value)
		changed.text, _ = strconv.Unquote(args[2])
		changed.bits, _ = strconv.ParseUint(changed.text, 10, 64)
		changed.float, _ = strconv.ParseFloat(changed.text, 64)
		Variant[number(0)], values[number(0)] = uint16(number(1)), changed
	}
}

// The files go through syscall, as package os would start the network poller.
func readRequest() string {
	file, err := syscall.Open(folder+"/request", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer syscall.Close(file)
	var text []byte
	var chunk [1024]byte
	for {
		count, _ := syscall.Read(file, chunk[:])
		if count <= 0 {
			return string(text)
		}
		text = append(text, chunk[:count]...)
	}
}

func openLog() {
	file, err := syscall.Open(folder+"/events", syscall.O_WRONLY|syscall.O_APPEND|syscall.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	process := strconv.Itoa(syscall.Getpid())
	write = func(line string) { _, _ = syscall.Write(file, []byte(process+" "+line+"\n")) }
}

// Log appends a line to the log, which all processes of a trial share.
func Log(line string) { write(line) }

// Forget makes a traced process log the next hit of every site.
//
//go:norace
func Forget() {
	if Tracing {
		for site := range Variant {
			Variant[site] = unseen
		}
	}
}

// At returns the number of the replacement to run at a site, or zero. It and
// the functions for constants stay out of line, which keeps builds short.
//
//go:norace
//go:noinline
func At(site int) uint16 {
	if variant := Variant[site]; variant != unseen {
		return variant
	}
	Variant[site] = 0
	Log("hit " + strconv.Itoa(site))
	return 0
}

// Differ reaches one site for each mutant of a condition that has another value
// than the original. It returns false.
//
//go:norace
//go:noinline
func Differ(first int, original bool, mutants ...bool) bool {
	for i, mutant := range mutants {
		if mutant != original {
			At(first + i)
		}
	}
	return false
}
