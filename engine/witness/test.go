package witness

// A Test pins what a case does.
type Test struct {
	// Words make its name, such as "fee", "with", "5000". Title is the same as a sentence.
	Words []string
	Title string
	Steps []Step
	// Error, if it is set, is how the last step must fail. An empty Message is not checked.
	Error  *Error
	Checks []Check
}

// A Step is a statement of a Test.
type Step struct {
	Value Value
	// Names has the variable for each result, or "" for one that is not used.
	Names             []string
	Fallible, Awaited bool
}

// A Check says that an expression equals some plain data.
type Check struct{ Subject, Want Value }

// Notice stands above the suggested tests of a file, as a comment.
var Notice = []string{
	"Suggested by cupel. These tests pin today's behavior, right or wrong:",
	"judge each expected value before you keep it.",
}

// A Printed test is one as it stands in its file.
type Printed struct {
	// Name ends the ID that the runner gives it.
	Name, Text string
}
