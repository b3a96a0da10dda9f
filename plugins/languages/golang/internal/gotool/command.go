// Package gotool is what the Go language and the go runner both know of the
// go command: its flags, a suite's modules and packages, and their tests.
package gotool

import (
	"fmt"
	"slices"
	"strings"
)

// A Command is a `go test` command line, taken apart.
type Command struct {
	// Go has the words before "test".
	Go []string
	// Build and Test have their flags as -name or -name=value.
	Build, Test []string
	// Run, Skip and Exec are the values of those flags.
	Run, Skip, Exec string
	// Packages is empty when the command names none.
	Packages []string
	// Args go to the test binaries as they are.
	Args []string
}

type role int

const (
	buildFlag role = iota
	testFlag
	// droppedFlag changes only what is printed, measured, or in which order.
	droppedFlag
)

type flag struct {
	role     role
	hasValue bool
}

var flags = func() map[string]flag {
	all := map[string]flag{}
	for kind, names := range map[flag]string{
		{buildFlag, false}:   "race msan asan trimpath buildvcs modcacherw linkshared",
		{buildFlag, true}:    "p asmflags buildmode compiler gccgoflags gcflags installsuffix ldflags mod modfile overlay pgo pkgdir tags toolexec",
		{testFlag, false}:    "short failfast fullpath",
		{testFlag, true}:     "count cpu parallel timeout run skip exec",
		{droppedFlag, false}: "a v x json work cover benchmem artifacts",
		{droppedFlag, true}: "vet shuffle covermode coverpkg coverprofile bench benchtime fuzz fuzztime fuzzminimizetime outputdir trace " +
			"cpuprofile memprofile memprofilerate blockprofile blockprofilerate mutexprofile mutexprofilefraction",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = kind
		}
	}
	return all
}()

// ParseCommand reads a test block's command. An empty one is `go test`.
func ParseCommand(words []string) (Command, error) {
	if len(words) == 0 {
		return Command{Go: []string{"go"}}, nil
	}
	verb := slices.Index(words, "test")
	if verb < 1 || !isGo(words[verb-1]) {
		return Command{}, fmt.Errorf(`the go runner needs a command such as ["go", "test", "-tags=db", "./..."], not %q: for any other, use runner = "command"`, words)
	}
	command := Command{Go: words[:verb:verb]}
	for rest := words[verb+1:]; len(rest) > 0; {
		word := rest[0]
		rest = rest[1:]
		if !strings.HasPrefix(word, "-") {
			command.Packages = append(command.Packages, word)
			continue
		}
		name, value, joined := strings.Cut(strings.TrimPrefix(strings.TrimLeft(word, "-"), "test."), "=")
		known, ok := flags[name]
		switch {
		case name == "args":
			command.Args = append(command.Args, rest...)
			return command, nil
		case name == "C":
			return Command{}, fmt.Errorf("the go runner does not take -C: set the test block's dir instead")
		case !ok:
			// As in go test, a flag of the tests' own ends the list of packages.
			command.Args = append(command.Args, word)
			for len(rest) > 0 && !strings.HasPrefix(rest[0], "-") {
				command.Args, rest = append(command.Args, rest[0]), rest[1:]
			}
			continue
		case known.hasValue && !joined:
			if len(rest) == 0 {
				return Command{}, fmt.Errorf("the test command's flag %s needs a value", word)
			}
			value, rest, joined = rest[0], rest[1:], true
		}
		command.set(known.role, name, value, joined)
	}
	return command, nil
}

func (c *Command) set(kind role, name, value string, hasValue bool) {
	written := "-" + name
	if hasValue {
		written += "=" + value
	}
	switch {
	case name == "run":
		c.Run = value
	case name == "skip":
		c.Skip = value
	case name == "exec":
		c.Exec = value
	case name == "failfast":
		// The caller decides whether one failure ends a run.
	case kind == buildFlag:
		c.Build = append(c.Build, written)
	case kind == testFlag:
		c.Test = append(c.Test, written)
	}
}

// Has reports whether the command has a flag, such as "race".
func (c *Command) Has(name string) bool {
	return slices.ContainsFunc(slices.Concat(c.Build, c.Test), func(flag string) bool { return flag == "-"+name || strings.HasPrefix(flag, "-"+name+"=") })
}

// isGo accepts go, go.exe, go1.22.3 and gotip, with any folder.
func isGo(program string) bool {
	name := strings.TrimSuffix(program[strings.LastIndexAny(program, `/\`)+1:], ".exe")
	return name == "go" || name == "gotip" || strings.HasPrefix(name, "go1.")
}
