// Package witness is what a language and `cupel suggest` say to each other: values and calls,
// what came of them, and the tests that pin that. A witness is a case on which a mutant
// and the real code differ.
package witness

// A Kind is a form of value.
type Kind string

// The kinds that are plain data.
const (
	Null      Kind = "null"
	Undefined Kind = "undefined"
	// Bool, Int and Float have their Text in decimal, or as "true", "NaN" or "-Inf".
	Bool   Kind = "bool"
	Int    Kind = "int"
	Float  Kind = "float"
	String Kind = "string"
	// Bytes has a character of its Text for each byte.
	Bytes Kind = "bytes"
	List  Kind = "list"
	Tuple Kind = "tuple"
	Set   Kind = "set"
	Map   Kind = "map"
	// A Record is a struct, with the names of its fields as Keys.
	Record Kind = "record"
	// A Pointer leads to its one item.
	Pointer Kind = "pointer"
)

// The kinds that are code.
const (
	// A Name is what a Module exports as Text. Call and New apply it to the Items.
	Name Kind = "name"
	Call Kind = "call"
	New  Kind = "new"
	// A Method has its receiver as the first item.
	Method Kind = "method"
	// A Form is source text with $0, $1 and so on for its Items, such as "$0 < $1" or "$0.size".
	Form Kind = "form"
	// A Setting, as a step, gives its one item to the variable that a Module has as Text, until the case ends.
	Setting Kind = "setting"
	// A Ref is the first result of an earlier Step.
	Ref Kind = "ref"
)

// The kinds that occur only in some places.
const (
	// An Object, in an Outcome, can be seen only through some views. Its Keys have the Text
	// of a Form for each, the most telling first, and its Items what they gave.
	Object Kind = "object"
	// An Opaque value can be neither written nor seen.
	Opaque Kind = "opaque"
	// A Hole, in a Signature, is for any value of its Type.
	Hole Kind = "hole"
	// A Variable, in a Test, has its name as Text.
	Variable Kind = "variable"
)

// A Value is data, or an expression that gives some.
type Value struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text,omitempty"`
	// Type is set in languages whose literals have one.
	Type   string  `json:"type,omitempty"`
	Module string  `json:"module,omitempty"`
	Items  []Value `json:"items,omitempty"`
	// Keys belong to the last so many Items. Those of a call name its arguments.
	Keys []Value `json:"keys,omitempty"`
	Step int     `json:"step,omitempty"`
	// Loose marks a value with a Type in a place that would take others too.
	Loose bool `json:"loose,omitempty"`
}

// Key returns the key of an item, if it has one.
func (v Value) Key(item int) (Value, bool) {
	if at := item - len(v.Items) + len(v.Keys); at >= 0 {
		return v.Keys[at], true
	}
	return Value{}, false
}

// A Case is some steps, to be evaluated in order.
type Case []Value
