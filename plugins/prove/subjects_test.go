package prove

import (
	"strings"
	"testing"
)

func TestSubjects(t *testing.T) {
	t.Parallel()
	// Each test is: its line, whether its text changed, its old outcome, and its runs before.
	for _, test := range []struct{ name, tests, want string }{
		{"an added test", "1 same P PP, 5 edited - AA", "01"},
		{"an edited test that does what it did", "1 edited P PP, 5 same A AA", "10"},
		{"a new row outside the test", "1 same P PP, 1 same S SS, 1 same - PP", "001"},
		{"a new row inside the test", "1 edited A AA, 1 edited S SS, 1 edited - PP", "001"},
		{"a stricter check of old rows", "1 edited P PP, 1 edited S SS", "10"},
		{"a helper that makes a test fail", "1 same P AA, 5 same P PP, 9 same A BB", "100"},
		{"a skip taken away", "1 same S AA, 5 same P PP", "10"},
		{"a row that the fixed code adds", "1 same - --, 5 edited - AA", "01"},
		{"an old flaky test", "1 same P PA, 5 edited - AA", "01"},
		{"old tests that no longer build", "1 same P UU, 5 edited - UU", "01"},
		{"old tests that never built", "1 same U AA, 5 edited U PP", "01"},
		{"a new row before old ones", "1 edited - AA, 1 edited P PP", "10"},
		{"an edited test that is still skipped", "1 edited S SS, 5 same P PP", "10"},
		{"a new row that only the fixed code has", "1 edited - --, 1 edited P PP", "10"},
		{"an old test that the before world lacks", "1 same P --, 5 edited - AA", "01"},
		{"an old test that fails in another way", "1 same A CC, 5 edited - AA", "01"},
		{"old tests that never built, and now pass", "1 same U PP, 5 edited - AA", "01"},
		{"nothing to tell by", "1 same A AA, 5 same P PP", "11"},
	} {
		var candidates []candidate
		for line := range strings.SplitSeq(test.tests, ", ") {
			words := strings.Fields(line)
			candidates = append(candidates, candidate{
				history: &history{line: int(words[0][0]), before: outcomesOf(words[3])},
				edited:  words[1] == "edited", original: outcomesOf(words[2])[0], named: true,
			})
		}
		if told := markSubjects(candidates); told == (test.name == "nothing to tell by") {
			t.Errorf("%s: the subjects could be told: %v", test.name, told)
		}
		for i, candidate := range candidates {
			if candidate.subject != (test.want[i] == '1') {
				t.Errorf("%s: test %d is a subject: %v", test.name, i, candidate.subject)
			}
		}
	}
}

const sample = "\ufeffimport x\r\n" + `
@mark(
    1,
)
def test_one():
    assert x

# about two
def test_two():
    assert y
describe('cart', () => {
  it("adds up", () => {
    check();
  });
  it('is empty', check);
});`

func TestDeclarations(t *testing.T) {
	t.Parallel()
	lines := newText([]byte(sample))
	for line, want := range map[int]string{
		0:  "",
		1:  "importx",
		3:  "@mark( 1, ) deftest_one(): assertx",
		10: "deftest_two(): asserty",
		13: `it("addsup",()=>{ check(); });`,
		16: "it('isempty',check);",
		17: "});",
		18: "",
	} {
		if got := strings.Join(strings.Fields(lines.declaration(line, 0).code()), " "); got != want {
			t.Errorf("line %d: got %q, want %q", line, got, want)
		}
	}
	for name, want := range map[string]int{"tests.cart.test_one[a b]": 6, "cart adds up": 13, "is empty": 16, "test": 0, "\xff": 0} {
		if got := lines.lineOf(name); got != want {
			t.Errorf("%q is on line %d, want %d", name, got, want)
		}
	}
}

func TestARunnersEndLineWinsOverIndentation(t *testing.T) {
	t.Parallel()
	lines := newText([]byte("a\n  b\nc"))
	for endLine, want := range map[int]string{0: "a b", 1: "a", 3: "a b c", 9: "a b c"} {
		if got := strings.Join(strings.Fields(lines.declaration(1, endLine).code()), " "); got != want {
			t.Errorf("to line %d: got %q, want %q", endLine, got, want)
		}
	}
}

func TestCommentsAndLayoutAreNoEdit(t *testing.T) {
	t.Parallel()
	plain, airy := newText([]byte("  def a():\n    b\n    c\n")), newText([]byte("  def a( ):\r\n    b\n\n# why\n    c\n  def d():"))
	if before, after := plain.declaration(1, 0).code(), airy.declaration(1, 0).code(); before != after {
		t.Errorf("%q became %q", before, after)
	}
}

func TestANameThatIsDeclaredTwiceHasNoLine(t *testing.T) {
	t.Parallel()
	lines := newText([]byte("it('once', f)\nit('twice', f)\nit('twice', g)\nit('', f)"))
	for name, want := range map[string]int{"once": 1, "twice": 0, "unknown.": 0} {
		if got := lines.lineOf(name); got != want {
			t.Errorf("%q is on line %d, want %d", name, got, want)
		}
	}
}
