package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/schema"
)

// A Place is some code whose mutants the user asks for.
type Place struct {
	// Text is how the user wrote it.
	Text string
	// Path is a file or a folder, relative to the project, with forward slashes: "." for all of it.
	Path string
	// From and To are its first and last line. Both are zero for all lines.
	From, To int
	// Function is the name of a function, a method or a type, or empty.
	Function string
}

// HasFile reports whether some of a file can lie in the place.
func (p Place) HasFile(file string) bool {
	return p.Path == "." || file == p.Path || strings.HasPrefix(file, p.Path+"/")
}

// Has reports whether the place has a mutant that spans some lines.
func (p Place) Has(mutant schema.Mutant, line, endLine int) bool {
	return p.HasFile(mutant.File) && (p.From == 0 || line <= p.To && p.From <= endLine) &&
		(p.Function == "" || strings.Contains("."+mutant.Function+".", "."+p.Function+"."))
}

// Narrowed reports whether the user has picked some of the mutants. Such a run measures nothing
// that a verdict could judge.
func (o Options) Narrowed() bool {
	return len(o.Mutants)+len(o.Places) > 0 || o.Survivors || o.Sample > 0
}

// checkAsked returns an error if the user asked for something that has no mutant. A file among
// several may have none, so that the files of a commit can be given as they are.
func (e *execution) checkAsked() error {
	if !e.MustMatch || e.results.ExitCode() != 0 {
		return nil
	}
	for _, id := range e.Mutants {
		if !slices.Contains(e.met, id) {
			return &UsageError{fmt.Sprintf("there is no mutant %s: its code may have changed. `cupel run` lists today's", id)}
		}
	}
	empty := lo.Filter(e.Places, func(place Place, _ int) bool { return !slices.Contains(e.met, place.Text) })
	for _, place := range empty {
		switch {
		case place.Function == place.Text:
			return &UsageError{fmt.Sprintf("%q is no file, and no function with a mutant, and the policy has no stage %[1]q; it has %s", place.Text, listed(e.blocks(schema.RoleStage)))}
		case place.Function != "":
			return &UsageError{fmt.Sprintf("%s has no function %s with a mutant", place.Path, place.Function)}
		case len(empty) == len(e.Places):
			return &UsageError{place.Text + " has no mutant. Tests have none, nor has what `include` and `exclude` leave out"}
		}
		e.Observer.Say(place.Text, "it has no mutant")
	}
	return nil
}
