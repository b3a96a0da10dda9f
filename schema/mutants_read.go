package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var mutantStatuses = []MutantStatus{Killed, Timeout, Survived, NoCoverage, CompileError, RuntimeError, Ignored, Pending}

// UnmarshalJSON reads what MarshalJSON wrote, and checks that every offset and
// index in it leads somewhere. Mutants may share one CoveredBy: copy it to change it.
func (m *Mutants) UnmarshalJSON(data []byte) error {
	var report mutationReport
	if err := json.Unmarshal(data, &report); err != nil {
		return err
	}
	if report.Framework["name"] != "cupel" {
		return errors.New("it is not a mutation report that cupel wrote")
	}
	tests, err := report.tests()
	if err != nil {
		return err
	}
	read := Mutants{Sources: map[string]Source{}, Tests: tests}
	for path, file := range report.Files {
		if file == nil {
			return fmt.Errorf("%s has no source", path)
		}
		text := cmp.Or(string(file.SourceBytes), file.Source)
		read.Sources[path] = Source{Language: file.Language, Text: text}
		lines := indexLines(text)
		for _, entry := range file.Mutants {
			mutant, err := entry.mutant(path, lines, len(tests), report.TestSets)
			if err != nil {
				return fmt.Errorf("mutant %s in %s: %w", entry.ID, path, err)
			}
			read.List = append(read.List, mutant)
		}
	}
	slices.SortStableFunc(read.List, func(a, b Mutant) int {
		return cmp.Or(cmp.Compare(a.Block, b.Block), cmp.Compare(a.File, b.File))
	})
	*m = read
	return nil
}

// tests returns the tests in the order of their ids, which must count from zero.
func (r *mutationReport) tests() ([]TestName, error) {
	byID, count := map[string]TestName{}, 0
	for path, file := range r.TestFiles {
		for _, test := range file.Tests {
			byID[test.ID] = TestName{File: path, Name: test.Name}
			count++
		}
	}
	var tests []TestName
	for index := range count {
		test, found := byID[strconv.Itoa(index)]
		if !found {
			return nil, fmt.Errorf("test %d is missing", index)
		}
		tests = append(tests, test)
	}
	for _, index := range slices.Concat(r.TestSets...) {
		if index < 0 || int(index) >= count {
			return nil, fmt.Errorf("there is no test %d", index)
		}
	}
	return tests, nil
}

func (e reportMutant) mutant(path string, lines lineIndex, tests int, sets [][]int32) (Mutant, error) {
	start, startErr := lines.offset(e.Location.Start)
	end, endErr := lines.offset(e.Location.End)
	killedBy, killedErr := testIndexes(e.KilledBy, tests)
	coveredBy, coveredErr := testIndexes(e.CoveredBy, tests)
	switch err := cmp.Or(startErr, endErr, killedErr, coveredErr); {
	case err != nil:
		return Mutant{}, err
	case end < start:
		return Mutant{}, errors.New("it ends before it starts")
	case !slices.Contains(mutantStatuses, e.Status):
		return Mutant{}, fmt.Errorf("%q is not a status", e.Status)
	}
	if set := e.CoveredBySet; set != nil {
		if *set < 0 || *set >= len(sets) {
			return Mutant{}, fmt.Errorf("there is no set of tests %d", *set)
		}
		coveredBy = slices.Clip(sets[*set])
	}
	return Mutant{
		ID: strings.TrimSuffix(e.ID, blockSuffix(e.Block)), Block: e.Block, File: path,
		Start: start, End: end, Replacement: cmp.Or(string(e.ReplacementBytes), e.Replacement),
		Mutator: e.MutatorName, Class: e.Class, Function: e.Function, Doubt: e.Doubt, WholeFunction: e.WholeFunction,
		Status: e.Status, Reason: e.StatusReason, KilledBy: killedBy, CoveredBy: coveredBy, Accepted: e.Accepted, Capped: e.Capped,
		Change: e.Change, LostKiller: e.LostKiller, Witness: e.Witness, WeakWitness: e.WeakWitness, LikelyEquivalent: e.LikelyEquivalent,
	}, nil
}

func testIndexes(ids []string, tests int) ([]int32, error) {
	var indexes []int32
	for _, id := range ids {
		index, err := strconv.ParseUint(id, 10, 31)
		if err != nil || int(index) >= tests {
			return nil, fmt.Errorf("there is no test %q", id)
		}
		indexes = append(indexes, int32(index))
	}
	return indexes, nil
}
