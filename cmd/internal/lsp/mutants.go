package lsp

import (
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"
	"go.lsp.dev/protocol"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

// findings are what the last results miss.
type findings struct {
	// all is nil until there are results. started tells their run from others.
	all     *schema.Mutants
	started time.Time
	// byFile has groups of mutants that one test is likely to kill, the most telling first.
	byFile map[string][][]schema.Mutant
	// previewed has the ids that a saved test has killed since, and accepted those that the policy has come to accept.
	previewed, accepted map[string]bool
}

// A mark is one diagnostic, with its mutants.
type mark struct {
	diagnostic protocol.Diagnostic
	mutants    []schema.Mutant
}

// show puts new results in the place of the last, and reports whether they are of another run. They may be nil.
func (s *server) show(results *engine.Results) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	old, next := s.findings, findings{accepted: s.findings.accepted, previewed: map[string]bool{}}
	if results != nil {
		next.all, next.started = results.Mutants, results.Run.Started
		groups, err := summary.Findings(results)
		if err != nil {
			s.log(err.Error())
		}
		next.byFile = lo.GroupBy(groups, func(group []schema.Mutant) string { return group[0].File })
	}
	// `cupel suggest` adds to a run's results.
	isNew := !next.started.Equal(old.started) || old.all == nil
	if !isNew {
		next.previewed = old.previewed
	}
	s.findings = next
	for _, file := range lo.UniqKeys(old.byFile, next.byFile) {
		s.publish(s.absolute(file))
	}
	return isNew
}

// hideAccepted needs the mutex.
func (s *server) hideAccepted(ids map[string]bool) {
	if maps.Equal(ids, s.findings.accepted) {
		return
	}
	s.findings.accepted = ids
	for file := range s.findings.byFile {
		s.publish(s.absolute(file))
	}
}

// marksIn places a file's findings in its present text. It needs the mutex.
func (s *server) marksIn(path string) (marks []mark) {
	file, known := s.relative(path), s.findings
	if known.byFile[file] == nil {
		return nil
	}
	now := s.document(path)
	if now == nil {
		return nil
	}
	trail := newTrail(known.all.Sources[file].Text, now)
	for _, group := range known.byFile[file] {
		var from, to int
		var left []schema.Mutant
		for _, mutant := range group {
			start, end, found := trail.find(mutant.Start, mutant.End)
			switch {
			case !found || known.previewed[mutant.ID] || known.accepted[mutant.ID]:
				continue
			case len(left) == 0:
				from, to = start, end
			case mutant.Status == schema.NoCoverage:
				// Uncovered code is marked as a whole.
				from, to = min(from, start), max(to, end)
			}
			left = append(left, mutant)
		}
		if len(left) > 0 {
			marks = append(marks, mark{diagnose(known.all, left, now.span(from, to)), left})
		}
	}
	return marks
}

func diagnose(all *schema.Mutants, mutants []schema.Mutant, at protocol.Range) protocol.Diagnostic {
	first := summary.MutantAnswer(all, mutants[0])
	severity := protocol.DiagnosticSeverityInformation
	switch {
	case first.LikelyEquivalent || first.Doubt != "":
		severity = protocol.DiagnosticSeverityHint
	case first.Status == schema.Survived && first.Class == schema.Logic:
		severity = protocol.DiagnosticSeverityWarning
	}
	// Editors show the first line beside the code.
	lines := []string{"Survived: " + describeChange(first), first.Diff, first.Reason, first.Doubt}
	if first.Status == schema.NoCoverage {
		lines[0] = fmt.Sprintf("Uncovered: no test runs this code in %s", first.Function)
	}
	if first.Witness != "" {
		lines = append(lines, "It differs here: "+first.Witness)
	}
	if first.LikelyEquivalent {
		lines = append(lines, "It is likely equivalent: a long search found no input on which it differs.")
	}
	if len(mutants) > 1 {
		lines = append(lines, fmt.Sprintf("The same test is likely to kill %s.", english.Plural(len(mutants)-1, "more mutant", "")))
	}
	return protocol.Diagnostic{
		Range: at, Severity: severity, Source: protocol.NewOptional("cupel"), Code: protocol.String(first.ID),
		Message: protocol.String(valid(strings.Join(lo.Compact(lines), "\n"))),
		Data:    lo.Must(protocol.Marshal(map[string][]string{"ids": idsOf(mutants)})),
	}
}

func idsOf(mutants []schema.Mutant) []string {
	return lo.UniqMap(mutants, func(mutant schema.Mutant, _ int) string { return mutant.ID })
}

// describeChange fits on a line.
func describeChange(mutant schema.MutantAnswer) string {
	brief := func(code string) string {
		const most = 40
		characters := []rune(strings.Join(strings.Fields(code), " "))
		if len(characters) > most {
			characters = append(characters[:most], '…')
		}
		return "`" + string(characters) + "`"
	}
	switch {
	case strings.TrimSpace(mutant.Replacement) == "":
		return brief(mutant.Original) + " removed"
	case mutant.Original == "":
		return brief(mutant.Replacement) + " added"
	}
	return brief(mutant.Original) + " changed to " + brief(mutant.Replacement)
}
