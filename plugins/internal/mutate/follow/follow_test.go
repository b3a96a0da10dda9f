package follow

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

var (
	swaps    = map[string]string{">=": ">", ">": ">=", "<": "<=", "+": "-", "-": "+", "*": "/", "true": "false", "false": "true"}
	mutable  = regexp.MustCompile(`>=|[<>+*-]|\b(true|false|\d+)\b`)
	declared = regexp.MustCompile(`func (\w+)`)
)

// versionOf has a mutant for each operator, boolean and number in some files.
func versionOf(code map[string]string) Version {
	version := Version{Code: code}
	for _, file := range slices.Sorted(maps.Keys(code)) {
		for _, span := range mutable.FindAllStringIndex(code[file], -1) {
			text, functions := code[file][span[0]:span[1]], declared.FindAllStringSubmatch(code[file][:span[0]], -1)
			mutant := schema.Mutant{File: file, Start: span[0], End: span[1], Mutator: "swap", Replacement: swaps[text], Function: functions[len(functions)-1][1]}
			if mutant.Replacement == "" {
				mutant.Mutator, mutant.Replacement = "number", text+"1"
			}
			version.Mutants = append(version.Mutants, mutant)
		}
	}
	return version
}

func describe(version Version, at int) string {
	mutant := version.Mutants[at]
	return mutant.Function + ":" + version.Code[mutant.File][mutant.Start:mutant.End]
}

// unpaired lists the mutants of the later version that have no counterpart.
func unpaired(old, now map[string]string) string {
	version, paired := versionOf(now), map[int]bool{}
	for _, pair := range Match(versionOf(old), version) {
		paired[pair.New] = true
	}
	var left []string
	for at := range version.Mutants {
		if !paired[at] {
			left = append(left, describe(version, at))
		}
	}
	return strings.Join(left, " ")
}

func TestOnlyWhatAChangeBringsIsNew(t *testing.T) {
	const fee, tax = "func fee(total) { if total > 100 { return 0 }; return total * 5 }\n", "func tax(net) { return net + 20 }\n"
	old := map[string]string{"a": fee + tax}
	for name, c := range map[string]struct {
		now  map[string]string
		want string
	}{
		"renamed local":     {map[string]string{"a": strings.ReplaceAll(fee, "total", "sum") + tax}, ""},
		"renamed function":  {map[string]string{"a": strings.ReplaceAll(fee, "fee", "charge") + tax}, ""},
		"reformatted":       {map[string]string{"a": "func fee(\n total,\n) {\n if (total > 100) {\n  return 0\n }\n return (total * 5)\n}\n" + tax}, ""},
		"reordered":         {map[string]string{"a": tax + fee}, ""},
		"moved":             {map[string]string{"a": tax, "b": fee}, ""},
		"moved and renamed": {map[string]string{"a": tax, "b": strings.NewReplacer("fee", "charge", "total", "sum").Replace(fee)}, ""},
		"extracted":         {map[string]string{"a": "func fee(total) { if free(total) { return 0 }; return total * 5 }\nfunc free(total) { return total > 100 }\n" + tax}, ""},
		"copied":            {map[string]string{"a": fee + tax, "b": strings.ReplaceAll(tax, "tax", "duty")}, "duty:+ duty:20"},
		"branch added":      {map[string]string{"a": strings.Replace(fee, "{ if", "{ if total < 7 { return true }; if", 1) + tax}, "fee:< fee:7 fee:true"},
		"operator changed":  {map[string]string{"a": strings.Replace(fee, ">", ">=", 1) + tax}, "fee:>="},
	} {
		t.Run(name, func(t *testing.T) { testcheck.Equal(t, unpaired(old, c.now), c.want) })
	}
}

func TestEqualCodeIsPairedByItsSurroundings(t *testing.T) {
	old := versionOf(map[string]string{"a": "func f() { n = 0; left = a + b; right = c + d }"})
	now := versionOf(map[string]string{"a": "func f() { n = 0; extra = x + y; left = a + b; right = c + d }"})
	testcheck.Equal(t, Match(old, now), []Pair{{Old: 0, New: 0}, {Old: 1, New: 2}, {Old: 2, New: 3}})
}

func TestEveryMutantIsFollowedThroughARandomRefactoring(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		var functions []string
		for i := range 2 + random.IntN(5) {
			body := ""
			for range 1 + random.IntN(4) {
				body += fmt.Sprintf("v%d = v%d %s %d; ", random.IntN(3), random.IntN(3), []string{"+", "-", "*", ">"}[random.IntN(4)], random.IntN(4))
			}
			functions = append(functions, fmt.Sprintf("func f%d() { %s}\n", i, body))
		}
		old, code := versionOf(map[string]string{"a": strings.Join(functions, "")}), map[string]string{}
		for _, at := range random.Perm(len(functions)) {
			edit := [][]string{{"v1", "renamed"}, {"; ", "\n\t"}, {"v", "w"}}[random.IntN(3)]
			code[[]string{"a", "b"}[random.IntN(2)]] += strings.ReplaceAll(functions[at], edit[0], edit[1])
		}
		now := versionOf(code)
		pairs := Match(old, now)
		if len(pairs) != len(now.Mutants) {
			t.Fatalf("seed %d: %d of %d are paired", seed, len(pairs), len(now.Mutants))
		}
		for _, pair := range pairs {
			if before, after := describe(old, pair.Old), describe(now, pair.New); before != after {
				t.Fatalf("seed %d: %s is paired with %s\n%v\n%v", seed, before, after, old.Code, code)
			}
		}
	}
}
