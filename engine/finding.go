package engine

import "github.com/cupel/cupel/schema"

// A Finding is one thing that a person should look at. Reports that point into the code,
// such as SARIF and annotations, list those of every stage.
type Finding struct {
	Rule FindingRule
	// Block is the address of the block that found it.
	Block string
	// Key tells it from the block's other findings, and stays when lines move.
	Key string
	// File is relative to the project, and empty where unknown. Start needs at least a line.
	File       string
	Start, End schema.Position
	// Message is users' text, of several lines.
	Message string
	// ByChange says that a comparison has put it down to the change, on whatever line it is.
	ByChange bool
	// Folded are findings that one fix is likely to settle with this one. Message names them.
	Folded []Finding
}

// A FindingRule is a kind of finding.
type FindingRule struct {
	ID, Title, Help string
	// Rank orders findings from 0, which is for something broken. The others are weaknesses of the tests.
	Rank int
}

// A Case is one thing that a stage checked, for reports that list passes too, such as JUnit.
type Case struct {
	// Name stays when lines move. Group is what a CI service lists it under.
	Name, Group string
	// Status is passed, failed, errored or skipped. Message says why it did not pass.
	Status  schema.StepStatus
	Message string
}
