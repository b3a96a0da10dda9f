package php

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/phpweave"
	"github.com/cupel/cupel/schema"
)

func projectOf(t *testing.T, files map[string]string) afero.Fs {
	project := afero.NewMemMapFs()
	for name, text := range files {
		if err := afero.WriteFile(project, name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return project
}

// search finds the mutants of a.php, with one mutator or all.
func search(t *testing.T, files map[string]string, only string) *engine.Findings {
	mutators := slices.DeleteFunc(slices.Clone(catalogue), func(m engine.Mutator) bool { return only != "" && m.Name != only })
	asked := engine.Search{Files: []string{"a.php"}, Mutators: mutators, OwnSettings: true, SpareCalls: []string{"$this->log->$LEVEL($$$ARGS)"}}
	findings, err := findIn(t.Context(), asked, projectOf(t, files))
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func mutated(source string, m schema.Mutant) string {
	return source[:m.Start] + m.Replacement + source[m.End:]
}

func TestMutants(t *testing.T) {
	t.Parallel()
	for _, c := range [][]string{
		{"arithmetic", "$a - $b * $c;", "$a + $b * $c;", "$a - $b / $c;"},
		{"arithmetic", "$a * 1; $a + 0;"},
		{"comparison", "$a && $b instanceof B;", "$a && !($b instanceof B);"},
		{"logical", "$a && $b && $c;", "$a && $b || $c;", "($a || $b) && $c;"},
		{"number", "$a-0;", "$a-1;", "$a- -1;"},
		{"number", "f(0755, 1.5);", "f(494, 1.5);", "f(492, 1.5);", "f(0755, 2.5);"},
		{"boolean", "f(TRUE);", "f(false);"},
		{"string", `f("a {$b['c']}", '');`, `f('', '');`, `f("a {$b['c']}", 'XX');`},
		{"string", "require 'a.php'; assert($a, 'b'); $this->log->info('c');"},
		{"condition", "if ($a) {}", "if (true) {}", "if (false) {}"},
		{"return_value", "function f(): ?int { return $a; }", "function f(): ?int { return null; }"},
		{"return_value", "function f(): A { return $a; }"},
		{"remove_statement", "if ($a) f(); else $b = 1;", "if ($a) {} else $b = 1;", "if ($a) f(); else {}"},
		{"remove_statement", "function f() { $a = 1; if ($a) { return; } }"},
		{"remove_statement", "function f() { yield 1; }"},
		{"loop_control", "while (true) switch ($a) { case 1: break; }"},
		{"error_check", "if ($a) { throw new E(); }", "if ($a) {  }"},
		{"swap_call", `\max($a, ...$b);`, `\min($a, ...$b);`},
		{"unwrap_call", "trim($a . $b)[0];", "($a . $b)[0];"},
		{"fallback", "$a?->b($c);", "$a->b($c);"},
		{"null_argument", "f(a: $x, ...$y); isset($z);", "f(a: null, ...$y); isset($z);"},
		{"drop_argument", "new A($a, $b,);", "new A($a,);"},
		{"", "// @generated\n$a + 1;"},
	} {
		source := "<?php " + c[1]
		got := []string{}
		for _, mutant := range search(t, map[string]string{"a.php": source}, c[0]).Mutants {
			got = append(got, strings.TrimPrefix(mutated(source, mutant), "<?php "))
		}
		if diff := cmp.Diff(c[2:], got); diff != "" {
			t.Errorf("%s of %s: %s", c[0], c[1], diff)
		}
	}
}

func TestNamesAndIgnores(t *testing.T) {
	t.Parallel()
	findings := search(t, map[string]string{
		"infection.json5": `{mutators: {"global-ignore": ["App\\A::old*"], "global-ignoreSourceCodeByRegex": ["Assert::.*"], "@default": true}}`,
		"a.php": "\ufeff<?php\r\nnamespace App;\r\n" + `
			$top = true;
			class A {
				const ON = true;
				function kept() { return fn () => true; }
				#[Pure] /** @infection-ignore-all */ function spared() { return true; }
				function partly() {
					// @infection-ignore-all
					if ($a) { f(true); }
					Assert::same(true);
					f(true);
				}
				function older() { return true; }
				function broken() { f(true, +); }
			}`,
	}, "boolean")
	var got []string
	for _, mutant := range findings.Mutants {
		got = append(got, mutant.Function+" "+string(mutant.Status))
	}
	want := []string{"<module> ", "A.ON ", "A.kept ", "A.spared Ignored", "A.partly Ignored", "A.partly Ignored", "A.partly ", "A.older Ignored"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if len(findings.Notes) != 1 || !strings.Contains(findings.Notes[0], "a.php: line 16 does not parse") {
		t.Errorf("notes: %q", findings.Notes)
	}
}

func TestSources(t *testing.T) {
	t.Parallel()
	paths := []string{"app/A.php", "app/Old/B.php", "app/x.inc.php", "lib/C.php", "main.php", "tests/ATest.php"}
	for want, files := range map[string]map[string]string{
		"lib/C.php":          {"lib/C.php": ""},
		"app/A.php":          {"lib/C.php": "", "infection.json.dist": `{"source": {"directories": ["ap*"], "excludes": ["/^old/i", "*.inc.php"]}}`},
		"lib/C.php main.php": {"composer.json": `{"autoload": {"psr-4": {"A\\": ["lib/"]}, "files": ["main.php"]}}`},
		"app/A.php app/Old/B.php app/x.inc.php lib/C.php main.php": {},
	} {
		chosen, err := sources(projectOf(t, files), engine.Test{Dir: "."}, true)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !chosen(path) }), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, err := sources(projectOf(t, map[string]string{"infection.json5": "{source:"}), engine.Test{Dir: "."}, true); err == nil || !strings.Contains(err.Error(), "infection.json5") {
		t.Errorf("broken settings gave %v", err)
	}
}

// compileAll compiles each file of a folder in a fork, and names those that fail.
const compileAll = `foreach (glob($argv[1] . '/*') as $file) {
	if (pcntl_fork() === 0) { opcache_compile_file($file) && posix_kill(getmypid(), SIGKILL); exit(1); }
	pcntl_wait($status);
	pcntl_wifexited($status) && print("failed: " . file_get_contents($file));
}`

func TestEveryFormCompiles(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("testdata/syntax.php.txt")
	if err != nil {
		t.Fatal(err)
	}
	findings := search(t, map[string]string{"a.php": string(text)}, "")
	var numbers []int
	for i := range findings.Mutants {
		numbers = append(numbers, i+1)
	}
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
