package schema_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/cupel/cupel/schema"
)

func TestMain(m *testing.M) {
	// A seed on the command line still wins.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func oneMutant(text, old string) schema.Mutants {
	start := strings.Index(text, old)
	return schema.Mutants{
		Sources: map[string]schema.Source{"a.py": {Language: "python", Text: text}},
		Tests:   []schema.TestName{{Name: "test_a"}},
		List: []schema.Mutant{{
			ID: "m1", Block: "code", File: "a.py", Start: start, End: start + len(old), Replacement: "-", Status: schema.Killed, KilledBy: []int32{0},
		}},
	}
}

func encodeMutants(t rapid.TB, mutants schema.Mutants) string {
	t.Helper()
	data, err := json.Marshal(mutants)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func checkRoundTrip(t rapid.TB, mutants schema.Mutants) {
	t.Helper()
	var read schema.Mutants
	if err := json.Unmarshal([]byte(encodeMutants(t, mutants)), &read); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(mutants, read, cmpopts.EquateEmpty()); diff != "" {
		t.Fatal(diff)
	}
}

func TestMutantColumnsCountUTF16Units(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"a + b":           `"start":{"line":1,"column":3},"end":{"line":1,"column":4}`,
		"\ufeffa + b":     `"start":{"line":1,"column":4},"end":{"line":1,"column":5}`,
		"x\r\n'é😀' + b":   `"start":{"line":2,"column":7},"end":{"line":2,"column":8}`,
		"x\r\u2028\xe9 +": `"start":{"line":1,"column":6},"end":{"line":1,"column":7}`,
	} {
		if got := encodeMutants(t, oneMutant(text, "+")); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestMutantsSurviveARoundTrip(t *testing.T) {
	t.Parallel()
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "\n", "\r\n", "\r", "é", "😀", "\ufeff", "\ufffd", "\xe9", "<", "\x00"}))
	rapid.Check(t, func(t *rapid.T) {
		mutants := schema.Mutants{Sources: map[string]schema.Source{}}
		for i := range 30 {
			mutants.Tests = append(mutants.Tests, schema.TestName{File: []string{"z", "", "a"}[i%3], Name: fmt.Sprint("test", i/2)})
		}
		tests := rapid.SliceOfN(rapid.Int32Range(0, 29), 0, 40)
		parts := map[string][]string{"a.go": pieces.Draw(t, "a"), "b.go": pieces.Draw(t, "b")}
		for _, block := range []string{"one", "two"} {
			for _, file := range []string{"a.go", "b.go"} {
				mutants.Sources[file] = schema.Source{Language: "go", Text: strings.Join(parts[file], "")}
				ends := rapid.SliceOfN(rapid.IntRange(0, len(parts[file])), 2, 2).Draw(t, "ends")
				mutants.List = append(mutants.List, schema.Mutant{
					ID: file, Block: block, File: file, Mutator: "m", Class: schema.Text, Function: "f", Reason: "r", Accepted: "why", Capped: block == "two",
					Start: len(strings.Join(parts[file][:slices.Min(ends)], "")), End: len(strings.Join(parts[file][:slices.Max(ends)], "")),
					Replacement: strings.Join(pieces.Draw(t, "replacement"), ""), Status: schema.Timeout,
					KilledBy: tests.Draw(t, "killers"), CoveredBy: tests.Draw(t, "covering"),
				})
			}
		}
		checkRoundTrip(t, mutants)
	})
}

func TestMutantsOfTwoBlocksHaveTheirOwnIDs(t *testing.T) {
	t.Parallel()
	mutants := oneMutant("a + b", "+")
	mutants.List = append(mutants.List, mutants.List[0])
	mutants.List[1].Block = "other"
	if got := encodeMutants(t, mutants); !strings.Contains(got, `"id":"m1"`) || !strings.Contains(got, `"id":"m1@other"`) {
		t.Error(got)
	}
}

func TestManyCoveringTestsAreWrittenOnce(t *testing.T) {
	t.Parallel()
	mutants := oneMutant("a + b", "+")
	mutant := mutants.List[0]
	for i := range int32(500) {
		mutants.Tests, mutant.CoveredBy = append(mutants.Tests, schema.TestName{Name: "t"}), append(mutant.CoveredBy, i)
	}
	mutants.List = slices.Repeat([]schema.Mutant{mutant}, 1000)
	if size := len(encodeMutants(t, mutants)); size > 300*len(mutants.List) {
		t.Errorf("it takes %d bytes a mutant", size/len(mutants.List))
	}
}

func TestAMutantOutsideItsSourceIsNotWritten(t *testing.T) {
	t.Parallel()
	for _, outside := range []schema.Mutant{{File: "a.py", End: 6}, {File: "a.py", Start: -1}, {File: "a.py", Start: 2, End: 1}, {File: "b.py"}} {
		mutants := oneMutant("a + b", "+")
		mutants.List[0] = outside
		if _, err := json.Marshal(mutants); err == nil || !strings.Contains(err.Error(), "lies outside the source of "+outside.File) {
			t.Error(outside, err)
		}
	}
}

func TestEachDistinctSetOfTestsIsKeptOnce(t *testing.T) {
	t.Parallel()
	mutants := oneMutant("a + b", "+")
	var all []int32
	for i := range int32(21) {
		mutants.Tests, all = append(mutants.Tests, schema.TestName{Name: "t"}), append(all, i)
	}
	other := append(slices.Clone(all[:20]), 21)
	mutants.List = nil
	for i, covering := range [][]int32{all, other, all, all[:20]} {
		mutants.List = append(mutants.List, schema.Mutant{ID: fmt.Sprint(i, "@code"), Block: "code", File: "a.py", Status: schema.Survived, CoveredBy: covering})
	}
	checkRoundTrip(t, mutants)
	written := encodeMutants(t, mutants)
	for text, want := range map[string]int{`"coveredBySet":0`: 2, `"coveredBySet":1`: 1, `"coveredBy":`: 1, "Base64": 0, `"thresholds":{"high":80,"low":60}`: 1} {
		if got := strings.Count(written, text); got != want {
			t.Errorf("%s stands %d times", text, got)
		}
	}
}

func TestJoinedMutantsAreInOrderAndShareTheirTests(t *testing.T) {
	t.Parallel()
	a, b, c := schema.TestName{Name: "a"}, schema.TestName{Name: "b"}, schema.TestName{Name: "c"}
	first := &schema.Mutants{Sources: map[string]schema.Source{"x": {}}, Tests: []schema.TestName{a, b}, List: []schema.Mutant{{ID: "1", Start: 5, KilledBy: []int32{1}}}}
	second := &schema.Mutants{Sources: map[string]schema.Source{"y": {}}, Tests: []schema.TestName{c, b}, List: []schema.Mutant{
		{ID: "2", Block: "z"}, {ID: "3", Start: 2, KilledBy: []int32{0}, CoveredBy: []int32{1, 0}},
	}}
	want := &schema.Mutants{Sources: map[string]schema.Source{"x": {}, "y": {}}, Tests: []schema.TestName{a, b, c}, List: []schema.Mutant{
		{ID: "3", Start: 2, KilledBy: []int32{2}, CoveredBy: []int32{1, 2}}, {ID: "1", Start: 5, KilledBy: []int32{1}}, {ID: "2", Block: "z"},
	}}
	if diff := cmp.Diff(want, schema.JoinMutants(nil, first, second)); diff != "" || second.List[1].KilledBy[0] != 0 {
		t.Error(diff, second.List)
	}
}

func TestDamagedMutantsAreRefused(t *testing.T) {
	t.Parallel()
	good := encodeMutants(t, oneMutant("a + b", "+"))
	for _, damage := range [][3]string{
		{`"name":"cupel"`, `"name":"other"`, "not a mutation report that cupel wrote"},
		{`"column":4`, `"column":7`, "no line 1, column 7"},
		{`"end":{"line":1`, `"end":{"line":2`, "no line 2"},
		{`"column":4`, `"column":2`, "ends before it starts"},
		{`"Killed"`, `"Eaten"`, `"Eaten" is not a status`},
		{`"killedBy":["0"]`, `"killedBy":["1"]`, `no test "1"`},
		{`"id":"0"`, `"id":"5"`, "test 0 is missing"},
		{`"block"`, `"coveredBySet":0,"block"`, "no set of tests 0"},
		{`"files"`, `"testSets":[[1]],"files"`, "no test 1"},
		{`"files"`, `"testSets":[[0,-1]],"files"`, "no test -1"},
		{`"block"`, `"coveredBySet":-1,"block"`, "no set of tests -1"},
		{`"killedBy":["0"]`, `"killedBy":["first"]`, `no test "first"`},
		{`"start":{"line":1`, `"start":{"line":0`, "no line 0"},
		{`"schemaVersion":"2"`, `"schemaVersion":2`, "schemaVersion"},
		{`"files":{`, `"files":{"b.py":null,`, "b.py has no source"},
	} {
		err := json.Unmarshal([]byte(strings.Replace(good, damage[0], damage[1], 1)), new(schema.Mutants))
		if err == nil || !strings.Contains(err.Error(), damage[2]) {
			t.Errorf("with %s the error is %v, want %q", damage[1], err, damage[2])
		}
	}
}

// Whatever is read must be safe to show, and must come back the same once written.
func FuzzMutants(f *testing.F) {
	f.Add(encodeMutants(f, oneMutant("\ufeffx\r\n'😀\xe9' + b", "+")))
	f.Fuzz(func(t *testing.T, data string) {
		var mutants schema.Mutants
		if json.Unmarshal([]byte(data), &mutants) != nil {
			return
		}
		for _, mutant := range mutants.List {
			if mutants.Line(mutant) < 1 {
				t.Fatalf("%+v has no line", mutant)
			}
		}
		checkRoundTrip(t, mutants)
	})
}
