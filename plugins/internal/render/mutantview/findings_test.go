package mutantview_test

import (
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

const billing = `RATES = [
    11,
    12,
]

def fee(total, member):
    if total >= 5000 and member:
        credit(total)

        return 0
    base = total * 3
    if cached:
        return base
    return base + 499
`

// survivor has its id for a replacement, unless it is one of a condition.
func survivor(id, mutator, old string, edits ...func(*schema.Mutant)) schema.Mutant {
	start := strings.Index(billing, old)
	mutant := schema.Mutant{
		ID: id, File: "billing.py", Function: lo.Ternary(start < strings.Index(billing, "def"), "RATES", "fee"), Start: start, End: start + len(old),
		Replacement: lo.Ternary(mutator == "condition", "False", id), Mutator: mutator, Class: schema.Logic, Status: schema.Survived,
	}
	for _, edit := range edits {
		edit(&mutant)
	}
	return mutant
}

func ended(status schema.MutantStatus, reason string) func(*schema.Mutant) {
	return func(mutant *schema.Mutant) { mutant.Status, mutant.Reason = status, reason }
}

func billingBlock(mutants ...schema.Mutant) *mutantview.Block {
	all := &schema.Mutants{Sources: map[string]schema.Source{"billing.py": {Text: billing}}, Tests: []schema.TestName{{Name: "test_fee"}}, List: mutants}
	return &mutantview.Block{Mutation: schema.Mutation{Complete: true}, All: all, List: mutants}
}

// outline writes findings as "lead+folded", with a "!" after one whose function is unchecked.
func outline(block *mutantview.Block) string {
	return strings.Join(lo.Map(block.Findings(block.Missed()), func(finding mutantview.Finding, _ int) string {
		return strings.Join(lo.Map(finding.All(), func(mutant schema.Mutant, _ int) string { return mutant.ID }), "+") + lo.Ternary(finding.Unchecked, "!", "")
	}), " ")
}

var (
	asserted  = ended(schema.Killed, "AssertionError: assert 1 == 2")
	uncovered = ended(schema.NoCoverage, "")
)

func TestWhatOneTestWouldKillIsFolded(t *testing.T) {
	t.Parallel()
	checked := survivor("checked", "number", "499", asserted)
	for want, mutants := range map[string][]schema.Mutant{
		"edge+more times":     {survivor("edge", "boundary", ">="), survivor("more", "number", "5000"), survivor("times", "number", "3"), checked},
		"call+off+zero times": {survivor("off", "condition", "total >= 5000 and member"), survivor("call", "remove_statement", "credit(total)"), survivor("zero", "number", "return 0"), survivor("times", "number", "3"), checked},
		"first+second":        {survivor("first", "number", "11"), survivor("second", "number", "12")},
		"edge text":           {survivor("edge", "boundary", ">="), survivor("text", "string", "member:", func(m *schema.Mutant) { m.Class = schema.Text })},
		"more edge":           {survivor("edge", "boundary", ">=", func(m *schema.Mutant) { m.LikelyEquivalent = true }), survivor("more", "number", "5000")},
		"call+times shortcut": {survivor("call", "remove_statement", "credit(total)", uncovered), survivor("times", "number", "3", uncovered), survivor("run", "condition", "cached", asserted), survivor("shortcut", "number", "499", uncovered)},
	} {
		testcheck.Equal(t, outline(billingBlock(mutants...)), want)
	}
}

func TestFindingsAreRankedByWhatIsKnownOfThem(t *testing.T) {
	t.Parallel()
	rank := func(edge, times func(*schema.Mutant)) string {
		return outline(billingBlock(survivor("edge", "boundary", ">=", edge), survivor("times", "arithmetic", "*", times), survivor("plus", "number", "499")))
	}
	plain := func(*schema.Mutant) {}
	testcheck.Equal(t, rank(plain, plain), "times edge plus")
	testcheck.Equal(t, rank(func(m *schema.Mutant) { m.Witness = "fee(5000) gives 0" }, plain), "edge times plus")
	testcheck.Equal(t, rank(func(m *schema.Mutant) { m.Witness, m.WeakWitness = "_fee(5000) gives 0", true }, plain), rank(plain, plain))
	testcheck.Equal(t, rank(ended(schema.Survived, "the value changed in these tests, and none checked it"), plain), "times plus edge")
	testcheck.Equal(t, rank(func(m *schema.Mutant) { m.Doubt = "it is ruled out" }, func(m *schema.Mutant) { m.LikelyEquivalent = true }), "plus edge times")
}

func TestAFunctionIsCalledOutOnlyIfNoCheckNoticesAnythingInIt(t *testing.T) {
	t.Parallel()
	with := func(last schema.Mutant) *mutantview.Block {
		return billingBlock(survivor("edge", "boundary", ">="), survivor("call", "remove_statement", "credit(total)"), last)
	}
	crashed := ended(schema.Killed, "TypeError: unsupported operand")
	testcheck.Equal(t, outline(with(survivor("result", "return_value", "base + 499"))), "result+call+edge!")
	testcheck.Equal(t, outline(with(survivor("none", "assignment", "total * 3", crashed))), "call+edge!")
	for _, last := range []schema.Mutant{
		survivor("plus", "number", "499", asserted), survivor("result", "return_value", "base + 499", crashed), survivor("plus", "number", "499", ended(schema.Pending, "")),
	} {
		testcheck.Equal(t, outline(with(last)), "call edge")
	}

	narrowed := with(survivor("result", "return_value", "base + 499"))
	narrowed.Complete, narrowed.Since, narrowed.Incomplete = false, "main", []string{mutantview.SinceReason("main")}
	testcheck.Equal(t, outline(narrowed), "result call edge")
	for i := range narrowed.List {
		narrowed.List[i].WholeFunction, narrowed.List[i].Change = true, schema.Lost
	}
	testcheck.Equal(t, outline(narrowed), "result+call+edge!")
	reporttest.Contains(t, narrowed.Describe(narrowed.Lost()[0], mutantview.Quote), "or 2 other changes; the whole body of `fee` can go unnoticed")
}

func TestInsightsShowInEveryView(t *testing.T) {
	t.Parallel()
	stage := reporttest.Shop()
	stage.Mutants.List[0].Witness, stage.Mutants.List[5].Mutator = "Shipping(5000) gives 0, and 499 with the mutant", "return_value"
	stage.Mutants.List[6].LikelyEquivalent, stage.Mutants.List[3].Witness = true, "Shipping(1) logs 1"
	got := view(t, stage)
	for _, text := range []string{got.console, got.summary, got.survivors} {
		reporttest.Contains(t, text, "aa01", "Witness: Shipping(5000) gives 0, and 499 with the mutant.", "ee06", "The whole body of Tax can go unnoticed", "ee07", "Likely equivalent",
			"cc04", "Witness: Shipping(1) logs 1.")
	}
}

func TestAnUncoveredMutantSaysHowNearTheTestsCome(t *testing.T) {
	t.Parallel()
	call := survivor("call", "remove_statement", "credit(total)", uncovered)
	reached := func(m *schema.Mutant) { m.CoveredBy = []int32{0, 0} }
	for want, others := range map[string][]schema.Mutant{
		"No test reaches this code. Line 7 is the nearest that runs, in test_fee and 1 other test.": {survivor("edge", "boundary", ">=", reached), survivor("plus", "number", "499", reached)},
		"No test reaches this code, or any other mutant of fee.":                                    {survivor("rate", "number", "11")},
		"No test reaches this code, or any other mutant of its file.":                               nil,
	} {
		testcheck.Equal(t, billingBlock(append(others, call)...).WhyUncovered(call), want)
	}
}

func TestChangedCharactersAreMarked(t *testing.T) {
	t.Parallel()
	long := "\t" + strings.Repeat("é", 60)
	under := "  \t" + strings.Repeat(" ", 60)
	for _, test := range [][2]mutantview.Diff{
		{{"- " + long + " >= b", "+ " + long + " > b"}, {"- " + long + " >= b", under + " ^^", "+ " + long + " > b", under + " ^"}},
		{{"- " + long + " 5000", "+ " + long + " 5001"}, {"- " + long + " 5000", under + " ^^^^", "+ " + long + " 5001", under + " ^^^^"}},
		{{"- " + long + "(!a)", "+ " + long + "(a)"}, {"- " + long + "(!a)", under + " ^", "+ " + long + "(a)"}},
		{{"- a >= b", "+ a > b"}, {"- a >= b", "+ a > b"}},
		{{"- " + long, "+ pass"}, {"- " + long, "+ pass"}},
	} {
		testcheck.Equal(t, test[0].Marked(), test[1])
	}
	colored := reporttest.NameColors(mutantview.Diff{"- a >= b", "+ a > b"}.Console("", true))
	testcheck.Equal(t, colored, "«red - a »«red «reverse >=»»«red  b»\n«green + a »«green «reverse >»»«green  b»\n")
}

func TestTheSameChangeToTheSameCodeIsOneFinding(t *testing.T) {
	t.Parallel()
	block := billingBlock(survivor("first", "number", "11"), survivor("second", "number", "12"), survivor("third", "number", "]"))
	block.All.Sources["billing.py"] = schema.Source{Text: "put(1)\nput(1)\nget(1)\n"}
	for i := range block.List {
		block.List[i].Start, block.List[i].End, block.List[i].Replacement = 7*i+4, 7*i+5, "2"
	}
	testcheck.Equal(t, outline(block), "first+second third")
}

func TestAnEditIsNamedByWholeWordsAndWhereItDiffers(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("ab ", 20)
	for want, edit := range map[string][3]string{
		"when `.Index` becomes `.LastIndex`":                   {"s.Index(a)", ".", ".Last"},
		"when `…ab ab ab ab ab +` becomes `…ab ab ab ab ab *`": {long + "+", long + "+", long + "*"},
	} {
		block := &mutantview.Block{All: &schema.Mutants{Sources: map[string]schema.Source{"": {Text: edit[0]}}}}
		start := strings.Index(edit[0], edit[1])
		testcheck.Equal(t, block.Edit(schema.Mutant{Start: start, End: start + len(edit[1]), Replacement: edit[2]}, mutantview.Quote), want)
	}
}

func TestStatementsInARowThatCanEachGoAreOneFinding(t *testing.T) {
	t.Parallel()
	block := billingBlock(survivor("a", "remove_statement", "11"), survivor("b", "remove_statement", "11"), survivor("c", "remove_statement", "11"))
	block.Complete, block.All.Sources["billing.py"] = false, schema.Source{Text: "a()\n  b()\n\nc()\n"}
	for i, start := range []int{0, 6, 11} {
		block.List[i].Start, block.List[i].End = start, start+3
	}
	testcheck.Equal(t, outline(block), "a+b c")
}
