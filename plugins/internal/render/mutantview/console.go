package mutantview

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/schema"
)

// These keep a block's summary to about a screen or two. The files have the rest.
const (
	consoleFunctions = 5
	consoleDiffs     = 10
	consoleDiffLines = 4
	consoleRows      = 3
	consoleNotes     = 10
)

// Console gives one block's summary for a terminal or a CI log.
func Console(results *engine.Results, name string, color bool) (string, error) {
	block, err := ReadBlock(results, name)
	if err != nil {
		return "", err
	}
	out := &screen{Color: console.Color(color), block: block}
	out.line("%s", out.Bold(console.Line("mutation."+name)))
	if block.Baseline != nil {
		out.baseline()
		return out.String(), nil
	}
	out.scores()
	if few := block.few(); len(few) > 0 {
		out.line("")
		for _, mutant := range few {
			out.finding("  ", Finding{Mutant: mutant})
		}
	} else if block.Change == nil {
		out.logicSurvivors()
		out.witnessed()
		out.functions("Argument survivors", block.Survivors(schema.Argument))
		out.functions("Text survivors", block.Survivors(schema.Text))
		out.functions("Logging survivors", block.Survivors(schema.Logging))
		if block.Capped > 0 {
			out.line("\n  %s", block.cappedLine())
		}
		out.functions("Uncovered mutants", block.uncovered())
		out.reasons("Accepted survivors", block.accepted())
		out.reasons("Undecided mutants", block.withStatus(schema.RuntimeError))
		if results.Dir != "" && block.Survived+block.Uncovered > 0 {
			out.line("\n  survivors.md and report.html have every diff. To look into one: cupel show ID")
		}
	}
	out.tests()
	out.exits()
	out.notes()
	out.change()
	return out.String(), nil
}

// A screen collects the lines of one block's summary.
type screen struct {
	strings.Builder
	console.Color
	block *Block
}

func (s *screen) line(format string, values ...any) { fmt.Fprintf(s, format+"\n", values...) }

func (s *screen) heading(title string, count int) { s.line("\n  %s (%d)", s.Bold(title), count) }

func (s *screen) more(indent string, count int, what string) {
	if count > 0 {
		s.line("%s%s", indent, s.Dim("and "+english.Plural(count, "more "+what, "")))
	}
}

func (s *screen) baseline() {
	s.line("  %s", s.Red(BaselineHeading+":"))
	tests, more := first(s.block.Baseline.Tests, 2*consoleNotes)
	for _, test := range tests {
		s.line("    %s", strings.TrimSpace(console.Line(test.Name)+"  "+s.Dim(console.Line(FailedTestPlace(test)))))
		if message, _, _ := strings.Cut(strings.TrimSpace(test.Message), "\n"); message != "" {
			s.line("      %s", console.Line(keepStart(strings.TrimSpace(message), 2*margin)))
		}
	}
	s.more("    ", more, "test")
	if output := s.block.Baseline.Output; output != "" {
		s.line("\n  The end of the output:")
		s.WriteString(console.Indent("    ", output))
	}
}

func (s *screen) scores() {
	if alarm := s.block.Alarm(); alarm != "" {
		s.line("  %s", s.Red(console.Line(alarm)))
	}
	var scores []string
	for _, score := range s.block.Scores() {
		scores = append(scores, console.Line(score.Name)+" "+s.Bold(score.Value))
	}
	s.line("  %s", strings.Join(scores, "   "))
	s.line("  %s", s.block.Counts())
	for _, reason := range s.block.Unfinished() {
		s.line("  %s %s", s.Yellow("Incomplete:"), console.Line(reason))
	}
}

func (s *screen) logicSurvivors() {
	survivors := s.block.Survivors(schema.Logic)
	if len(survivors) == 0 {
		return
	}
	findings := s.block.Findings(survivors)
	s.line("\n  %s (%d)%s", s.Bold("Logic survivors"), len(survivors), inFindings(findings))
	findings, more := first(findings, consoleDiffs)
	for _, run := range inRuns(findings) {
		s.line("    %s in %s (%d)", s.Bold(console.Line(run[0].Function)), console.Line(run[0].File), countMutants(run))
		for _, finding := range run {
			s.finding("      ", finding)
		}
	}
	s.more("    ", more, "finding")
}

func (s *screen) witnessed() {
	findings := s.block.witnessed()
	if len(findings) > 0 {
		s.heading(witnessedHeading, countMutants(findings))
	}
	findings, more := first(findings, consoleRows)
	for _, finding := range findings {
		s.finding("    ", finding)
	}
	s.more("    ", more, "finding")
}

func (s *screen) finding(indent string, finding Finding) {
	s.about(indent, finding.Mutant)
	s.WriteString(NewDiff(s.block.All, finding.Mutant, 0).Short(consoleDiffLines).Console(indent+"  ", s.Color))
	for _, insight := range finding.Insights() {
		s.line("%s  %s", indent, console.Line(keepStart(insight, 3*margin)))
	}
	if folded, more := first(finding.Folded, consoleRows); len(folded) > 0 {
		ids := lo.Map(folded, func(mutant schema.Mutant, _ int) string { return mutant.ID })
		s.line("%s  %s", indent, s.Dim(console.Line(finding.FoldedHeading()+": "+strings.Join(ids, ", ")+lo.Ternary(more > 0, ", …", ""))))
	}
}

func (s *screen) about(indent string, mutant schema.Mutant) {
	outcome := keepStart(s.block.Outcome(mutant), 2*margin)
	s.line("%s%s  %s  %s", indent, s.Yellow(console.Line(mutant.ID)), console.Line(s.block.Place(mutant)), console.Line(outcome))
}

func (s *screen) functions(title string, mutants []schema.Mutant) {
	if len(mutants) > 0 {
		s.heading(title, len(mutants))
	}
	groups, more := first(s.block.byFunction(mutants), consoleRows)
	for _, group := range groups {
		s.line("    %3d  %s  %s", len(group.mutants), console.Line(group.function), s.Dim(console.Line(group.place)))
	}
	s.more("    ", more, "function")
}

func (s *screen) reasons(title string, mutants []schema.Mutant) {
	if len(mutants) > 0 {
		s.heading(title, len(mutants))
	}
	mutants, more := first(mutants, consoleRows)
	for _, mutant := range mutants {
		s.about("    ", mutant)
	}
	s.more("    ", more, "mutant")
}

func (s *screen) notes() {
	notes, more := first(s.block.Remarks(), consoleNotes)
	if len(notes) > 0 {
		s.line("")
	}
	for _, note := range notes {
		s.line("  %s %s", s.Yellow("Note:"), console.Line(note))
	}
	s.more("  ", more, "note")
}
