package suggest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/secret"
	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/suggest/driverkit"
	"github.com/cupel/cupel/plugins/internal/suggest/vary"
	"github.com/cupel/cupel/schema"
)

func number(text string) witness.Value { return witness.Value{Kind: witness.Int, Text: text} }
func text(text string) witness.Value   { return witness.Value{Kind: witness.String, Text: text} }
func ref(step int) witness.Value       { return witness.Value{Kind: witness.Ref, Step: step} }

func of(kind witness.Kind, name string, items ...witness.Value) witness.Value {
	return witness.Value{Kind: kind, Text: name, Items: items}
}

func spell(v witness.Value) string {
	items := lo.Map(v.Items, func(item witness.Value, _ int) string { return spell(item) })
	switch v.Kind {
	case witness.Call, witness.List:
		return v.Text + "(" + strings.Join(items, ", ") + ")"
	case witness.Method:
		return items[0] + "." + v.Text + "(" + strings.Join(items[1:], ", ") + ")"
	case witness.Form:
		return driverkit.Fill(v, spell)
	case witness.Ref:
		return "#" + string(rune('0'+v.Step))
	}
	return v.Text
}

func toySearch() *search {
	session := &engine.Session{Options: engine.Options{CacheDir: "/cache"}, Secrets: secret.In([]string{"API_TOKEN=k3y-of-the-shop-0451"})}
	language := &engine.Language{Suggester: &engine.Suggester{Spell: spell, Private: regexp.MustCompile(`^_`)}}
	return &search{bench: &bench{
		work:  &work{Request: Request{Analysis: &mutate.Analysis{Request: mutate.Request{Session: session}}}},
		Bench: mutate.Bench{Language: language}, constants: vary.Read(`raise Error("too many items: %d")`),
	}}
}

func gives(values ...witness.Value) witness.Outcome {
	return witness.Outcome{Steps: lo.Map(values, func(v witness.Value, _ int) witness.Result {
		return witness.Result{Values: []witness.Value{v}, Type: "shop.Cart"}
	})}
}

func fails(class, message string, fault bool) witness.Outcome {
	return witness.Outcome{Steps: []witness.Result{{}}, Error: &witness.Error{Class: of(witness.Name, class), Message: message, Fault: fault}}
}

func seen(form string, as witness.Value) witness.Value {
	return witness.Value{Kind: witness.Object, Keys: []witness.Value{text(form)}, Items: []witness.Value{as}}
}

func TestWhatCountsAsAWitness(t *testing.T) {
	fee := witness.Case{of(witness.Call, "fee", number("5"))}
	cart := witness.Case{of(witness.Call, "Cart"), of(witness.Method, "add", ref(0), number("2"))}
	changes := func(to witness.Value) witness.Outcome {
		outcome := gives(of(witness.Null, "nothing"))
		outcome.Arguments = []witness.Value{to}
		return outcome
	}
	for name, c := range map[string]struct {
		steps         witness.Case
		real, mutated witness.Outcome
		want          string
	}{
		"a result":              {fee, gives(number("0")), gives(number("499")), "fee(5) gives 0, and 499 with the mutant"},
		"an equal float":        {fee, gives(number("3")), gives(of(witness.Float, "3.0")), ""},
		"an address":            {fee, gives(text("at 0x7f3a9c01d2e0")), gives(text("")), ""},
		"a workspace's path":    {fee, gives(text("/cache/w001/a")), gives(text("")), ""},
		"a secret":              {fee, gives(text("k3y-of-the-shop-0451")), gives(text("")), ""},
		"the order of a set":    {fee, gives(of(witness.Set, "", text("a"), text("b"))), gives(of(witness.Set, "", text("b"), text("a"))), ""},
		"a mutant that fails":   {fee, gives(number("0")), fails("Error", "", true), "fee(5) gives 0, and fails with Error() with the mutant"},
		"an error that is lost": {fee, fails("Error", "", false), gives(number("1")), "fee(5) fails with Error(), and gives 1 with the mutant"},
		"a mistake":             {fee, fails("TypeError", "no such member", true), gives(number("1")), ""},
		"a library's words":     {fee, fails("Error", "bad digit", false), fails("Error", "bad sign", false), ""},
		"the project's words": {
			fee, fails("Error", "too many items: 5", false), fails("Error", "5", false),
			"fee(5) fails with Error(too many items: 5), and fails with Error(5) with the mutant",
		},
		"a receiver": {
			cart, gives(seen("$0.count", number("2")), of(witness.Null, "")), gives(seen("$0.count", number("0")), of(witness.Null, "")),
			"cart = Cart(); cart.add(2); cart.count gives 2, and 0 with the mutant",
		},
		"an argument": {
			witness.Case{of(witness.Call, "clear", of(witness.List, "", number("1")))}, changes(of(witness.List, "")), changes(of(witness.List, "", number("1"))),
			"argument = (1); clear(argument); argument gives (), and (1) with the mutant",
		},
		"a failure after a setup": {
			cart, witness.Outcome{Steps: []witness.Result{{Type: "Cart"}, {}}, Error: &witness.Error{Class: of(witness.Name, "Full")}}, gives(number("0"), number("1")),
			"cart = Cart(); cart.add(2) fails with Full(), and gives 1 with the mutant",
		},
	} {
		s, got := toySearch(), ""
		if told, differs := s.compare(c.real, c.mutated); differs {
			got = s.witnessOf(&trial{steps: c.steps, outcome: c.real}, told)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestASeedHasTheCallsThatMadeAndChangedItsObjects(t *testing.T) {
	var calls []witness.Recorded
	for i, call := range []witness.Value{
		of(witness.Call, "Cart"), of(witness.Call, "other"), of(witness.Method, "add", ref(1), number("2")),
		of(witness.Method, "watch", ref(1), of(witness.Opaque, "")), of(witness.Method, "total", ref(1)),
	} {
		calls = append(calls, witness.Recorded{ID: i + 1, Call: call})
	}
	got := lo.Uniq(lo.Map(seedsOf(calls), func(steps witness.Case, _ int) string { return spell(of(witness.List, "", steps...)) }))
	want := []string{"(Cart())", "(Cart(), #0.add(2))", "(other())", "(Cart(), #0.total())", "(Cart(), #0.add(2), #0.total())"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestHalvingEndsAtTheEdge(t *testing.T) {
	at := func(n string) *trial { return newTrial(witness.Case{of(witness.Call, "fee", number(n))}) }
	b := &boundary{sides: [2]*trial{at("-7"), at("90000000000")}, place: 1}
	for steps := b.middle(); steps != nil; steps = b.middle() {
		b.sides[lo.Ternary(vary.Number(steps[0].Items[0]).Cmp(vary.Number(number("123457"))) < 0, 0, 1)] = newTrial(steps)
	}
	if got := spell(b.sides[0].steps[0]) + spell(b.sides[1].steps[0]); got != "fee(123456)fee(123457)" {
		t.Errorf("it ended between %s", got)
	}
}

func TestFewTestsAreChosenAndAMissingAssertionFirst(t *testing.T) {
	mutants := lo.Times(4, func(int) *quarry { return &quarry{Mutant: &mutate.Mutant{Mutant: schema.Mutant{Class: schema.Logic}}} })
	kills := func(name string, seed bool, killed ...int) *proposal {
		return &proposal{trial: &trial{wire: json.RawMessage(name), seed: seed}, kills: lo.Map(killed, func(i, _ int) kill { return kill{quarry: mutants[i]} })}
	}
	chosen := toySearch().cover([]*proposal{kills("one", false, 1), kills("many", false, 0, 1, 2, 3), kills("seed", true, 0)})
	got := lo.Map(chosen, func(p *proposal, _ int) string { return string(p.wire) + strings.Repeat("+", len(p.kills)) })
	if diff := cmp.Diff([]string{"seed+", "many+++"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestGitAppliesThePatchBelowTheTopOfARepository(t *testing.T) {
	top := t.TempDir()
	project := filepath.Join(top, "shop")
	before := map[string]string{"a b_test.py": "one\n", "crlf_test.py": "one\r\n", "unended_test.py": "one"}
	var patches []schema.SuggestedPatch
	lo.Must0(os.Mkdir(project, 0o755))
	for name, old := range before {
		lo.Must0(os.WriteFile(filepath.Join(project, name), []byte(old), 0o644))
		patches = append(patches, Diff(name, []byte(old), []byte(old+"\ntwo\n")))
	}
	lo.Must0(exec.Command("git", "init", "-q", top).Run())
	apply := exec.Command("git", "-C", project, "apply")
	apply.Stdin = strings.NewReader(string(Patch(patches)))
	if output, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for name, old := range before {
		if got := string(lo.Must(os.ReadFile(filepath.Join(project, name)))); got != old+"\ntwo\n" {
			t.Errorf("%s has %q", name, got)
		}
	}
}
