package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

// addCompletions teaches the shell the names in the project's policy and results.
func (a *app) addCompletions(root *cobra.Command) {
	noFiles := cobra.ShellCompDirectiveNoFileComp
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	policies := cobra.FixedCompletions([]string{"hcl"}, cobra.ShellCompDirectiveFilterFileExt)
	steps := a.completeAddresses(func(b *schema.Block) bool { return b.Role != schema.RoleSetting })
	var languages []string
	for _, language := range a.plugins.Languages {
		languages = append(languages, language.Name)
	}
	arguments := map[string]cobra.CompletionFunc{
		"run": orFiles(steps), "plan": steps, "arm": a.completeNames("prove"), "prove": a.completeNames("prove"),
		"show": a.completeMutants, "report": folders, "dashboard": folders, "fmt": policies,
		"lsp": cobra.NoFileCompletions, "validate": cobra.NoFileCompletions, "init": cobra.NoFileCompletions, "clean": cobra.NoFileCompletions, "update": cobra.NoFileCompletions,
	}
	flags := map[string]cobra.CompletionFunc{
		"trigger": a.completeNames("trigger"), "var": a.completeVariables, "mutant": a.completeMutants,
		"out": folders, "policy": policies, "language": cobra.FixedCompletions(languages, noFiles),
		"ci": cobra.FixedCompletions([]string{"github", "gitlab", "none"}, noFiles),
	}
	// Registering fails only for a flag that the command does not have.
	_ = root.RegisterFlagCompletionFunc("directory", folders)
	for _, command := range root.Commands() {
		command.ValidArgsFunction = arguments[command.Name()]
		for name, complete := range flags {
			_ = command.RegisterFlagCompletionFunc(name, complete)
		}
	}
}

// orFiles lets the shell offer files where no other word fits.
func orFiles(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(command *cobra.Command, arguments []string, begun string) ([]string, cobra.ShellCompDirective) {
		words, directive := complete(command, arguments, begun)
		if begun != "" && !slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, begun) }) {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return words, directive
	}
}

// policySoFar loads the policy that the flags typed so far lead to, or an empty one.
func (a *app) policySoFar(command *cobra.Command) *schema.Policy {
	if a.locate() == nil {
		if policy, err := a.loadPolicy(command.Context(), defaultPolicy); err == nil {
			return policy
		}
	}
	return &schema.Policy{}
}

func (a *app) completeAddresses(wanted func(*schema.Block) bool) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, _ string) (addresses []string, _ cobra.ShellCompDirective) {
		for _, block := range a.policySoFar(command).Blocks {
			if wanted(block) {
				addresses = append(addresses, block.Address)
			}
		}
		return addresses, cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) completeNames(blockType string) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
		for _, block := range a.policySoFar(command).Blocks {
			if block.Type == blockType {
				names = append(names, block.Name)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) completeVariables(command *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	for _, variable := range a.policySoFar(command).Variables {
		names = append(names, cobra.CompletionWithDesc(variable.Name+"=", summary.Plain(variable.Description)))
	}
	return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// completeMutants offers the last run's survivors, and any mutant once its id is begun.
func (a *app) completeMutants(_ *cobra.Command, _ []string, begun string) (ids []string, _ cobra.ShellCompDirective) {
	runs, _ := a.lastRuns()
	seen := map[string]bool{}
	for _, run := range runs {
		for _, mutant := range run.Mutants.List {
			if !seen[mutant.ID] && strings.HasPrefix(mutant.ID, begun) && (begun != "" || mutant.Status == schema.Survived) {
				place := fmt.Sprintf("%s:%d %s", mutant.File, run.Mutants.Line(mutant), mutant.Mutator)
				ids = append(ids, cobra.CompletionWithDesc(mutant.ID, summary.Plain(place)))
			}
			seen[mutant.ID] = true
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
