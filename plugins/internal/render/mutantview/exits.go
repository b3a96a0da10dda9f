package mutantview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/schema"
)

// ExitPlace gives an exit's file and line, or its name where those are unknown.
func ExitPlace(exit schema.Exit) string {
	switch {
	case exit.File == "":
		return exit.Name
	case exit.Line == 0:
		return exit.File
	}
	return fmt.Sprintf("%s:%d", exit.File, exit.Line)
}

// DescribeExit says what stays out, and why.
func DescribeExit(exit schema.Exit) string {
	what := exit.Name
	if exit.Kind == schema.ExitIgnored {
		what = english.Plural(exit.Mutants, "mutant", "") + " of " + exit.Name
	}
	return strings.TrimPrefix(keepStart(what, margin)+": "+keepStart(exit.Reason, 2*margin), ": ")
}

// CountExits says how many exits there are of each kind.
func CountExits(counts map[schema.ExitKind]int) string {
	var parts []string
	for _, kind := range schema.ExitKinds() {
		if counts[kind] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	return strings.Join(parts, ", ")
}

// WorstCaseReason says why a locked verdict was judged on other scores than the block's.
func (b *Block) WorstCaseReason() string {
	worst := b.WorstCase
	shown, more := first(lo.Filter(b.Exits, func(exit schema.Exit, _ int) bool { return slices.Contains(worst.Kinds, exit.Kind) }), consoleRows)
	places := lo.Map(shown, func(exit schema.Exit, _ int) string { return fmt.Sprintf("%s (%s)", ExitPlace(exit), exit.Kind) })
	if more > 0 {
		places = append(places, fmt.Sprintf("%d more", more))
	}
	return fmt.Sprintf("allow_exits of mutation.%s does not allow %s. With all behind them missed, the score is %s, the logic score %s and the total score %s.",
		b.Name, english.WordSeries(places, "and"), Percent(worst.Score), Percent(worst.LogicScore), Percent(worst.TotalScore))
}

// AddedExits returns the exits that the change adds or widens.
func (b *Block) AddedExits() []schema.Exit {
	return lo.Filter(b.Exits, func(exit schema.Exit, _ int) bool { return exit.New })
}

func (d *document) exits(block *Block) {
	exits, more := first(block.Exits, summaryRows)
	d.table("Exits", []string{"Kind", "Where", "What stays out of the run"}, lo.Map(exits, func(exit schema.Exit, _ int) []string {
		return []string{markdown.Text(string(exit.Kind)) + lo.Ternary(exit.New, " **(new)**", ""), markdown.Code(ExitPlace(exit)), markdown.Text(DescribeExit(exit))}
	}))
	d.more(more, "exit", "result.json")
}

func (d *document) addedExits(block *Block) {
	exits, more := first(block.AddedExits(), 2*leadSpots)
	if len(exits) == 0 {
		return
	}
	var list strings.Builder
	for _, exit := range exits {
		fmt.Fprintf(&list, "- %s (%s): %s\n", markdown.Code(ExitPlace(exit)), markdown.Text(string(exit.Kind)), markdown.Text(DescribeExit(exit)))
	}
	d.Add(fmt.Sprintf("**This change adds %s from %s:**", english.Plural(len(exits)+more, "exit", ""), markdown.Code("mutation."+block.Name)), list.String())
	d.more(more, "exit", "result.json")
}

// exits lists the new ones first. Old skips and accepted mutants are only counted.
func (s *screen) exits() {
	listed := slices.Concat(s.block.AddedExits(), lo.Filter(s.block.Exits, func(exit schema.Exit, _ int) bool {
		return !exit.New && exit.Kind != schema.ExitSkipped && exit.Kind != schema.ExitAccepted
	}))
	if len(listed)+s.block.ExitCounts[schema.ExitSkipped] == 0 {
		return
	}
	s.line("\n  %s (%s)", s.Bold("Exits"), CountExits(s.block.ExitCounts))
	shown, more := first(listed, max(consoleFunctions, min(s.block.NewExits, consoleNotes)))
	for _, exit := range shown {
		s.line("    %s%s  %s", lo.Ternary(exit.New, s.Yellow("new")+" ", ""), console.Line(ExitPlace(exit)), console.Line(DescribeExit(exit)))
	}
	s.more("    ", more, "exit")
}
