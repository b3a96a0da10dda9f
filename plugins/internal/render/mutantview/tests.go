package mutantview

import (
	"fmt"
	"strconv"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/schema"
)

var testFindings = []struct {
	finding schema.TestFinding
	title   string
}{
	{schema.NeverFails, "Tests that run code, and fail for no mutant"},
	{schema.NothingNew, "Added tests that catch nothing new"},
	{schema.Redundant, "Tests that kill only what the others kill"},
}

func (b *Block) testsWith(finding schema.TestFinding) []schema.TestWorth {
	return lo.Filter(lo.FromPtr(b.KillMatrix).Tests, func(test schema.TestWorth, _ int) bool { return test.Finding == finding })
}

func testPlace(test schema.TestWorth) string {
	return FailedTestPlace(schema.FailedTest{File: test.File, Line: test.Line})
}

func (d *document) tests(block *Block) {
	for _, kind := range testFindings {
		tests, more := first(block.testsWith(kind.finding), summaryRows)
		d.table(kind.title, []string{"Test", "Where", "Mutants reached", "Killed"}, lo.Map(tests, func(test schema.TestWorth, _ int) []string {
			return []string{markdown.Code(test.Name), markdown.Code(testPlace(test)), strconv.Itoa(test.Reaches), strconv.Itoa(test.Kills)}
		}))
		d.more(more, "test", "result.json")
	}
}

func (s *screen) tests() {
	for _, kind := range testFindings {
		all := s.block.testsWith(kind.finding)
		if len(all) == 0 {
			continue
		}
		s.heading(kind.title, len(all))
		tests, more := first(all, consoleFunctions)
		for _, test := range tests {
			s.line("    %s  %s", console.Line(test.Name), s.Dim(fmt.Sprintf("%s  reaches %d, kills %d", console.Line(testPlace(test)), test.Reaches, test.Kills)))
		}
		s.more("    ", more, "test")
	}
}
