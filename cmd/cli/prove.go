package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/prove"
	"github.com/cupel/cupel/schema"
)

type proveFlags struct {
	tests, accept         []string
	testSide, productSide []string
	base, junit           string
	repeat                int
	timeout               time.Duration
	hunks, mutate, asJSON bool
}

func newProveCommand(a *app) *cobra.Command {
	var own proveFlags
	command := &cobra.Command{
		Use:   "prove [BLOCK] [-- TEST COMMAND...]",
		Short: "Check that a new test fails before the fix and passes after it",
		Long: "Run the tests that a change adds or edits on the code before it and after it.\n" +
			"Before is what `cupel arm` saved, or the merge base with --base. BLOCK names one of several prove blocks of the policy.\n" +
			"Exits 0 for PROVEN, 1 for NOT_PROVEN and 3 for INCONCLUSIVE. Writes files only with --out.",
		Example: "  cupel prove --test tests/test_cart.py\n  cupel prove --base origin/main --hunks --mutate\n" +
			"  cupel prove --junit 'target/surefire-reports/*.xml' -- mvn -q test",
		RunE: func(command *cobra.Command, args []string) error {
			var testCommand []string
			if dash := command.ArgsLenAtDash(); dash >= 0 {
				args, testCommand = args[:dash], args[dash:]
			}
			policy, block, err := a.loadProof(command.Context(), args)
			if err != nil {
				return err
			}
			if err := own.apply(a, command, block); err != nil {
				return err
			}
			if err := a.useTestCommand(policy, block, testCommand, own.junit); err != nil {
				return err
			}
			session, done, err := a.open(policy, a.out != "")
			if err != nil {
				return err
			}
			defer done()
			// A policy's before world is for pull requests. Here, what the user armed comes first.
			if own.base == "" && (!block.Values["before"].IsNull() || !block.Values["base"].IsNull()) {
				if _, err := session.Store.Load(world.Armed); err == nil {
					block.Values["before"], block.Values["base"] = cty.NullVal(cty.String), cty.NullVal(cty.String)
				}
			}
			results, err := session.Execute(command.Context(), []string{block.Address})
			session.Observer.(*progress).clear()
			var proof schema.Proof
			if err == nil && command.Context().Err() == nil {
				if found, _ := results.Stage(block.Type, block.Name, &proof); found {
					return a.presentProof(results, block.Name, proof, own.asJSON)
				}
			}
			return a.present(command.Context(), session, results, err)
		},
	}
	a.addPolicyFlags(command)
	a.addJobsFlag(command)
	flags := command.Flags()
	flags.StringVar(&a.out, "out", "", "write result.json and summary.md to this `folder`")
	flags.StringArrayVar(&own.tests, "test", nil, "take the subjects from this test `file` or folder (default: found from the change)")
	flags.StringArrayVar(&own.testSide, "test-side", nil, "take the files that match this `pattern` as part of the tests")
	flags.StringArrayVar(&own.productSide, "product-side", nil, "take the files that match this `pattern` as part of the product")
	flags.StringVar(&own.base, "base", "", "use the merge base with this git `ref` as the before world")
	flags.IntVar(&own.repeat, "repeat", 2, "how often each world runs")
	flags.StringSliceVar(&own.accept, "accept", nil, "the `failures` that prove a fix (default: assertion,crash)")
	flags.DurationVar(&own.timeout, "timeout", 0, "the time limit of one run (default: from how long the first one took)")
	flags.StringVar(&own.junit, "junit", "", "the `path` of the JUnit XML that the test command writes")
	flags.BoolVar(&own.hunks, "hunks", false, "also undo each hunk of the fix alone, and show which ones no test misses")
	flags.BoolVar(&own.mutate, "mutate", false, "also run the mutants of the fixed lines against the subjects")
	flags.BoolVar(&own.asJSON, "json", false, "print the result as JSON")
	return command
}

// apply puts the flags that were given into the block, checked as a policy's values are.
func (f proveFlags) apply(a *app, command *cobra.Command, block *schema.Block) error {
	files := make([]string, len(f.tests))
	for i, name := range f.tests {
		if files[i] = a.projectPath(name); files[i] == "" {
			return usageError("--test %s: the project has no such file", name)
		}
	}
	if command.Flags().Changed("base") && f.base == "" {
		return usageError("--base is empty: give a git ref, such as origin/main")
	}
	values := map[string]cty.Value{
		"files": stringList(files), "accept": stringList(f.accept), "base": cty.StringVal(f.base), "repeat": cty.NumberIntVal(int64(f.repeat)),
		"test_side": stringList(f.testSide), "product_side": stringList(f.productSide),
		"timeout": cty.StringVal(f.timeout.String()), "hunks": cty.BoolVal(f.hunks), "mutate": cty.BoolVal(f.mutate),
	}
	for _, field := range prove.Stage.Kind.Fields {
		flag := strings.ReplaceAll(field.Name, "_", "-")
		if flag == "files" {
			flag = "test"
		}
		value, hasFlag := values[field.Name]
		if !hasFlag || !command.Flags().Changed(flag) {
			continue
		}
		if field.Check != nil {
			if err := field.Check(value); err != nil {
				return usageError("--%s: %v", flag, err)
			}
		}
		block.Values[field.Name] = value
	}
	return nil
}

// projectPath looks for a file where cupel was started, then in the project. It
// returns its path in the project, or nothing.
func (a *app) projectPath(name string) string {
	for _, candidate := range []string{name, filepath.Join(a.options.Root, name)} {
		absolute, _ := realPath(candidate)
		relative, _ := filepath.Rel(a.options.Root, absolute)
		if _, err := os.Stat(absolute); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return ""
}

var proofExits = map[schema.ProofVerdict]int{schema.NotProven: engine.ExitFailed, schema.Inconclusive: engine.ExitUnmeasured}

func (a *app) presentProof(results *engine.Results, name string, proof schema.Proof, asJSON bool) (err error) {
	if asJSON {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(proof)
	} else {
		var text string
		text, err = prove.Stage.Console(results, name, colorful(a.stdout))
		fmt.Fprint(a.stdout, text)
	}
	if err != nil {
		return err
	}
	return exit(proofExits[proof.Verdict])
}
