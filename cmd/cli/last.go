package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// lastWhole is the folder, in the output folder, to which the first release moved
// a run's results while its mutants were tried again one by one.
const lastWhole = "last-whole"

// lastRuns reads the output folder, and a whole run that was set aside in it.
func (a *app) lastRuns() ([]*engine.Results, error) {
	var runs []*engine.Results
	for _, dir := range []string{a.outDir(), filepath.Join(a.outDir(), lastWhole)} {
		results, err := engine.ReadResults(afero.NewOsFs(), dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, usageError("%v", err)
		}
		if err == nil && results.Mutants != nil {
			runs = append(runs, results)
		}
	}
	if len(runs) == 0 {
		return nil, usageError("%s has no mutation results: `cupel run` writes them, and --out names another folder", a.outDir())
	}
	return runs, nil
}

// lastResults is lastRuns as one. The counts of a run that was set aside are not made anew.
func (a *app) lastResults() (*engine.Results, error) {
	runs, err := a.lastRuns()
	if err != nil || len(runs) == 1 {
		return lo.FirstOrEmpty(runs), err
	}
	retested, whole := runs[0].Mutants, runs[1]
	retested.List = lo.Filter(retested.List, func(mutant schema.Mutant, _ int) bool {
		return retested.Sources[mutant.File] == whole.Mutants.Sources[mutant.File]
	})
	sources := whole.Mutants.Sources
	whole.Mutants = schema.JoinMutants(retested, whole.Mutants)
	whole.Mutants.Sources = sources
	whole.Mutants.List = lo.UniqBy(whole.Mutants.List, func(mutant schema.Mutant) [2]string { return [2]string{mutant.Block, mutant.ID} })
	return whole, nil
}

// toUpdate returns the results that a narrowed run is to update, or nil if it is to replace what there is.
func (a *app) toUpdate(options engine.Options) (*engine.Results, error) {
	if !options.Narrowed() || options.Part != nil {
		return nil, nil
	}
	last, err := a.lastResults()
	switch {
	case err != nil && options.Survivors:
		return nil, usageError("--survivors: %v", err)
	case err != nil:
		return nil, nil
	case options.Survivors || len(options.Mutants) > 0 || isOfWholeRun(last):
		// Mutants that were picked from some results belong in those, whatever they cover.
		return last, nil
	}
	return nil, nil
}

func isOfWholeRun(results *engine.Results) bool {
	return results.Part == nil && (!results.Narrowed || results.Updates != nil) && lo.EveryBy(results.Names("mutation"), func(name string) bool {
		var block struct{ Since string }
		_, err := results.Stage("mutation", name, &block)
		return err == nil && block.Since == ""
	})
}

func forgetLastWhole(out string) error { return os.RemoveAll(filepath.Join(out, lastWhole)) }
