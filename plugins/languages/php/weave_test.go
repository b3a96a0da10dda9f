package php

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

// compileAll compiles each file of a folder in a fork, and names those that fail.
const compileAll = `foreach (glob($argv[1] . '/*') as $file) {
	if (pcntl_fork() === 0) { opcache_compile_file($file) && posix_kill(getmypid(), SIGKILL); exit(1); }
	pcntl_wait($status);
	pcntl_wifexited($status) && print("failed: " . file_get_contents($file));
}`

func TestEveryFormCompiles(t *testing.T) {
	t.Parallel()
	testcheck.Slow(t)
	text, err := os.ReadFile("testdata/syntax.php.txt")
	if err != nil {
		t.Fatal(err)
	}
	findings := search(t, map[string]string{"a.php": string(text)}, catalogue)
	numbers := cases.Numbers(findings)
	weaving, err := findings.Weave(t.Context(), numbers)
	if err != nil || len(numbers) < 80 || len(findings.Notes)+len(weaving.Alone) > 0 {
		t.Fatalf("%d mutants, notes %q, alone %v, error %v", len(numbers), findings.Notes, weaving.Alone, err)
	}
	program := weaving.Plan.(*phpweave.Program)
	forms := [][]byte{weaving.Files["a.php"], program.Switched("a.php"), program.Traced("it's/runtime.php")["a.php"]}
	for _, number := range numbers {
		forms = append(forms, program.Mutated(number))
	}
	folder := t.TempDir()
	for i, form := range forms {
		if err := os.WriteFile(filepath.Join(folder, strconv.Itoa(i)), form, 0o644); err != nil || len(form) == 0 {
			t.Fatalf("form %d is empty, or: %v", i, err)
		}
	}
	if printed, err := exec.Command("php", "-d", "opcache.enable_cli=1", "-r", compileAll, folder).CombinedOutput(); err != nil || len(printed) > 0 {
		t.Errorf("%v\n%.6000s", err, printed)
	}
}

func weaveAll(t *testing.T, source string, mutators []engine.Mutator) (*engine.Findings, *phpweave.Program) {
	t.Helper()
	found := search(t, map[string]string{"a.php": source}, mutators)
	weaving, err := found.Weave(t.Context(), cases.Numbers(found))
	testcheck.Must(t, err)
	cases.CheckMarks(t, found, weaving)
	return found, weaving.Plan.(*phpweave.Program)
}

// brief shortens what all forms repeat. TestEveryFormCompiles has it in full.
var brief = strings.NewReplacer(
	`(\function_exists('Cupel\reach') || require 'it\'s\\helper.php')`, "LOAD", `\function_exists('Cupel\step') && \Cupel\step`, "STEP",
	`\defined('CUPEL_MUTANT') && \CUPEL_MUTANT === `, "ON", `\Cupel\`, "")

func TestAFileIsTracedSwitchedAndMutatedWithItsMeaningKept(t *testing.T) {
	t.Parallel()
	cases.Read(t, "testdata/forms.txtar").Check(t, func(_, source string) string {
		found, program := weaveAll(t, source, cases.Asked(catalogue, source))
		var result strings.Builder
		// Only the lines that are not the source's are shown.
		show := func(title string, form []byte) {
			fmt.Fprintf(&result, "%s\n", title)
			original := strings.Split(source, "\n")
			for i, line := range strings.Split(string(form), "\n") {
				if form != nil && (i >= len(original) || line != original[i]) {
					fmt.Fprintf(&result, "  %d: %s\n", i+1, brief.Replace(line))
				}
			}
		}
		show("counted", program.Weaving.Files["a.php"])
		show("traced", program.Traced(`it's\helper.php`)["a.php"])
		show("switched", program.Switched("a.php"))
		for i, probe := range program.Probes {
			declared := slices.Contains(program.WithDeclared([]int{i})[1:], i)
			fmt.Fprintf(&result, "probe %d: %s %v%s\n", i, probe.File, probe.Numbers, when(declared, " declared"))
		}
		for _, body := range program.Weaving.Bodies {
			fmt.Fprintf(&result, "mark %d: %s %q\n", body.Mark, body.File, source[body.Start:body.End])
		}
		for _, number := range cases.Numbers(found) {
			title := fmt.Sprintf("mutant %d:%s", number, when(slices.Contains(program.Weaving.Alone, number), " alone"))
			var form []byte
			if m := program.Mutants[number]; m != nil {
				title += " " + m.File + when(m.Switchable, " switchable") + when(m.Own, " own")
				form = program.Mutated(number)
			}
			if watch, ok := program.Weaving.Watches[number]; ok {
				title += fmt.Sprintf(", mark %d if %s", watch.Mark, watch.Condition)
			}
			if !strings.Contains(source, "// show mutants") {
				form = nil
			}
			show(title, form)
		}
		return result.String()
	})
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func TestAConditionIsWatchedOnlyIfItRunsNoOtherCode(t *testing.T) {
	t.Parallel()
	for condition, want := range map[string]bool{
		"!($a === 1 || $b !== null)": true, "$a instanceof B": true,
		"$a->b": false, "-$a": false, "!f()": false, "$a == 1": false, "f() && $a": false, "$a && f()": false,
		"f() instanceof B": false, "$a instanceof $b": false, "$a == B": false,
	} {
		_, program := weaveAll(t, "<?php if ("+condition+") {}", cases.Choose(catalogue, "condition"))
		if watched := len(program.Weaving.Watches) == 2; watched != want {
			t.Errorf("%s has the watches %v", condition, program.Weaving.Watches)
		}
	}
}

func TestALongStatementIsNotCopiedForASwitch(t *testing.T) {
	t.Parallel()
	_, program := weaveAll(t, "<?php function f() { g(true, '"+strings.Repeat("a", 2000)+"'); }", cases.Choose(catalogue, "boolean"))
	if program.Mutants[1].Switchable || program.Switched("a.php") != nil || program.Switched("other.php") != nil {
		t.Errorf("it is switched as %.100s", program.Switched("a.php"))
	}
}

func TestASwitchReachesAClosureThatWasMadeBeforeIt(t *testing.T) {
	t.Parallel()
	testcheck.Slow(t)
	_, program := weaveAll(t, "<?php function make() { return fn () => true; }", cases.Choose(catalogue, "boolean"))
	php := exec.CommandContext(t.Context(), "php")
	php.Stdin = strings.NewReader(string(program.Switched("a.php")) + "$made = make(); define('CUPEL_MUTANT', 1); var_export($made());")
	if printed, err := php.CombinedOutput(); err != nil || string(printed) != "false" {
		t.Errorf("it prints %s, %v", printed, err)
	}
}
