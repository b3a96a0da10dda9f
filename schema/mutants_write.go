package schema

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// MarshalJSON writes mutation.json, in mutation-testing-report-schema.
func (m Mutants) MarshalJSON() ([]byte, error) {
	report := mutationReport{
		SchemaVersion: "2",
		Thresholds:    map[string]int{"high": 80, "low": 60},
		Framework:     map[string]string{"name": "cupel"},
		Files:         map[string]*reportFile{},
		TestFiles:     map[string]reportTestFile{},
	}
	for path, source := range m.Sources {
		report.Files[path] = &reportFile{
			Language: source.Language, Source: source.Text, SourceBytes: bytesBeyondJSON(source.Text), Mutants: []reportMutant{},
		}
	}
	for index, test := range m.Tests {
		tests := append(report.TestFiles[test.File].Tests, reportTest{ID: strconv.Itoa(index), Name: test.Name})
		report.TestFiles[test.File] = reportTestFile{Tests: tests}
	}

	var sets testSets
	taken := map[string]bool{}
	for _, mutant := range m.List {
		source, known := m.Sources[mutant.File]
		if !known || mutant.Start < 0 || mutant.End < mutant.Start || mutant.End > len(source.Text) {
			return nil, fmt.Errorf("mutant %s lies outside the source of %s", mutant.ID, mutant.File)
		}
		entry := newReportMutant(mutant, source, &sets)
		if taken[mutant.ID] || strings.HasSuffix(mutant.ID, blockSuffix(mutant.Block)) {
			entry.ID += blockSuffix(mutant.Block)
		}
		taken[mutant.ID] = true
		file := report.Files[mutant.File]
		file.Mutants = append(file.Mutants, entry)
	}
	report.TestSets = sets.list
	return json.Marshal(report)
}

func newReportMutant(mutant Mutant, source Source, sets *testSets) reportMutant {
	entry := reportMutant{
		ID:               mutant.ID,
		MutatorName:      mutant.Mutator,
		Location:         reportLocation{Start: source.Position(mutant.Start), End: source.Position(mutant.End)},
		Replacement:      mutant.Replacement,
		ReplacementBytes: bytesBeyondJSON(mutant.Replacement),
		Status:           cmp.Or(mutant.Status, Pending),
		StatusReason:     mutant.Reason,
		KilledBy:         testIDs(mutant.KilledBy),
		Block:            mutant.Block,
		Class:            mutant.Class,
		Function:         mutant.Function,
		Doubt:            mutant.Doubt,
		WholeFunction:    mutant.WholeFunction,
		Accepted:         mutant.Accepted,
		Capped:           mutant.Capped,
		Change:           mutant.Change,
		LostKiller:       mutant.LostKiller,
		Witness:          mutant.Witness,
		WeakWitness:      mutant.WeakWitness,
		LikelyEquivalent: mutant.LikelyEquivalent,
	}
	if len(mutant.CoveredBy) > maxInlineTests {
		entry.CoveredBySet = new(sets.add(mutant.CoveredBy))
	} else {
		entry.CoveredBy = testIDs(mutant.CoveredBy)
	}
	return entry
}

func testIDs(indexes []int32) []string {
	ids := make([]string, len(indexes))
	for i, index := range indexes {
		ids[i] = strconv.Itoa(int(index))
	}
	return ids
}

// testSets numbers distinct lists of tests.
type testSets struct {
	list    [][]int32
	numbers map[string]int
	key     []byte
}

func (s *testSets) add(tests []int32) int {
	s.key = s.key[:0]
	for _, test := range tests {
		s.key = binary.AppendVarint(s.key, int64(test))
	}
	if number, seen := s.numbers[string(s.key)]; seen {
		return number
	}
	if s.numbers == nil {
		s.numbers = map[string]int{}
	}
	s.numbers[string(s.key)] = len(s.list)
	s.list = append(s.list, tests)
	return len(s.list) - 1
}
