package schema

// Suggested has the tests that were found for the missed mutants of a block. They pin
// today's behavior, which a person must judge.
type Suggested struct {
	Tests []SuggestedTest `json:"tests"`
	// Files has the change to each test file.
	Files []SuggestedPatch `json:"files,omitempty"`
	// Wanted counts the mutants that tests were looked for.
	Wanted int `json:"wanted"`
	// Notes say what was left out, and why.
	Notes []string `json:"notes,omitempty"`
}

// A SuggestedTest has passed three times on the real code, and has failed with a mutant written into the source.
type SuggestedTest struct {
	// File is the test file that it is added to, relative to the project.
	File     string `json:"file"`
	Name     string `json:"name"`
	Language string `json:"language"`
	// Text is the test, before the project's formatter has seen it.
	Text string `json:"text"`
	// Kills has the ids of the mutants that it failed with. Unchecked has those that
	// it told apart in the search, but that there was no time to write.
	Kills     []string `json:"kills"`
	Unchecked []string `json:"unchecked,omitempty"`
	// MissingAssertion says that the project's tests make this very call, and do not check this of it.
	MissingAssertion bool `json:"missing_assertion,omitempty"`
}

// A SuggestedPatch is the change to one file, as a diff for `git apply`.
type SuggestedPatch struct {
	Path  string `json:"path"`
	Patch string `json:"patch"`
}

// A SuggestAnswer is what `cupel suggest --json` prints.
type SuggestAnswer struct {
	Answer
	// Patch is the absolute path of suggested.patch. It is left out if there is no test.
	Patch string `json:"patch,omitempty"`
	// Files has the whole new text of each file that the patch touches.
	Files []SuggestedFile `json:"files"`
	Tests []SuggestedTest `json:"tests"`
	// Mutants are those that tests were looked for, with their witnesses.
	Mutants []MutantAnswer `json:"mutants"`
	// Notes say what was left out, and why.
	Notes []string `json:"notes,omitempty"`
}

// A SuggestedFile is a test file with the new tests in it.
type SuggestedFile struct {
	// Path is relative to the project, with forward slashes.
	Path string `json:"path"`
	Text string `json:"text"`
}
