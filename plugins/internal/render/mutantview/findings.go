package mutantview

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/schema"
)

// A Finding is missed mutants that one test is likely to kill. The embedded one stands for them all.
type Finding struct {
	schema.Mutant
	// Folded are the others, the most telling first.
	Folded []schema.Mutant
	// Unchecked says that tests run the function and check nothing that it does.
	Unchecked bool

	weight float64
	// change tells the findings that repeat one in another function.
	change string
}

// All returns the finding's mutant, and then those folded under it.
func (f Finding) All() []schema.Mutant { return append([]schema.Mutant{f.Mutant}, f.Folded...) }

// Findings folds some of the block's missed mutants, such as its Survivors, and ranks them: first
// comes what is most likely to be real and to matter. Each mutant is in exactly one finding.
func (b *Block) Findings(mutants []schema.Mutant) (findings []Finding) {
	type sort struct {
		function   [2]string
		status     schema.MutantStatus
		class      schema.Class
		equivalent bool
	}
	sortOf := func(m schema.Mutant) sort {
		// A test that runs some code reaches its mutants of every class.
		return sort{functionOf(m), m.Status, lo.Ternary(m.Status == schema.NoCoverage, "", m.Class), m.LikelyEquivalent}
	}
	functions := lo.GroupBy(b.List, functionOf)
	for _, alike := range lo.PartitionBy(mutants, sortOf) {
		first := alike[0]
		in := function{text: b.All.Sources[first.File].Text, mutants: functions[functionOf(first)]}
		unchecked := first.Status == schema.Survived && first.Class == schema.Logic && !first.LikelyEquivalent && first.Accepted == "" && b.hasAllOf(first) && in.isUnchecked()
		if unchecked {
			findings = append(findings, in.finding(alike, true))
			continue
		}
		for _, folded := range in.fold(alike) {
			findings = append(findings, in.finding(folded, false))
		}
	}
	rank(findings)
	return findings
}

// FindingOf returns the finding that holds a missed mutant, or else one of the mutant alone.
func (b *Block) FindingOf(mutant schema.Mutant) Finding {
	for _, finding := range b.Findings(filter(b.Missed(), func(other schema.Mutant) bool { return functionOf(other) == functionOf(mutant) })) {
		if slices.ContainsFunc(finding.All(), func(other schema.Mutant) bool { return other.ID == mutant.ID }) {
			return finding
		}
	}
	return Finding{Mutant: mutant}
}

// Missed returns the survivors and the uncovered mutants that the policy has not accepted.
func (b *Block) Missed() []schema.Mutant {
	return filter(b.List, func(mutant schema.Mutant) bool { return mutant.Status.Missed() && mutant.Accepted == "" })
}

func functionOf(mutant schema.Mutant) [2]string { return [2]string{mutant.File, mutant.Function} }

// hasAllOf reports whether the run judged every mutant of a mutant's function.
func (b *Block) hasAllOf(mutant schema.Mutant) bool {
	if b.updatesWhole {
		return b.Pending == 0 || !slices.ContainsFunc(b.List, func(m schema.Mutant) bool { return m.Status == schema.Pending && functionOf(m) == functionOf(mutant) })
	}
	return b.Complete || mutant.WholeFunction && len(b.Unfinished()) == 0
}

// A function is the mutants of one, whatever became of them, and the text of its file.
type function struct {
	text    string
	mutants []schema.Mutant
}

const outsideFunctions = "<module>"

func madeBy(mutant schema.Mutant, mutators ...pattern.Name) bool {
	return slices.Contains(mutators, pattern.Name(mutant.Mutator))
}

// erases reports whether a mutant takes away an effect or a result.
func erases(mutant schema.Mutant) bool {
	return madeBy(mutant, pattern.RemoveStatement, pattern.ReturnValue)
}

// crash matches the failure of a test that was stopped by the mutant, and not by a check of its own.
var crash = regexp.MustCompile(`^(panic: runtime error|(Type|Attribute|Name|UnboundLocal|Reference|ZeroDivision|DivisionByZero|ArgumentCount|Index|Key)Error\b)`)

// isUnchecked reports whether every effect and result can go, and no test noticed anything short of a crash.
func (f function) isUnchecked() bool {
	erased := false
	for _, mutant := range f.mutants {
		switch {
		case mutant.Status == schema.Survived:
			erased = erased || erases(mutant) && mutant.Class == schema.Logic
		case mutant.Status == schema.NoCoverage, mutant.Status == schema.CompileError:
		case erases(mutant), mutant.Status != schema.Timeout && (mutant.Status != schema.Killed || !crash.MatchString(mutant.Reason)):
			return false
		}
	}
	return erased && f.mutants[0].Function != outsideFunctions
}

// isTable reports whether the name is that of a constant or a table, which one test can go through.
func (f function) isTable() bool {
	first := f.mutants[0]
	name, head := first.Function[strings.LastIndex(first.Function, ".")+1:], strings.Join(lastLines(f.text[:first.Start], 2), "\n")
	_, declaration, named := strings.Cut(head, name)
	declaration, _, assigned := strings.Cut(declaration, "=")
	return named && assigned && !strings.ContainsAny(declaration, "(\n") && !slices.ContainsFunc(f.mutants, func(mutant schema.Mutant) bool {
		return !madeBy(mutant, pattern.Number, pattern.Boolean, pattern.String, pattern.Collection, pattern.Arithmetic, pattern.Bitwise, pattern.Negation, pattern.Assignment)
	})
}

// fold joins the mutants whose reaches overlap, and then those that make the same change to the same code.
func (f function) fold(mutants []schema.Mutant) [][]schema.Mutant {
	if f.isTable() {
		return [][]schema.Mutant{mutants}
	}
	var groups [][]schema.Mutant
	end, removing := -1, false
	for _, mutant := range slices.SortedStableFunc(slices.Values(mutants), func(a, b schema.Mutant) int { return cmp.Compare(a.Start, b.Start) }) {
		// Statements in a row, each of which can go, are mostly the steps of one thing.
		removes := madeBy(mutant, pattern.RemoveStatement)
		if mutant.Start > end && (!removes || !removing || strings.Trim(f.text[end:mutant.Start], " \t") != "\n") {
			groups, removing = append(groups, nil), false
		}
		removing = removing || removes
		groups[len(groups)-1], end = append(groups[len(groups)-1], mutant), max(end, f.reach(mutant))
	}
	twins := lo.PartitionBy(groups, func(group []schema.Mutant) string {
		// Each stretch that no test runs needs an input of its own.
		if group[0].Status == schema.NoCoverage {
			return group[0].ID
		}
		return strings.Join(lo.Map(group, func(mutant schema.Mutant, _ int) string { return f.change(mutant) }), "\n")
	})
	return lo.Map(twins, func(same [][]schema.Mutant, _ int) []schema.Mutant { return lo.Flatten(same) })
}

// change is the same for two mutants that do the same to lines of the same text.
func (f function) change(mutant schema.Mutant) string {
	return strings.Join([]string{keepStart(strings.TrimSpace(f.line(mutant)), margin), f.text[mutant.Start:mutant.End], mutant.Replacement}, "\n")
}

// reach returns where the code ends that a test for a mutant would check too: its line, the
// block that it switches off, or the stretch that no test runs.
func (f function) reach(mutant schema.Mutant) int {
	end := lineEnd(f.text, max(mutant.Start, mutant.End-1))
	if mutant.Status == schema.NoCoverage {
		if next, found := lo.Find(f.mutants, func(other schema.Mutant) bool { return other.Start > end && wasRun(other) }); found {
			return next.Start - 1
		}
		return len(f.text)
	}
	if switchesOff(mutant) {
		depth := indentation(f.line(mutant))
		for line := range strings.Lines(f.text[min(end+1, len(f.text)):]) {
			if strings.TrimSpace(line) != "" && indentation(line) <= depth {
				break
			}
			end += len(line)
		}
	}
	return end
}

func wasRun(mutant schema.Mutant) bool {
	return mutant.Status == schema.Survived || mutant.Status.Detected()
}

// switchesOff reports whether a mutant keeps a branch from being taken.
func switchesOff(mutant schema.Mutant) bool {
	return madeBy(mutant, pattern.Condition, pattern.ErrorCheck) && strings.HasPrefix(strings.ToLower(mutant.Replacement), "false")
}

// line returns the one on which a mutant starts.
func (f function) line(mutant schema.Mutant) string {
	return f.text[strings.LastIndexByte(f.text[:mutant.Start], '\n')+1 : lineEnd(f.text, mutant.Start)]
}

func lineEnd(text string, offset int) int {
	if length := strings.IndexByte(text[offset:], '\n'); length >= 0 {
		return offset + length
	}
	return len(text)
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
