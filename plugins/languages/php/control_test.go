package php

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/cases"
)

// checkLabels takes rows for cases.CheckLabels. Each source is the body of a function.
func checkLabels(t *testing.T, rows [][]string) {
	t.Helper()
	const head = "<?php function f($a, $b, int $i, int $j, float $y, string $r, string $q, int &$k, ?int $n) {"
	for _, row := range rows {
		plain, _, _ := cases.Marks(row[1])
		cases.CheckLabels(t, row, head, search(t, map[string]string{"a.php": head + plain + "}"}, cases.Choose(catalogue, row[0])))
	}
}

func TestOnlyProvenMutantsAreEquivalent(t *testing.T) {
	t.Parallel()
	checkLabels(t, [][]string{
		{"all", "if ($a && $b) { g(); } elseif («!$a && !$b») {}", "equivalent"},
		{"all", "switch (true) { case $a: g(); break; case «!$a && !$b»: break; }", "equivalent"},
		{"all", "switch ($a) { case «1»: case 2: g(); }", "kept"},
		{"all", "while ($b) switch ($a) { case «1»: break 2; }", "kept"},
		{"all", "if («g(1)») {}", "kept"},

		{"boundary", "if ($i === $j) { return 0; } elseif («$i < $j») { return 1; }", "equivalent"},
		{"boundary", "if ($y == 0) throw $a; return «$y < 0»;", "equivalent"},
		{"boundary", "if (count($a) === 2) return 0; return «count($a) > 2»;", "equivalent"},
		{"boundary", "if ($y === 0) return 0; return «$y < 0»;", "doubted"},
		{"boundary", "if ($r === $q) return 0; return «$r < $q»;", "doubted"},
		{"boundary", "if ($n === 0) return 0; return «$n < 0»;", "doubted"},
		{"boundary", "if ($i === $j) return 0; g($i); return «$i < $j»;", "kept"},
		{"boundary", "if ($k === $j) return 0; g(); return «$k < $j»;", "kept"},
		{"boundary", "$c = &$i; if ($i === $j) return 0; $c = $j; return «$i < $j»;", "kept"},
		{"boundary", "if ($i === $j) return 0; [$i] = $a; return «$i < $j»;", "kept"},
		{"boundary", "if ($i === $j) return 0; extract($a); return «$i < $j»;", "kept"},

		{"boundary", "return «$i > $j» ? $i : $j;", "equivalent"},
		{"unwrap_call", "return «(int) $i + (string) $r»;", "equivalent"},
		{"unwrap_call", "return «(int) $y + (int) $n + (float) ($i + $j)»;", "kept"},

		{"all", "«$c = 1;» if ($a) { $c = 2; } else { $c = 3; } return $c;", "equivalent"},
		{"all", "if ($b) { «$a = null;» } g();", "doubted"},
		{"all", `«$c = 1;» return "$c";`, "kept"},
		{"all", "«$c = 1;» return compact('c');", "kept"},
		{"all", "«$k = 1;»", "kept"},
		{"all", "static $c; «$c = 1;»", "kept"},
		{"all", "$h = function () use (&$c) {}; «$c = 1;»", "kept"},
		{"all", "$h = [&$c]; «$c = 1;» return $h;", "kept"},
		{"all", "«$_SESSION = 1;»", "kept"},
		{"all", "$a->bind($c); «$c = 1;» $a->execute();", "kept"},
	})
}

func TestLoggingIsClassedApart(t *testing.T) {
	t.Parallel()
	checkLabels(t, [][]string{
		{"all", `«$this->logger?->info('a', ['n' => $i + 1]); Log::channel('b')->alert('c'); \error_log(sprintf('%d', $i - 1));»`, "logging"},
		{"all", `«if ($i > 3) { fwrite(STDERR, 'a'); } $io->progressAdvance(1);»`, "logging"},
		{"all", `«fwrite($a, 'a'); $this->catalog->info(1); echo 1;»`, "kept"},
	})
}
