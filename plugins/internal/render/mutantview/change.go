package mutantview

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/schema"
)

// leadSpots is how many places of each kind a change's summary starts with.
const leadSpots = 5

// Harms names what a change did, with a phrase for each count above zero.
func Harms(change schema.Change) (phrases []string) {
	add := func(count int, what string) {
		if count > 0 {
			phrases = append(phrases, english.Plural(count, what, ""))
		}
	}
	add(change.Lost, "lost kill")
	add(change.NewSurvivors, "new survivor")
	add(change.NewUncovered, "new uncovered mutant")
	return phrases
}

// Gaps says why a comparison with the base is not whole.
func (b *Block) Gaps() []string { return slices.Concat(b.Change.Gaps, b.Unfinished()) }

// Headline says in a sentence or two what the change did. It is empty in a run without a comparison.
func (b *Block) Headline() string {
	if b.Change == nil {
		return ""
	}
	var text string
	switch harms := Harms(*b.Change); {
	case len(b.Gaps()) > 0 && len(harms) == 0:
		return "This change could not be compared with " + b.Change.Ref + "."
	case len(b.Gaps()) > 0:
		text = fmt.Sprintf("This change has at least %s. It could not be compared in full.", english.WordSeries(harms, "and"))
	case len(harms) == 0:
		text = "This change has no new survivor, no new uncovered code and no lost kill."
	default:
		text = fmt.Sprintf("This change has %s.", english.WordSeries(harms, "and"))
	}
	if b.Change.Uncompared > 0 {
		text += fmt.Sprintf(" %s could not be compared.", english.Plural(b.Change.Uncompared, "mutant", ""))
	}
	return text
}

// A Spot is a Finding that a change is blamed for. Its first mutant is the finding's own.
type Spot struct {
	Mutants []schema.Mutant
	// Line and EndLine are the first and the last on which one of them starts.
	Line, EndLine int
	// Unchecked says that tests run its function, and check nothing that it does.
	Unchecked bool
}

// Lost returns the places whose mutants were detected at the base, and no longer are.
func (b *Block) Lost() []Spot { return b.spots(schema.Lost, schema.Survived, schema.NoCoverage) }

// NewUncovered returns the new code that no test runs.
func (b *Block) NewUncovered() []Spot { return b.spots(schema.Introduced, schema.NoCoverage) }

func (b *Block) spots(blame schema.Blame, statuses ...schema.MutantStatus) (spots []Spot) {
	for _, finding := range b.Findings(filter(b.Missed(), func(mutant schema.Mutant) bool {
		return mutant.Change == blame && slices.Contains(statuses, mutant.Status)
	})) {
		lines := lo.Map(finding.All(), func(mutant schema.Mutant, _ int) int { return b.All.Line(mutant) })
		spots = append(spots, Spot{Mutants: finding.All(), Line: slices.Min(lines), EndLine: slices.Max(lines), Unchecked: finding.Unchecked})
	}
	return spots
}

// Place gives a spot's file and lines.
func (s Spot) Place() string {
	if s.EndLine > s.Line {
		return fmt.Sprintf("%s:%d-%d", s.Mutants[0].File, s.Line, s.EndLine)
	}
	return fmt.Sprintf("%s:%d", s.Mutants[0].File, s.Line)
}

// Command tests a spot's first mutant again, in any checkout of the change.
func (s Spot) Command() string { return "cupel run --mutant " + s.Mutants[0].ID }

// Describe says what is wrong at a spot. code sets off users' text.
func (b *Block) Describe(spot Spot, code func(string) string) string {
	first := spot.Mutants[0]
	text := fmt.Sprintf("no test runs this part of %s (%s)", code(first.Function), english.Plural(len(spot.Mutants), "mutant", ""))
	if first.Status == schema.Survived {
		text = "no test notices " + b.Edit(first, code)
		if more := len(spot.Mutants) - 1; more > 0 {
			text += fmt.Sprintf(", or %s", english.Plural(more, "other change", ""))
		}
	}
	switch {
	case spot.Unchecked:
		text += "; the whole body of " + code(first.Function) + " can go unnoticed"
	case first.LikelyEquivalent:
		text += "; it is likely equivalent"
	case first.Doubt != "" && first.Witness == "" && first.Status == schema.Survived:
		text += "; it is perhaps equivalent"
	}
	if first.Witness != "" {
		text += "; witness: " + code(keepStart(first.Witness, 2*margin))
	}
	if killers := lo.Compact(lo.UniqMap(spot.Mutants, func(mutant schema.Mutant, _ int) string { return mutant.LostKiller })); len(killers) > 0 {
		names := lo.Map(killers[:min(len(killers), consoleRows)], func(name string, _ int) string { return code(keepStart(name, margin)) })
		text += "; at the base, " + english.WordSeries(names, "and") + " did"
	}
	return text
}

var leadingWord, closingWord = regexp.MustCompile(`^\w+`), regexp.MustCompile(`\w$`)

// Edit says in a phrase what a mutant changes. code sets off users' text.
func (b *Block) Edit(mutant schema.Mutant, code func(string) string) string {
	short := func(text string) string { return code(keepStart(strings.Join(strings.Fields(text), " "), margin/2)) }
	text := b.All.Sources[mutant.File].Text
	// An edit may end inside a name, as that of Index to LastIndex does.
	if rest := leadingWord.FindString(text[mutant.End:]); rest != "" && closingWord.MatchString(mutant.Replacement) {
		mutant.End, mutant.Replacement = mutant.End+len(rest), mutant.Replacement+rest
	}
	original := text[mutant.Start:mutant.End]
	added, isAddition := strings.CutSuffix(mutant.Replacement, original)
	switch {
	case strings.TrimSpace(mutant.Replacement) == "":
		return "when " + short(original) + " is removed"
	case isAddition && strings.Trim(original, "} \t\r\n") == "":
		return "when " + short(added) + " is added"
	}
	// In long code, such as a regular expression, the start is cut so that the change shows.
	old, next, shared := []rune(original), []rune(mutant.Replacement), 0
	for shared < min(len(old), len(next)) && old[shared] == next[shared] {
		shared++
	}
	if cut := shared - margin/8; cut > margin/8 {
		return "when " + short("…"+string(old[cut:])) + " becomes " + short("…"+string(next[cut:]))
	}
	return "when " + short(original) + " becomes " + short(mutant.Replacement)
}

type harm struct {
	title string
	spots []Spot
}

func (b *Block) harms() []harm {
	return slices.DeleteFunc([]harm{
		{"No longer caught", b.Lost()},
		{"New survivors", b.spots(schema.Introduced, schema.Survived)},
		{"New code that no test runs", b.NewUncovered()},
		{"Missed, and not compared with the base", b.spots(schema.Uncompared, schema.Survived, schema.NoCoverage)},
	}, func(harm harm) bool { return len(harm.spots) == 0 })
}

func (b *Block) inheritedLine() string {
	return fmt.Sprintf("The base already missed %s here, which the change is not blamed for.", english.Plural(b.Change.Inherited, "logic mutant", ""))
}

// Lead gives what a change did, for the top of summary.md.
func Lead(results *engine.Results, name string) (string, error) {
	block, err := ReadBlock(results, name)
	if err != nil || block.Baseline != nil || block.Change == nil && block.NewExits == 0 {
		return "", err
	}
	var page document
	if block.Change == nil {
		page.addedExits(block)
		return page.String(), nil
	}
	headline := "**" + markdown.Text(block.Headline()) + "**"
	if len(results.Names("mutation")) > 1 {
		headline = markdown.Code("mutation."+name) + ": " + headline
	}
	page.Add(headline)
	page.harms(block, leadSpots)
	page.addedExits(block)
	return page.String(), nil
}

// harms lists up to so many places of each kind.
func (d *document) harms(block *Block, most int) {
	for _, harm := range block.harms() {
		spots, more := first(harm.spots, most)
		var list strings.Builder
		for _, spot := range spots {
			fmt.Fprintf(&list, "- %s: %s. %s\n", markdown.Code(spot.Place()), block.Describe(spot, markdown.Code), markdown.Code(spot.Command()))
		}
		if more > 0 {
			fmt.Fprintf(&list, "- And %s, in `survivors.md`.\n", english.Plural(more, "more place", ""))
		}
		d.Add(harm.title+":", list.String())
	}
}

func (s *screen) change() {
	if s.block.Change == nil {
		return
	}
	s.line("\n  %s", s.Bold(console.Line(s.block.Headline())))
	for _, harm := range s.block.harms() {
		s.line("\n  %s", s.Bold(harm.title))
		spots, more := first(harm.spots, consoleDiffs)
		for _, spot := range spots {
			s.line("    %s  %s", s.Yellow(console.Line(spot.Place())), console.Line(s.block.Describe(spot, Quote)))
			s.line("      %s", s.Dim(console.Line(spot.Command())))
		}
		s.more("    ", more, "place")
	}
}
