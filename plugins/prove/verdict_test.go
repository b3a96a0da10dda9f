package prove

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

func TestMain(m *testing.M) {
	// A seed on the command line still wins.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// B is an assertion with another message than A's.
var letters = map[rune]outcome{
	'P': {status: passed}, 'S': {status: skipped}, '-': {status: absent},
	'A': {status: assertion, signature: "a"}, 'B': {status: assertion, signature: "b"},
	'C': {status: crash}, 'c': {status: testCrash}, 'E': {status: subtest}, 'T': {status: timeout},
	'M': {status: missingName}, 'U': {status: unbuilt, borrowed: true}, 'N': {status: notRun, borrowed: true},
}

func outcomesOf(word string) []outcome {
	var outcomes []outcome
	for _, letter := range word {
		outcomes = append(outcomes, letters[letter])
	}
	return outcomes
}

// historyOf reads "subject AA PP AP": a role, the runs before, those after, and the pair alone.
// The role "whole" is that of a file or a run.
func historyOf(line string) *history {
	words := strings.Fields(line)
	test := &history{name: line, root: line, subject: words[0] == "subject", before: outcomesOf(words[1]), after: outcomesOf(words[2])}
	if words[0] == "whole" {
		test.root = ""
	}
	if len(words) > 3 {
		alone := outcomesOf(words[3])
		test.alone = &pair{alone[0], alone[1]}
	}
	return test
}

func evidenceOf(lines ...string) evidence {
	e := evidence{fix: []string{"fix.go"}, accepted: []status{assertion, crash}}
	for _, line := range lines {
		e.tests = append(e.tests, historyOf(line))
	}
	return e
}

const witness = "subject AA PP AP"

func TestVerdicts(t *testing.T) {
	t.Parallel()
	for want, cases := range map[schema.ProofVerdict][][]string{
		schema.Proven: {
			{witness},
			{"subject CCC PPP CP"},
			{witness, "subject PP PP", "subject MM PP", "subject cc PP", "subject EE PP", "subject UU PP", "subject AA PP PP"},
			{witness, "other AA BB", "other SS SS", "other AA PP", "other AP PP", "other TT TT", "other MM AA", "other -- PP"},
		},
		schema.NotProven: {
			{},
			{"other AA PP"},
			{"subject PP PP", "other AA PP"},
			{"subject AA AA"},
			{"subject PP UU"},
			{"subject AA --", "subject -- PP"},
			{"subject cc PP", "other PP AA"},
			{witness, "subject PP AA"},
			{witness, "subject MM AA"},
			{witness, "subject -- PP"},
			{witness, "other PP AB"},
			{witness, "other PP NN"},
		},
		schema.Inconclusive: {
			{"subject AA PP"},
			{"subject AA PP PP"},
			{"subject AA PP AA"},
			{"subject AA PP MP"},
			{"subject A P AP"},
			{"subject AB PP AP"},
			{"subject AC PP AP"},
			{"subject PP AP"},
			{"subject AP PA"},
			{"subject MM PP MP"},
			{"subject cc PP cP"},
			{"subject EE PP EP"},
			{"subject UU PP UP"},
			{"subject NN PP NP"},
			{"subject UU UU"},
			{"subject T P"},
			{"subject MM PP", "subject PP PP"},
			{"subject MM PP", "other PP AA"},
			{"subject SS SS", "subject AA AA"},
			{witness, "subject SS PP"},
			{witness, "subject PP SS"},
			{witness, "subject TT PP"},
			{witness, "subject PA PP"},
			{witness, "other PP PA"},
			{witness, "other PA AA"},
			{witness, "other PP TT"},
		},
	} {
		for _, lines := range cases {
			if got, reason := evidenceOf(lines...).judge(); got != want || reason == "" {
				t.Errorf("%q: got %s (%s), want %s", lines, got, reason, want)
			}
		}
	}
}

func TestCircumstancesThatSpoilAProof(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*evidence){
		"the toolchain differ": func(e *evidence) { e.differences = []string{"go.sum"} },
		"worlds are the same":  func(e *evidence) { e.fix = nil },
		"`accept`":             func(e *evidence) { e.accepted = []status{assertion} },
	} {
		e := evidenceOf("subject CC PP CP")
		spoil(&e)
		if verdict, reason := e.judge(); verdict != schema.Inconclusive || !strings.Contains(reason, name) {
			t.Errorf("%s: got %s: %s", name, verdict, reason)
		}
	}
}

func TestATestRunsAloneOnlyWhereThatCanProve(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		lines []string
		want  int
	}{
		{[]string{"subject AA PP"}, 0},
		{[]string{"subject MM PP", "subject AA PP"}, 1},
		{[]string{"subject AA PP PP", "subject CC PP"}, 1},
		{[]string{witness, "subject AA PP"}, -1},
		{[]string{"subject AA PP", "other PP AA"}, -1},
		{[]string{"subject PP PP"}, -1},
	} {
		e := evidenceOf(test.lines...)
		if got := slices.Index(e.tests, e.unconfirmed()); got != test.want {
			t.Errorf("%q: got %d, want %d", test.lines, got, test.want)
		}
	}
}

// lines draws histories, most of them close to a proof.
var lines = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
	word := func(likely ...string) string {
		return rapid.OneOf(rapid.SampledFrom(likely), rapid.SampledFrom(likely), rapid.StringMatching(`[-PSABCcETMUN]{2}`)).Draw(t, "runs")
	}
	role := rapid.SampledFrom([]string{"subject", "other"}).Draw(t, "role")
	return strings.Join([]string{role, word("AA", "CC", "PP", "MM"), word("PP"), word("AP", "CP", "")}, " ")
}), 0, 4)

// TestProvenKeepsEveryCondition states the conditions again, in another form.
func TestProvenKeepsEveryCondition(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			drawn := lines.Draw(t, "tests")
			verdict, _ := evidenceOf(drawn...).judge()
			if again, _ := evidenceOf(rapid.Permutation(drawn).Draw(t, "order")...).judge(); again != verdict {
				t.Fatalf("%s, and in another order %s", verdict, again)
			}
			shown, spoiled := false, false
			for _, line := range drawn {
				words := strings.Fields(line)
				before, after := words[1], words[2]
				if words[0] == "other" {
					spoiled = spoiled || strings.Contains(before, "P") && strings.Trim(after, "PS-") != ""
					continue
				}
				shown = shown || slices.Contains([]string{"AA AP", "AA BP", "BB AP", "BB BP", "CC CP"}, before+" "+strings.Join(words[3:], ""))
				spoiled = spoiled || after != "PP" || before[0] != before[1] || strings.ContainsAny(before, "ST-")
			}
			if (verdict == schema.Proven) != (shown && !spoiled) {
				t.Fatalf("%s, though shown is %v and spoiled is %v", verdict, shown, spoiled)
			}
		}
	})
}

func TestNoShortRhythmFollowsTheOrderOfRuns(t *testing.T) {
	t.Parallel()
	p := &proof{change: &change{before: new(engine.World), after: new(engine.World)}}
	for repeat := leastRuns; repeat < 9; repeat++ {
		var order []*engine.World
		for round := range repeat + 1 {
			order = append(order, p.turn(round)...)
		}
		for period := 1; period <= 4; period++ {
			if slices.Equal(order[period:], order[:len(order)-period]) {
				t.Errorf("with repeat = %d, a test that cycles every %d runs looks like a fix", repeat, period)
			}
		}
	}
}

func TestTheFirstRunsAreAfterBeforeBeforeAfter(t *testing.T) {
	t.Parallel()
	before, after := new(engine.World), new(engine.World)
	p := &proof{change: &change{before: before, after: after}}
	if !slices.Equal(slices.Concat(p.turn(0), p.turn(1), p.turn(2), p.turn(3)), []*engine.World{after, before, before, after, before, after, after, before}) {
		t.Error("the rounds do not follow the Thue-Morse sequence")
	}
}
