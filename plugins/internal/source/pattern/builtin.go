package pattern

import (
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// Edition counts the changes to the catalogues that their rules don't show: to a mutator that is
// code, and to which mutants are left out or classed apart. Scores of two editions are not compared.
const Edition = 2

// A Name is that of a built-in mutator. Policies say builtin.NAME.
type Name string

// The built-in mutators. A language has those that make sense in it.
const (
	Arithmetic      Name = "arithmetic"
	Bitwise         Name = "bitwise"
	Assignment      Name = "assignment"
	Increment       Name = "increment"
	Comparison      Name = "comparison"
	Boundary        Name = "boundary"
	Logical         Name = "logical"
	Negation        Name = "negation"
	Condition       Name = "condition"
	Boolean         Name = "boolean"
	Number          Name = "number"
	ReturnValue     Name = "return_value"
	RemoveStatement Name = "remove_statement"
	LoopControl     Name = "loop_control"
	ErrorCheck      Name = "error_check"
	SwapCall        Name = "swap_call"
	UnwrapCall      Name = "unwrap_call"
	Collection      Name = "collection"
	Fallback        Name = "fallback"
	Regex           Name = "regex"
	NullArgument    Name = "null_argument"
	DropArgument    Name = "drop_argument"
	String          Name = "string"
)

var builtins = map[Name]struct {
	class schema.Class
	doc   string
}{
	Arithmetic:      {schema.Logic, "Swaps an arithmetic operator for another."},
	Bitwise:         {schema.Logic, "Swaps a bitwise operator or a shift for another."},
	Assignment:      {schema.Logic, "Changes the operator of a compound assignment, or assigns an empty value."},
	Increment:       {schema.Logic, "Swaps an increment and a decrement."},
	Comparison:      {schema.Logic, "Turns a comparison into its opposite."},
	Boundary:        {schema.Logic, "Moves the edge of a comparison by one."},
	Logical:         {schema.Logic, "Swaps 'and' and 'or', or drops one of their sides."},
	Negation:        {schema.Logic, "Removes a negation or a sign."},
	Condition:       {schema.Logic, "Makes a condition always true or always false."},
	Boolean:         {schema.Logic, "Swaps true and false."},
	Number:          {schema.Logic, "Changes a number by one."},
	ReturnValue:     {schema.Logic, "Returns an empty value in place of the result."},
	RemoveStatement: {schema.Logic, "Removes a statement."},
	LoopControl:     {schema.Logic, "Swaps break and continue, or cuts a loop short."},
	ErrorCheck:      {schema.Logic, "Lets an error go unreported."},
	SwapCall:        {schema.Logic, "Calls a function's counterpart, such as max for min."},
	UnwrapCall:      {schema.Logic, "Uses a value without the call or cast that transforms it."},
	Collection:      {schema.Logic, "Empties a list or map literal, or drops an element."},
	Fallback:        {schema.Logic, "Removes a default value or a guard against null."},
	Regex:           {schema.Logic, "Changes an anchor, a class or a quantifier of a regular expression."},
	NullArgument:    {schema.Argument, "Passes nil, None or null for an argument."},
	DropArgument:    {schema.Argument, "Leaves an argument out."},
	String:          {schema.Text, "Changes a string."},
}

// Builtin returns a language's built-in mutator that is made of rules.
func Builtin(language string, name Name, rules ...engine.Rule) engine.Mutator {
	about := builtins[name]
	return engine.Mutator{Name: string(name), Language: language, Class: about.class, Doc: about.doc, Rules: rules}
}

// Coded returns a language's built-in mutator that is code, with an example.
func Coded(language string, name Name, before, after string) engine.Mutator {
	mutator := Builtin(language, name)
	mutator.Example = engine.Rule{Match: before, Replace: after}
	return mutator
}

// Operators returns a rule "$A from $B" to "$A to $B" for each pair from, to.
func Operators(pairs ...string) []engine.Rule {
	rules := Pairs(pairs...)
	for i, rule := range rules {
		rules[i] = engine.Rule{Match: "$A " + rule.Match + " $B", Replace: "$A " + rule.Replace + " $B"}
	}
	return rules
}

// Pairs returns a rule for each pair of match and replacement.
func Pairs(pairs ...string) []engine.Rule {
	var rules []engine.Rule
	for i := 0; i < len(pairs); i += 2 {
		rules = append(rules, engine.Rule{Match: pairs[i], Replace: pairs[i+1]})
	}
	return rules
}

// SwappedMethods returns rules that call each method of a pair in the other's place.
func SwappedMethods(pairs ...string) (rules []engine.Rule) {
	for i, method := range pairs {
		rules = append(rules, engine.Rule{Match: "$A." + method + "($$$ARGS)", Replace: "$A." + pairs[i^1] + "($$$ARGS)"})
	}
	return rules
}

// UnwrappedMethods returns rules that put the receiver in the place of each call.
func UnwrappedMethods(calls ...string) (rules []engine.Rule) {
	for _, call := range calls {
		rules = append(rules, engine.Rule{Match: "$A." + call, Replace: "$A"})
	}
	return rules
}

// IsNeutralSwap reports whether both of an Operators rule's do nothing, as in "* 1" and "/ 1".
func IsNeutralSwap(change Change) bool {
	neutral := map[string]string{"0": "+-", "1": "*/"}[change.Node.Child("right").Text]
	return strings.Contains(neutral, change.Node.Operator()[:1]) && strings.Contains(neutral, change.Rule.Replace[len("$A "):][:1])
}
