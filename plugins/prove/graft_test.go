package prove

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/javascript"
	"github.com/cupel/cupel/plugins/languages/python"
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

func TestADocstringWithExamplesTakesThePlaceOfTheOld(t *testing.T) {
	t.Parallel()
	of := func(text string) version { return version{text, python.Language.TestCode(oneFile(text), "a.py")} }
	grafted := newGraft(
		of("'Words.'\ndef a(): return 1\ndef b():\n\t'''>>> old()'''\nclass C:\n  @property\n  def p(s):\n    # why\n    pass\n  @p.setter\n  def p(s, v): '''>>> old()'''\n"),
		of("'''>>> m'''\ndef a():\n  '''>>> a'''\ndef b(): pass\nclass C:\n  @p.setter\n  def p(s, v): '''>>> set'''\n  def p(s): '''>>> get'''\ndef d(): '''>>> d'''\n"),
	)
	testcheck.Equal(t, grafted.text, "'''>>> m'''\ndef a(): '''>>> a'''; return 1\ndef b():\n\t'''... old()'''\n"+
		"class C:\n  @property\n  def p(s):\n    # why\n    '''>>> get'''\n    pass\n  @p.setter\n  def p(s, v): '''>>> set'''\n")
	testcheck.Equal(t, grafted.homeless, [][2]int{{9, 9}})
	testcheck.Equal(t, of("print('>>> go')\n__test__ = {'a': '>>> 1'}\n").pieces(false), []string{"__test__ = {'a': '>>> 1'}"})
}

func TestInSourceTestsTakeInWhatOnlyTheyUse(t *testing.T) {
	t.Parallel()
	const (
		hook = "if (import.meta.vitest) return 0;"
		text = "import { row } from './rows';\nimport { both } from './lib';\nconst rows = [row];\nconst inner = () => both;\nconst unused = 1;\n" +
			"export function f() { " + hook + " return inner('import.meta.vitest'); }\nif (import.meta.vitest) { it(rows, inner, both, f) }\n"
	)
	found := version{text, javascript.Language.TestCode(oneFile(text), "a.js")}
	testcheck.Equal(t, found.pieces(true), []string{"import { row } from './rows';", "const rows = [row];", "if (import.meta.vitest) { it(rows, inner, both, f) }"})
	testcheck.Equal(t, found.pieces(false), []string{hook})
}
