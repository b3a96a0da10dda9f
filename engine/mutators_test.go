package engine

import (
	"fmt"
	"testing"

	"github.com/cupel/cupel/schema"
)

func mutatorBlock(name, language, match, replace string) string {
	return fmt.Sprintf("mutator %q {\n language = %q\n match = %q\n replace = %q\n}\n", name, language, match, replace)
}

func TestABlocksMutatorsAreThoseItNamesWithThePolicysOwnFirst(t *testing.T) {
	own := mutatorBlock("other", "blue", "a", "b") + mutatorBlock("mine", "red", "a", "b")
	for mutators, want := range map[string][]string{
		"null":                               {"mutator.mine", "builtin.swap", "builtin.red_only"},
		"builtin.default":                    {"builtin.swap", "builtin.red_only"},
		"builtin.logic":                      {"builtin.red_only"},
		"builtin.argument":                   {"builtin.swap"},
		"[builtin.text, mutator.other]":      nil,
		"[builtin.red_only, mutator.mine]":   {"mutator.mine", "builtin.red_only"},
		"[builtin.default[2], builtin.swap]": {"builtin.swap"},
	} {
		r := newRig(t, "gauge \"a\" { mutators = "+mutators+" }\n"+own)
		session := r.session(Options{})
		var settings struct{ Mutators []string }
		r.must(session.Policy.Block("gauge.a").Decode(&settings))
		chosen, err := session.MutatorsOf(session.Plugins.Language("red"), settings.Mutators)
		r.must(err)
		var got []string
		for _, mutator := range chosen {
			got = append(got, mutator.Address())
		}
		r.equal(want, got)
	}
}

func TestAMutatorBlockIsOneRule(t *testing.T) {
	r := newRig(t, `mutator "m" {
		language    = "red"
		class       = "text"
		match       = "a"
		replace     = "b"
		description = "A slip."
	}`)
	mutator, err := DecodeMutator(r.session(Options{}).Policy.Block("mutator.m"))
	r.must(err)
	r.equal(Mutator{Name: "mutator.m", Language: "red", Class: schema.Text, Doc: "A slip.", Rules: []Rule{{"a", "b"}}}, mutator)
}

func TestAFaultyMutatorIsRefusedAtItsField(t *testing.T) {
	for policy, want := range map[string][]string{
		mutatorBlock("m", "red", "?", "?"):   {"Invalid match"},
		mutatorBlock("m", "red", "a", "?"):   {"Invalid replace"},
		mutatorBlock("m", "plain", "a", "b"): {"Invalid language"},
		mutatorBlock("m", "green", "a", "b"): {"Invalid language"},
		`mutator "m" { class = "odd" }`:      {`Missing "language"`, `Missing "match"`, `Missing "replace"`, "Invalid class"},
	} {
		r := newRig(t, policy)
		r.equal(want, r.faults())
	}
}
