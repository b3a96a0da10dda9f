package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

// A listedMutator is one mutator, with its examples in each language that has it.
type listedMutator struct {
	Address     string       `json:"address"`
	Class       schema.Class `json:"class"`
	Description string       `json:"description"`
	Examples    []example    `json:"examples"`
	// Calls are set for the class logging, which no mutator has of its own.
	Calls []loggingCall `json:"calls,omitempty"`
}

type loggingCall struct {
	Language string `json:"language"`
	Call     string `json:"call"`
}

type example struct {
	Language string `json:"language"`
	Before   string `json:"before"`
	After    string `json:"after"`
}

func newMutatorsCommand(a *app) *cobra.Command {
	var language string
	var asJSON bool
	command := &cobra.Command{
		Use:   "mutators [NAME...]",
		Short: "List the built-in mutators and the policy's own; name one to see all its patterns",
		RunE: func(command *cobra.Command, names []string) error {
			policy, err := a.loadPolicy(command.Context(), defaultPolicy)
			if err != nil {
				return err
			}
			listed, err := listMutators(&engine.Session{Plugins: a.plugins, Policy: policy}, language, names)
			if err != nil {
				return err
			}
			if asJSON {
				encoder := json.NewEncoder(a.stdout)
				encoder.SetIndent("", "  ")
				encoder.SetEscapeHTML(false)
				return encoder.Encode(listed)
			}
			printMutators(a.stdout, listed, len(names) > 0)
			return nil
		},
	}
	a.addPolicyFlags(command)
	command.Flags().StringVar(&language, "language", "", "only those of the language of this `name`")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON, with every pattern")
	return command
}

func listMutators(session *engine.Session, only string, names []string) ([]*listedMutator, error) {
	var listed []*listedMutator
	var languages []string
	logging := &listedMutator{Address: string(schema.Logging), Class: schema.Logging, Examples: []example{}, Description: "Any mutant of these calls: the default of logging_calls."}
	for _, language := range session.Plugins.Languages {
		if languages = append(languages, language.Name); only != "" && only != language.Name {
			continue
		}
		mutators, err := session.MutatorsOf(language, nil)
		if err != nil {
			return nil, err
		}
		for _, mutator := range mutators {
			i := slices.IndexFunc(listed, func(m *listedMutator) bool { return m.Address == mutator.Address() })
			if i < 0 {
				i, listed = len(listed), append(listed, &listedMutator{Address: mutator.Address(), Class: mutator.Class, Description: mutator.Doc})
			}
			for _, rule := range append(slices.Clone(mutator.Rules), mutator.Example) {
				if rule.Match != "" {
					listed[i].Examples = append(listed[i].Examples, example{language.Name, rule.Match, rule.Replace})
				}
			}
		}
		for _, call := range language.LoggingCalls {
			logging.Calls = append(logging.Calls, loggingCall{language.Name, call})
		}
	}
	if slices.ContainsFunc(names, logging.isCalled) {
		listed = append(listed, logging)
	}
	if only != "" && !slices.Contains(languages, only) {
		return nil, usageError("--language %s: the languages are %s", only, strings.Join(languages, ", "))
	}
	for _, name := range names {
		if !slices.ContainsFunc(listed, func(m *listedMutator) bool { return m.isCalled(name) }) {
			return nil, usageError("there is no mutator %q: `cupel mutators` lists them", name)
		}
	}
	slices.SortFunc(listed, func(a, b *listedMutator) int { return cmp.Compare(a.Address, b.Address) })
	return slices.DeleteFunc(listed, func(m *listedMutator) bool { return len(names) > 0 && !slices.ContainsFunc(names, m.isCalled) }), nil
}

func (m *listedMutator) isCalled(name string) bool {
	return m.Address == name || strings.HasSuffix(m.Address, "."+name)
}

func printMutators(out io.Writer, listed []*listedMutator, everyExample bool) {
	oneLine := func(text string) string { return summary.Plain(strings.Join(strings.Fields(text), " ")) }
	for _, mutator := range listed {
		fmt.Fprintln(out, strings.TrimSpace(fmt.Sprintf("%s (%s)  %s", mutator.Address, mutator.Class, oneLine(mutator.Description))))
		examples := mutator.Examples
		if !everyExample {
			examples = slices.CompactFunc(examples, func(a, b example) bool { return a.Language == b.Language })
		}
		for _, e := range examples {
			fmt.Fprintf(out, "  %-11s %s  ->  %s\n", e.Language, oneLine(e.Before), cmp.Or(oneLine(e.After), "(removed)"))
		}
		for _, call := range mutator.Calls {
			fmt.Fprintf(out, "  %-11s %s\n", call.Language, call.Call)
		}
		fmt.Fprintln(out)
	}
	if !everyExample {
		fmt.Fprintln(out, "Mutants of logging, metrics, tracing and progress output are classed apart: `cupel mutators logging` lists the calls.")
	}
}
