package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestCounts(t *testing.T) {
	t.Parallel()
	tools, err := parseTools("cupel", "", []string{"gremlins=gremlins unleash", "other=other"}, []string{`other=(\d+)/\d+`})
	if err != nil {
		t.Fatal(err)
	}
	for i, output := range []string{
		"  1,273 mutants: 1,115 killed, 10 timed out, 144 survived (119 logic, 3 argument, 22 text), 4 uncovered.\n",
		"Killed: \x1b[32m1200\x1b[0m, Lived: 60, Not covered: 7\nTimed out: 9, Not viable: 3, Skipped: 0\n",
		"5/1269\r1269/1269\n",
	} {
		if got := tools[i].tested(output); got != 1269 {
			t.Errorf("%s tested %d", tools[i].name, got)
		}
	}
}

func TestTable(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	version := tool{name: "go", args: []string{"go", "version"}, count: regexp.MustCompile(`go(1)\.`)}
	if err := compare(t.Context(), &out, []string{t.TempDir()}, []tool{version}, 1); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`\| go \| [\d.]+ s \| 1.00x \| [\d.]+ s \| \d+ MiB \| 1 \| 1.0x \|  \|`).MatchString(out.String()) {
		t.Error(out.String())
	}
}

func TestBadArgumentsAreExplained(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"is not NAME=COMMAND": {"--peer", "mutmut"},
		"needs --count":       {"--peer", "mutmut=mutmut run"},
		"names no peer":       {"--count", "stryker=x"},
		"at least 1":          {"--runs", "0"},
	} {
		command := newCommand()
		command.SetArgs(append(args, "."))
		command.SilenceErrors = true
		if err := command.Execute(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}

func TestMoreCoresShortenOnlyWhatJobsShare(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	result := `{"mutation": {"code": {"timing": {"setup": 2, "longest": 3, "files": {"a": 60, "b": 100}}}}}`
	if err := os.WriteFile(filepath.Join(out, "result.json"), []byte(result), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := scale(out); got != "12.0 s, 5.0 s" {
		t.Error(got)
	}
}
