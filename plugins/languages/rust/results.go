package rust

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

// results knows simple values of a type by its name.
type results struct {
	// errorValues are what the project's settings give for an Err.
	errorValues []string
}

// mostValues bounds those of one function, which a tuple multiplies.
const mostValues = 16

// replaceBody puts a value in the place of a function's body.
func (r results) replaceBody(n *node) (changes []pattern.Change) {
	body := n.Child("body")
	if !n.Is("function_item") || len(body.Named()) == 0 {
		return nil
	}
	// Default's own default would only call itself.
	if rustsyntax.LastName(n.Parent.Parent.Child("trait")) == "Default" {
		return nil
	}
	for _, value := range lo.Slice(r.valuesOf(n.Child("return_type")), 0, mostValues) {
		// A literal has mutators of its own.
		if parts := body.Named(); len(parts) > 1 || parts[0].Text != value && !parts[0].Is(rustsyntax.Literals...) {
			changes = append(changes, replaced(body, lo.Ternary(value == "()", "{}", "{ "+value+" }"))...)
		}
	}
	return changes
}

var (
	simpleValues = []struct {
		of     *regexp.Regexp
		values []string
	}{
		{regexp.MustCompile(`^bool$`), []string{"true", "false"}},
		{regexp.MustCompile(`^u(\d+|size)$`), []string{"0", "1"}},
		{regexp.MustCompile(`^i(\d+|size)$`), []string{"0", "1", "-1"}},
		{regexp.MustCompile(`^f\d+$`), []string{"0.0", "1.0", "-1.0"}},
		{regexp.MustCompile(`^NonZeroU\w+$`), []string{"1.try_into().unwrap()"}},
		{regexp.MustCompile(`^NonZeroI\w+$`), []string{"1.try_into().unwrap()", "(-1).try_into().unwrap()"}},
		{regexp.MustCompile(`^str$`), []string{`""`, `"xyzzy"`}},
		{regexp.MustCompile(`^String$`), []string{"String::new()", `"xyzzy".into()`}},
	}
	containers  = strings.Fields("Box Rc Arc Cell RefCell Mutex RwLock")
	collections = strings.Fields("BinaryHeap BTreeSet HashSet LinkedList VecDeque")
	mapTypes    = strings.Fields("BTreeMap HashMap")
)

// valuesOf takes nil for the type of a function without a result.
func (r results) valuesOf(of *node) []string {
	switch {
	case of == nil || of.Is("unit_type"):
		return []string{"()"}
	case of.Is("never_type"):
		return nil
	case of.Is("tuple_type"):
		return r.each("(%s,)", of.Named()...)
	case of.Is("array_type") && of.Child("length") != nil:
		return r.each("[%s; "+strings.ReplaceAll(of.Child("length").Text, "%", "%%")+"]", of.Child("element"))
	case of.Is("reference_type"):
		return r.references(of.Child("type"))
	case of.Is("abstract_type"):
		return r.iterators(of)
	}
	for _, simple := range simpleValues {
		if simple.of.MatchString(rustsyntax.LastName(of)) {
			return simple.values
		}
	}
	return r.generic(of)
}

func (r results) generic(of *node) []string {
	name := rustsyntax.LastName(of)
	arguments := slices.DeleteFunc(of.Child("type_arguments").Named(), func(n *node) bool { return n.Is("lifetime") })
	switch {
	case strings.HasSuffix(name, "Result"):
		values := []string{"Ok(Default::default())"}
		if len(arguments) > 0 {
			values = r.each("Ok(%s)", arguments[0])
		} else if strings.HasSuffix(of.Text, "fmt::Result") {
			values = []string{"Ok(())"}
		}
		return append(values, lo.Map(r.errorValues, func(value string, _ int) string { return "Err(" + value + ")" })...)
	case len(arguments) == 0:
	case name == "Option":
		return append([]string{"None"}, r.each("Some(%s)", arguments[0])...)
	case name == "Vec":
		return append([]string{"Vec::new()"}, r.each("Vec::from([%s])", arguments[0])...)
	case name == "Cow" || slices.Contains(containers, name) && arguments[0].Text == "str":
		return r.each("%s.into()", arguments[0])
	case slices.Contains(containers, name):
		return r.each(name+"::new(%s)", arguments[0])
	case slices.Contains(collections, name):
		return append([]string{"Default::default()"}, r.each("[%s].into()", arguments[0])...)
	case slices.Contains(mapTypes, name) && len(arguments) > 1:
		return append([]string{"Default::default()"}, r.each("[(%s)].into()", arguments[:2]...)...)
	}
	return []string{"Default::default()"}
}

func (r results) references(to *node) []string {
	switch {
	case to.Text == "str":
		return r.valuesOf(to)
	case to.Is("array_type") && to.Child("length") == nil:
		return append([]string{"&mut []"}, r.each("Box::leak(Box::new([%s]))", to.Child("element"))...)
	}
	return r.each("Box::leak(Box::new(%s))", to)
}

func (r results) iterators(of *node) []string {
	for n := range of.All() {
		if n.Is("type_binding") && n.Child("name").Text == "Item" && strings.Contains(of.Text, "Iterator") {
			return append([]string{"core::iter::empty()"}, r.each("core::iter::once(%s)", n.Child("type"))...)
		}
	}
	return nil
}

// each fills a format with every choice of one value of each type.
func (r results) each(format string, types ...*node) []string {
	lists := []string{""}
	for _, next := range types {
		lists = lo.Slice(lo.CrossJoinBy2(lists, r.valuesOf(next), func(list, value string) string {
			return strings.TrimPrefix(list+", "+value, ", ")
		}), 0, mostValues)
	}
	if len(types) > 1 {
		format = strings.Replace(format, ",)", ")", 1)
	}
	return lo.Map(lists, func(list string, _ int) string { return fmt.Sprintf(format, list) })
}
