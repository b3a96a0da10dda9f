package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

const builtinPrefix = "builtin."

func (r *Registry) mutatorKind() schema.Kind {
	var languages []string
	for _, language := range r.Languages {
		languages = append(languages, language.Name)
	}
	return schema.Kind{
		Type: "mutator", Role: schema.RoleSetting,
		Doc: "A change of your own, as a pattern over syntax.",
		Fields: []schema.Field{
			{Name: "language", Type: cty.String, Required: true, OneOf: languages, Doc: "The language of the patterns."},
			{Name: "class", Type: cty.String, Default: cty.StringVal(string(schema.Logic)), Doc: "The class of its mutants.",
				OneOf: []string{string(schema.Logic), string(schema.Argument), string(schema.Text)}},
			{Name: "match", Type: cty.String, Required: true, Doc: "An expression or a statement. `$NAME` stands for one expression, `$$$NAME` for any number of arguments."},
			{Name: "replace", Type: cty.String, Required: true, Doc: "What takes its place. Empty text removes a statement."},
			{Name: "description", Type: cty.String, Doc: "The bug that it stands for."},
		},
		Check: r.checkMutator,
	}
}

func (r *Registry) checkMutator(block *schema.Block) error {
	mutator, err := DecodeMutator(block)
	if err != nil {
		return err
	}
	check, rule := r.Language(mutator.Language).CheckRule, mutator.Rules[0]
	if check == nil {
		return &schema.FieldError{Field: "language", Problem: mutator.Language + " has no patterns"}
	}
	hint := fmt.Sprintf("Write one %s expression or statement, with $NAME for any expression. `cupel mutators` shows examples.", mutator.Language)
	if err := check(Rule{Match: rule.Match}); err != nil {
		return &schema.FieldError{Field: "match", Problem: err.Error(), Hint: hint}
	}
	if err := check(rule); err != nil {
		return &schema.FieldError{Field: "replace", Problem: err.Error(), Hint: hint}
	}
	return nil
}

// DecodeMutator reads a mutator block. Its address is its name, so that it is
// never taken for a built-in.
func DecodeMutator(block *schema.Block) (Mutator, error) {
	var settings struct {
		Language, Match, Replace, Description string
		Class                                 schema.Class
	}
	err := block.Decode(&settings)
	return Mutator{
		Name: block.Address, Language: settings.Language, Class: settings.Class, Doc: settings.Description,
		Rules: []Rule{{Match: settings.Match, Replace: settings.Replace}},
	}, err
}

// builtins has each built-in mutator by name, and the sets `default`, `logic`,
// `argument` and `text`.
func (r *Registry) builtins() cty.Value {
	members := map[string]cty.Value{}
	sets := map[string][]cty.Value{"default": nil, string(schema.Logic): nil, string(schema.Argument): nil, string(schema.Text): nil}
	for _, language := range r.Languages {
		for _, mutator := range language.Mutators {
			if _, seen := members[mutator.Name]; seen {
				continue
			}
			member := cty.ObjectVal(map[string]cty.Value{"address": cty.StringVal(builtinPrefix + mutator.Name)})
			members[mutator.Name] = member
			for _, set := range []string{"default", string(mutator.Class)} {
				sets[set] = append(sets[set], member)
			}
		}
	}
	for name, set := range sets {
		members[name] = cty.TupleVal(set)
	}
	return cty.ObjectVal(members)
}

// MutatorsOf returns those of a language that the addresses name. nil names
// every built-in one and every mutator block.
func (s *Session) MutatorsOf(language *Language, addresses []string) ([]Mutator, error) {
	named := func(address string) bool { return addresses == nil || slices.Contains(addresses, address) }
	var mutators []Mutator
	// The policy's own come first, so that they win where a built-in makes the same change.
	for _, block := range s.Policy.Blocks {
		if block.Type != "mutator" || !named(block.Address) {
			continue
		}
		mutator, err := DecodeMutator(block)
		if err != nil {
			return nil, err
		}
		if mutator.Language == language.Name {
			mutators = append(mutators, mutator)
		}
	}
	for _, mutator := range language.Mutators {
		if named(builtinPrefix + mutator.Name) {
			mutators = append(mutators, mutator)
		}
	}
	return mutators, nil
}

// Address returns how a policy names the mutator.
func (m Mutator) Address() string {
	if m.Custom() {
		return m.Name
	}
	return builtinPrefix + m.Name
}

// Custom reports whether a mutator block declared it.
func (m Mutator) Custom() bool { return strings.HasPrefix(m.Name, "mutator.") }
