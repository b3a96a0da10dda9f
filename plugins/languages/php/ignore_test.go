package php

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
	"github.com/cupel/cupel/schema"
)

func TestNamesAndIgnores(t *testing.T) {
	t.Parallel()
	findings := search(t, map[string]string{
		"infection.json5": `{mutators: {"global-ignore": ["App\\A::old*"], "global-ignoreSourceCodeByRegex": ["Assert::.*"], "@default": true}}`,
		"a.php": "\ufeff<?php\r\nnamespace App;\r\n" + `
			$top = true;
			class A {
				const ON = true; public $open = true;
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
	}, cases.Choose(catalogue, "boolean"))
	var got []string
	for _, mutant := range findings.Mutants {
		got = append(got, mutant.Function+" "+string(mutant.Status))
	}
	want := []string{"<module> ", "A.ON ", "A.$open ", "A.kept ", "A.spared Ignored", "A.partly Ignored", "A.partly Ignored", "A.partly ", "A.older Ignored"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if len(findings.Notes) != 1 || !strings.Contains(findings.Notes[0], "a.php: line 16 does not parse") {
		t.Errorf("notes: %q", findings.Notes)
	}
}

func TestInfectionsNamesAndLinesSpareWhatTheyMatch(t *testing.T) {
	t.Parallel()
	// In each source the trues are spared, and the falses are not.
	for _, row := range []struct{ setting, ignored, source string }{
		{"global-ignore", `"A", "D"`, "f(false); class A { const B = true; function c() { true; } } class AB { const C = false; } class D { const E = true; }"},
		{"global-ignore", `"N\\A::?::2", "*::d"`, "namespace N; class A { function b() { false;\ntrue; } function cc() { false; } function d() { true; } }"},
		{"global-ignore", `"N\\*"`, "namespace M; class A { const B = false; } namespace N; class A { const B = true; } namespace O; class A { const B = false; }"},
		{"global-ignore", `"A"`, "namespace { class A { const B = true; } }"},
		{"global-ignoreSourceCodeByRegex", `"f\\(\\w+\\);", "h.*"`, "\r\nh(true);\ng(); f(false);\r\n\tf(true);\r\nf(false); g();\nf(true);"},
		{"", "", "f(false); /* @infection-ignore-all */f(true); /* other */ f(false); // @infection-ignore-all"},
		{"", "", "class A { #[B] function c(/* @infection-ignore-all */ $d = true) { false; } }"},
		{"", "", "class A { #[B] public /* @infection-ignore-all */ function c() { false; } }"},
		{"", "", "f(false); { /* @infection-ignore-all */ f(true); f(false); }"},
	} {
		source, reason := "<?php "+row.source, "@infection-ignore-all"
		if row.setting != "" {
			reason = row.setting + " in infection.json"
		}
		files := map[string]string{"a.php": source, "infection.json": `{"mutators": {"` + row.setting + `": [` + row.ignored + `]}}`}
		for _, mutant := range search(t, files, cases.Choose(catalogue, "boolean")).Mutants {
			want := schema.Mutant{}
			if mutant.Replacement == "false" {
				want.Status, want.Reason = schema.Ignored, reason
			}
			if mutant.Status != want.Status || mutant.Reason != want.Reason {
				t.Errorf("in %q, the mutant at %d is %q for %q", source, mutant.Start, mutant.Status, mutant.Reason)
			}
		}
	}
}

func TestBrokenSettingsStopASearchUnlessALockOverridesThem(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{"{": "api/infection.json", `{"mutators": {"global-ignoreSourceCodeByRegex": ["("]}}`: "ByRegex"} {
		suite := fixture.Parse(t, "-- api/a.php --\n<?php true;\n-- api/infection.json --\n"+settings).Suite()
		suite.Dir = "api"
		asked := engine.Search{Suite: suite, Files: []string{"api/a.php"}, Mutators: catalogue}
		if found, err := Language.Find(t.Context(), asked); err != nil || len(found.Mutants) != 1 {
			t.Errorf("found %v, %v", found, err)
		}
		asked.OwnSettings = true
		_, err := Language.Find(t.Context(), asked)
		fixture.Refused(t, err, want)
		asked.Files = []string{"gone.php"}
		_, err = Language.Find(t.Context(), asked)
		fixture.Refused(t, err, "gone.php")
	}
}

func TestEachFileHasItsOwnCommentsAndProbes(t *testing.T) {
	t.Parallel()
	project := cases.Project(t, map[string]string{"a.php": "<?php f(true);", "b.php": "<?php /* @infection-ignore-all */ f(true);", "c.php": "<?php f();"})
	found, err := findIn(t.Context(), engine.Search{Files: []string{"a.php", "b.php", "c.php"}, Mutators: cases.Choose(catalogue, "boolean")}, project)
	testcheck.Must(t, err)
	fixture.Expect(t, []schema.MutantStatus{found.Mutants[0].Status, found.Mutants[1].Status}, "", schema.Ignored)
	weaving, err := found.Weave(t.Context(), cases.Numbers(found))
	testcheck.Must(t, err)
	fixture.Expect(t, slices.Sorted(maps.Keys(weaving.Plan.(*phpweave.Program).Traced("helper.php"))), "a.php", "b.php")
}
