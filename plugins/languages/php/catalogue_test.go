package php

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// search finds the mutants of a.php.
func search(t *testing.T, files map[string]string, mutators []engine.Mutator) *engine.Findings {
	t.Helper()
	asked := engine.Search{Files: []string{"a.php"}, Mutators: mutators, OwnSettings: true, LoggingCalls: loggingCalls, SpareCalls: []string{"$this->log->$LEVEL($$$ARGS)"}}
	findings, err := findIn(t.Context(), asked, cases.Project(t, files))
	testcheck.Must(t, err)
	return findings
}

func checkRows(t *testing.T, rows [][]string) {
	t.Helper()
	for _, row := range rows {
		cases.CheckRow(t, row, "<?php ", search(t, map[string]string{"a.php": "<?php " + row[1]}, cases.Choose(catalogue, row[0])))
	}
}

func TestMutants(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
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
		{"all", "// @generated\n$a + 1;"},
	})
}

func TestNoMutantIsMadeThatChangesNothingOrCannotCompile(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"arithmetic", "$a * 0; $b + 1; $c % 1;", "* ~> /", "+ ~> -", "% ~> *"},
		{"assignment", "$a += 0; $b *= 1; $c -= 1;", "-= ~> +="},
		{"negation", "-0; -$a;", "-$a ~> $a"},
		{"boolean", "f(false);", "f(true);"},
		{"number", "f(9223372036854775807, 9223372036854775808, 1e15, 1e999, 1_0.0);", "1_0.0 ~> 11.0"},
		{"number", "declare(ticks=1); while ($a) break 1; \\ASSERT(1); #[A(1)] class B {}"},
		{"number", "f(0.5);" + strings.Repeat(" ", 1000) + "// @generated", "0.5 ~> 1.5"},
		{"string", `f(""); enum A: string { case B = 'b'; case C = <<<'X'` + "\nc\nX; }", `"" ~> "XX"`, "'b' ~> 'bXX'", "<<<'X'\nc\nX ~> ''"},
		{"collection", "f([], [$a]);", "[$a] ~> []"},
		{"condition", "if (true) {} elseif ($a) {} $b ?: $c; while ($d) {}", "$a ~> true", "$a ~> false"},
		{"condition", "$a ? $b : $c;", "$a ~> true", "$a ~> false"},
		{"loop_control", "foreach ($a as $b) break;", "$a ~> []", "break ~> continue"},
		{"loop_control", "while ($a) {} for (;;) {} for (;$b, $c;) {} for (;$d;) {} if ($e) {}", "$a ~> false", "$d ~> false"},
		{"swap_call unwrap_call", "ltrim(...);"},
		{"swap_call", "min($a); max($b);", "min ~> max", "max ~> min"},
		{"unwrap_call", `\array_map($f, $a);`, "$a;"},
		{"unwrap_call", "!abs($a instanceof B); !abs($c);", "abs($a instanceof B) ~> ($a instanceof B)", "abs($c) ~> $c"},
		{"null_argument", "f(null, $a); f(...); [$b];", "$a ~> null"},
		{"drop_argument", "f($a); new class($b, $c) {}; isset($d, $e);", "$b, $c ~> $b"},
		{"remove_statement", "f() ?> <?= g(); ?>"},
		{"f($GLOBALS, $A) -> $A", "f($GLOBALS, $a); f($b, $c);", "f($GLOBALS, $a) ~> $a"},
		{`f("a $B") -> 1`, `f("a $B"); f("a $c");`, `f("a $B") ~> 1`},
		{"return $A -> f($A)", "return $a;", "f($a);"},
		{"f($A) -> return $A;", "f($a);", "return $a;"},
		{"if ($A) { $$$B; } -> $$$B;", "if ($a) { f(); g(); }", "f(); g();"},
		{"if ($A) {} -> f($A)", "if ($a) {}", "f($a);"},
		{"f($A) -> if ($A) {}", "f($a);", "if ($a) {};"},
		{"null_argument", "f(...$a, b: $c);", "$c ~> null"},
		{"loop_control", "switch ($a) { case 1: while ($b) {} } foreach ($c as $d) {}", "$b ~> false", "$c ~> []"},
		{"number", "f(0x7ffffffffffffffe);", "f(9223372036854775807);", "f(9223372036854775805);"},
		{"$A + 0 -> $A - 0", "$a + 0;", "$a - 0;"},
		{"B -> C", "f(B); $a->B; A\\B; function B(B $a) {}", "f(B) ~> f(C)"},
	})
}

func TestAConstantKeepsItsDeclaredType(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"all", "enum A: int { case B = 1 + 2; } enum C: string { case D = 'a' . 'b'; }"},
		{"boolean", "function f(false $a = false, ?BOOL $b = true, $c = TRUE, array $d = [FALSE]) {}", "true ~> false", "TRUE ~> false", "FALSE ~> true"},
		{"arithmetic", "class A { public int $a = B * C + D; public $b = E * F; const int G = H * I; }", "+ ~> -", "E * F ~> E / F"},
		{"number", "class A { public int $a = B / 2; public int $b = B ** 2; public float $c = 0.5; }", "0.5 ~> 1.5"},
		{"string collection bitwise negation comparison", "function f(string $a = 'a', array $b = [B], int $c = C & -D, int $d = E <=> F) {}",
			"'a' ~> ''", "[B] ~> []", "& ~> |", "-D ~> D"},
	})
}

func TestAResultBecomesTheEmptyValueOfItsType(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"return_value", "function f() { return $a; }", "$a ~> null"},
		{"return_value", "fn (): Bool => $a;", "$a ~> true", "$a ~> false"},
		{"return_value", "fn (): string | int => $a;", "$a ~> 0"},
		{"return_value", "fn (): A|false => $a; fn (): float => $b; fn (): string => $c;", "$a ~> false", "$b ~> 0.0", "$c ~> ''"},
		{"return_value", "fn (): array => $a;", "$a ~> []"},
		{"return_value", "fn () => 1; fn () => 'a'; fn &() => $a; function f() { return; } return $b;"},
		{"return_value", "class A { public $a { get { return $b; } } }"},
	})
}

func TestStatementsAreRemovedWhereAPersonCouldForgetThem(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"remove_statement", "echo $a; unset($b); $c++; $d->e = 1; $f = 1; $g; [$h] = $i;", "echo $a; ~> ", "unset($b); ~> ", "$c++; ~> ", "$d->e = 1; ~> "},
		{"remove_statement", "function f() { if ($a) { return; } return $b; }", "return; ~> "},
		{"remove_statement", "function f() { if ($a) { return $b; } }", "return $b; ~> "},
		{"remove_statement", "function f() { while ($a) { return; } }", "return; ~> "},
		{"remove_statement", "while ($a) { function f() { if ($b) return; } $c; }"},
		{"remove_statement", "if ($a) { return; }"},
		{"remove_statement", "function f() { switch ($a) { case 1: return; default: return $b; } }", "return; ~> "},
		{"remove_statement", "function f() { switch ($a) { default: if ($b) { return; } } }", "return; ~> "},
		{"remove_statement", "switch ($a) { case 1: break; default: break; } while ($b) { break; $c; }", "1: break; ~> 1: "},
		// A generator must stay one.
		{"remove_statement", "function f() { yield 1; yield 2; }", "yield 1; ~> ", "yield 2; ~> "},
		{"remove_statement", "function f() { yield 1;yield 2; }", "yield 1; ~> ", "yield 2; ~> "},
		{"remove_statement", "function f() { yield 1; fn () => yield; }"},
		{"remove_statement", "function f() { g(fn () => yield); }", "g(fn () => yield); ~> "},
		{"remove_statement", "g('yield');", ""},
		{"number", "function f() { yield 0.5; }", "0.5 ~> 1.5"},
	})
}

func TestAnOperandStaysWholeWhereverItIsPut(t *testing.T) {
	t.Parallel()
	cases.CheckPrecedence(t, grammar, "a.php", "<?php $x = [(X)];", "$a",
		"fn () => B", "A or $a", "$a = B", "A ? $a : B", "A ?? $a", "$a !== B", "A . $a", "$a % B", "!A", "(int) A", "new C", "A[B]")
}
