package cargofuzz

import (
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestTargetsAreTheProgramsOfAPackageThatSaysSo(t *testing.T) {
	t.Parallel()
	const (
		marked   = "[package.metadata]\ncargo-fuzz = true\n"
		programs = "[[bin]]\nname = 'a'\npath = './targets/other.rs'\n[[bin]]\nname = 'b'\n"
	)
	for source, want := range map[string][]fuzz.Target{
		marked + programs: {
			{ID: "afl/a", Name: "a", File: "afl/targets/other.rs", SeedFolder: "afl/corpus/a"},
			{ID: "afl/b", Name: "b", File: "afl/src/bin/b.rs", SeedFolder: "afl/corpus/b"},
		},
		"[package]\nname = 'tool'\n" + programs: nil,
		"[workspace]\n":                         nil,
		"[[bin":                                 nil,
		marked + "[[bin":                        {{ID: "afl/Cargo.toml", Name: "afl/Cargo.toml", File: "afl/Cargo.toml"}},
	} {
		testcheck.Equal(t, find(engine.Test{}, "afl/Cargo.toml", []byte(source)), want)
	}
}
