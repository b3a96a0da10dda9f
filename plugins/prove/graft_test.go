package prove

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/rust"
)

// oneFile is a project of which only the text of one file is known.
type oneFile string

func (oneFile) Files() []string                   { return nil }
func (f oneFile) ReadFile(string) ([]byte, error) { return []byte(f), nil }

func TestAGraftHasTheOldCodeAndTheNewTests(t *testing.T) {
	t.Parallel()
	of := func(text string) version { return version{text, rust.Language.TestCode(oneFile(text), "a.rs")} }
	const (
		helper  = "#[cfg(test)]\nuse kit::*;\n"
		example = "    /// ```\n    /// new();\n    /// ```\n"
	)
	grafted := newGraft(
		of("#[test]\nfn gone() {}\nimpl A {\n    /// ```\n    /// old();\n    /// ```\n    fn f() { 1 }\n}\n// end"),
		of(helper+"impl A {\n"+example+"    fn added() {}\n"+example+"    fn f() { 2 }\n}\n#[test]\nfn t() {}\n"),
	)
	testcheck.Equal(t, grafted.text, helper+"impl A {\n"+example+"    fn f() { 1 }\n}\n// end\n#[test]\nfn t() {}\n")
	testcheck.Equal(t, grafted.homeless, [][2]int{{4, 6}})
}
