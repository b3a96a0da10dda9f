package mutmut

import (
	"strconv"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func located(t *testing.T, name, source, copies string) (schema.Mutant, error) {
	original, err := syntax.Parse(python, "a.py", []byte(source))
	testcheck.Must(t, err)
	generated, err := syntax.Parse(python, "a.py", []byte(copies))
	testcheck.Must(t, err)
	return locate(name, functions(original), functions(generated))
}

func TestAChangeIsClassedByWhatItTouches(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{`g(a, b)`, `g(a)`, "drop_argument argument"},
		{`g(key=1)`, `g(XXkeyXX=1)`, "drop_argument argument"},
		{`g(not a)`, `g(a)`, "mutmut logic"},
		{`g(key=not a)`, `g(key=a)`, "mutmut logic"},
		{`g(a, key=b + 1)`, `g(a, )`, "drop_argument argument"},
		{`g(a.b(c))`, `g(None)`, "null_argument argument"},
		{`g(a[0])`, `g(None)`, "null_argument argument"},
		{`g(a or None)`, `g(None)`, "null_argument argument"},
		{`g("a")`, `g(None)`, "null_argument argument"},
		{`x = "a"`, `x = None`, "mutmut logic"},
		{`x = ""`, `x = "XXXX"`, "string text"},
		{`x = "a\nb"`, `x = "a\tb"`, "string text"},
		{`x = f"{a + 1}"`, `x = f"{a - 1}"`, "mutmut logic"},
		{`x = f"{a}"`, `x = f"{a!r}"`, "mutmut logic"},
		{`x = not a`, `x = a`, "mutmut logic"},
		{`a.name`, `a.other`, "mutmut logic"},
	} {
		source := "def f():\n    " + c[0] + "\n"
		mutant, err := located(t, "x_f__mutmut_1", source, "def x_f__mutmut_orig():\n    "+c[0]+"\ndef x_f__mutmut_1():\n    "+c[1]+"\n")
		testcheck.Must(t, err)
		fixture.Equal(t, describe(source, mutant), "f "+c[2]+": "+c[1])
	}
}

func TestACopyLeadsToItsOwnFunctionAmongNamesakes(t *testing.T) {
	t.Parallel()
	source := strings.ReplaceAll(`class A:
    def f(): return 1
def outer():
    def f(): return 1
def f(): return 0
def f(): return 1
class B:
    def f(): return 1
def g():
    return 1
`, "\n", "\r\n")
	const copies = `
def x_f__mutmut_orig(): return 0
def x_f__mutmut_1(): return 9
def x_f__mutmut_orig(): return 1
def x_f__mutmut_1(): return 2
def xǁBǁf__mutmut_orig(): return 1
def xǁBǁf__mutmut_1(): return 2
def xǁAǁf__mutmut_1(): return 2
def x_g__mutmut_orig():
    return 1
def x_g__mutmut_1():
    return 2
`
	for name, line := range map[string]int{"x_f__mutmut_1": 6, "xǁBǁf__mutmut_1": 8, "x_g__mutmut_1": 10} {
		mutant, err := located(t, name, source, copies)
		testcheck.Must(t, err)
		if got := 1 + strings.Count(source[:mutant.Start], "\n"); got != line || mutant.Replacement != "2" {
			t.Errorf("%s is on line %d: %+v", name, got, mutant)
		}
	}
	for _, name := range []string{"x_f__mutmut_2", "xǁAǁf__mutmut_1", "f"} {
		_, err := located(t, name, source, copies)
		fixture.Refused(t, err, "the source has no function for "+name)
	}
}

// The codes are those of status_by_exit_code in mutmut's source.
func TestExitCodesMeanWhatTheyDoToMutmut(t *testing.T) {
	t.Parallel()
	for want, codes := range map[schema.MutantStatus][]int{
		schema.Killed: {1, 3}, schema.NoCoverage: {5, 33}, schema.Timeout: {-24, 24, 36, 152, 255},
		schema.Ignored: {34}, schema.CompileError: {37}, schema.RuntimeError: {2, 35, -11},
	} {
		for _, code := range codes {
			if got, reason := status(&code); got != want || want == schema.RuntimeError && !strings.HasSuffix(reason, strconv.Itoa(code)) {
				t.Errorf("%d is %s (%s), want %s", code, got, reason, want)
			}
		}
	}
	pending, _ := status(nil)
	fixture.Equal(t, pending, schema.Pending)
}
