package cargo

import (
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// A Command is a suite's `cargo test`, taken apart.
type Command struct {
	// Cargo is the program, with any "+toolchain".
	Cargo []string
	// Global are the flags of every subcommand, Packages those that choose what is built and how, and Targets those that choose among its tests.
	Global, Packages, Targets []string
	// Filters pick tests by name, and Harness has libtest's other flags.
	Filters, Harness []string
	// Docs says that documentation tests run, and OnlyDocs that no others do.
	Docs, OnlyDocs bool
	// Apart says that each test has a process of its own, as under nextest.
	Apart bool
	// Platform is the value of --target, if it has one.
	Platform string
}

// DefaultCommand is that of a folder whose test block gives none.
func DefaultCommand(read func(path string) ([]byte, error), dir string) (Command, error) {
	manifest, err := ReadManifest(read, dir)
	if err != nil {
		return Command{}, err
	}
	settings, err := ReadSettings(read, dir)
	if err != nil {
		return Command{}, err
	}
	words := []string{"cargo", "test"}
	add := func(wanted bool, flag string) {
		if wanted {
			words = append(words, flag)
		}
	}
	add(len(manifest.Workspace.DefaultMembers) == 0 && (manifest.Package == nil || len(manifest.Workspace.Members) > 0), "--workspace")
	add(settings.AllFeatures, "--all-features")
	add(settings.NoDefaultFeatures, "--no-default-features")
	add(len(settings.Features) > 0, "--features="+strings.Join(settings.Features, ","))
	add(settings.Profile != "", "--profile="+settings.Profile)
	command, err := Parse(slices.Concat(words, settings.CargoArgs, settings.TestArgs))
	_, noNextest := read(path.Join(dir, ".config", "nextest.toml"))
	command.Apart = noNextest == nil || settings.TestTool == "nextest"
	return command, err
}

// Parse reads `cargo test` or `cargo nextest run`.
func Parse(words []string) (c Command, err error) {
	refuse := func(why any) error {
		return fmt.Errorf("the cargo runner can't take %q: %v. The `command` runner takes any command", strings.Join(words, " "), why)
	}
	start := 1
	if len(words) > 1 && strings.HasPrefix(words[1], "+") {
		start = 2
	}
	rest := words[start:]
	c.Cargo, c.Apart = words[:start], len(rest) > 1 && rest[0] == "nextest" && (rest[1] == "run" || rest[1] == "r")
	switch {
	case strings.TrimSuffix(filepath.Base(words[0]), ".exe") != "cargo" || !c.Apart && (len(rest) == 0 || rest[0] != "test" && rest[0] != "t"):
		return c, refuse("it is neither `cargo test` nor `cargo nextest run`")
	case c.Apart:
		rest = rest[1:]
	}
	var dropped []string
	flags := newFlags()
	flags.declare(&c.Global, "manifest-path= config= unstable,Z= locked frozen offline")
	flags.declare(&c.Packages, "package,p= workspace all exclude= features,F= all-features no-default-features release,r profile,P= cargo-profile= target= ignore-rust-version")
	flags.declare(&c.Targets, "lib bins bin= tests test= examples example= benches bench= all-targets")
	flags.declare(&c.Harness, "run-ignored=")
	flags.declare(&dropped, "doc quiet,q verbose,v color= message-format= target-dir= jobs,j= no-fail-fast fail-fast timings future-incompat-report "+
		"test-threads= build-jobs= retries= no-tests= no-capture status-level= final-status-level= failure-output= success-output= hide-progress-bar")
	if err := flags.read(rest[1:], func(flag string) string { return c.respell(flag) }); err != nil {
		return c, refuse(err)
	}
	c.OnlyDocs = slices.Contains(dropped, "--doc")
	c.Docs = c.OnlyDocs || len(c.Targets) == 0 && !c.Apart
	c.Platform = flags.Lookup("target").Value.String()

	harness := newFlags()
	harness.declare(&c.Filters, "skip= exact")
	harness.declare(&c.Harness, "ignored include-ignored")
	harness.declare(&dropped, "quiet,q nocapture no-capture show-output color= format= logfile= test-threads= shuffle shuffle-seed= report-time unstable,Z=")
	if err := harness.read(flags.Args(), func(flag string) string { return flag }); err != nil {
		return c, refuse(err)
	}
	c.Filters = append(c.Filters, harness.Args()...)
	return c, nil
}

// respell gives a flag as `cargo test` takes it, or "" for one that only nextest has a use for.
func (c Command) respell(flag string) string {
	switch name, value, _ := strings.Cut(flag, "="); {
	case name == "--unstable":
		return "-Z" + value
	case name == "--cargo-profile":
		return "--profile=" + value
	case name == "--run-ignored":
		return map[string]string{"all": "--include-ignored", "only": "--ignored", "ignored-only": "--ignored"}[value]
	case name == "--profile" && c.Apart:
		return ""
	}
	return flag
}

// flagSorter puts each flag of a command line in a list.
type flagSorter struct {
	*pflag.FlagSet
	lists map[string]*[]string
}

func newFlags() flagSorter {
	set := pflag.NewFlagSet("cargo", pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	return flagSorter{set, map[string]*[]string{}}
}

// declare takes names, each with any short form after a comma, and with "=" if it has a value.
func (s flagSorter) declare(list *[]string, names string) {
	for name := range strings.FieldsSeq(names) {
		name, hasValue := strings.CutSuffix(name, "=")
		name, short, _ := strings.Cut(name, ",")
		if s.lists[name] = list; hasValue {
			s.StringP(name, short, "", "")
		} else {
			s.BoolP(name, short, false, "")
		}
	}
}

func (s flagSorter) read(words []string, respell func(string) string) error {
	return s.ParseAll(words, func(flag *pflag.Flag, value string) error {
		word := "--" + flag.Name
		if flag.NoOptDefVal == "" {
			word += "=" + value
		}
		if word = respell(word); word != "" {
			*s.lists[flag.Name] = append(*s.lists[flag.Name], word)
		}
		return flag.Value.Set(value)
	})
}
