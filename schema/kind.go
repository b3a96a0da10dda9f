// Package schema holds cupel's two formats: the policy language and the
// results. It runs nothing.
package schema

import (
	"github.com/zclconf/go-cty/cty"
)

// A Role says what a kind of block is for.
type Role string

// The roles. Every block but a Setting takes `when` and `depends_on`.
const (
	RoleSetting Role = "setting"
	RoleStage   Role = "stage"
	RoleVerdict Role = "verdict"
	RoleReport  Role = "report"
)

// A Kind describes one kind of block, such as `mutation "NAME"` or
// `verdict "assert" "NAME"`. Policies are checked against it, and the policy
// reference is written from it.
type Kind struct {
	// Type is the block's keyword.
	Type string
	// Name is the first of two labels. It is empty for a block with one label.
	Name   string
	Role   Role
	Doc    string
	Fields []Field
	// Sections are nested blocks. Each stands at most once, unless it has a Label.
	Sections []Section
	// Outputs are the attributes that other blocks can read once this one has run.
	Outputs map[string]cty.Type
	// Harmless names the fields and sections that stay free when the block is locked
	// only because a locked one depends on it.
	Harmless []string
	// Check finds faults that span fields. It runs only when every value is known.
	// A *FieldError points at one field.
	Check func(*Block) error
}

// A Section is a block inside another. Its value is an object, or null when it
// is absent. With a Label it may repeat, and its value maps labels to objects.
type Section struct {
	Name   string
	Label  string
	Doc    string
	Fields []Field
}

// A Field is one attribute of a block.
type Field struct {
	Name string
	Doc  string
	// Type is what the value is converted to. With RefersTo it is cty.String or
	// cty.List(cty.String), and the value becomes the address or addresses.
	Type cty.Type
	// RefersTo lists the first words of the addresses that the field may name.
	RefersTo []string
	// Default stands in for an absent or null value. Without one the value is null.
	Default  cty.Value
	Required bool
	OneOf    []string
	// Late allows a value that depends on results, known only during the run.
	Late bool
	// Tighter says which way a locked value may still move.
	Tighter Direction
	// Check rejects a known value that is not null.
	Check func(cty.Value) error
}

// A Direction says how a field gets stricter.
type Direction string

// The directions. Numbers and durations go by size, lists by inclusion, OneOf
// values by their order, and true is more than false.
const (
	Fixed Direction = ""
	More  Direction = "more"
	Less  Direction = "less"
)

// A FieldError is a fault in one field of a block.
type FieldError struct {
	Field   string
	Problem string
	Hint    string
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Problem }

// Strings is the type of a list of strings.
var Strings = cty.List(cty.String)
