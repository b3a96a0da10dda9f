package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine/atomicfile"
	"github.com/cupel/cupel/schema"
)

// The files that the engine itself writes.
const (
	ResultFile  = "result.json"
	SummaryFile = "summary.md"
	MutantsFile = "mutation.json"
)

// ReadResults reads an output folder.
func ReadResults(fsys afero.Fs, dir string) (*Results, error) {
	results := &Results{Dir: dir}
	if err := readJSON(fsys, filepath.Join(dir, ResultFile), &results.Result); err != nil {
		return nil, err
	}
	summary, _ := afero.ReadFile(fsys, filepath.Join(dir, SummaryFile)) // It repeats the result.
	results.Summary = string(summary)
	if !results.HasMutants {
		return results, nil
	}
	return results, readJSON(fsys, filepath.Join(dir, MutantsFile), &results.Mutants)
}

func readJSON(fsys afero.Fs, path string, into any) error {
	data, err := afero.ReadFile(fsys, path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("can't read %s: %w", path, err)
	}
	return nil
}

// prepareOutput makes the folder. A new one ignores itself; one that has other
// files is the user's, and stays as visible as it was.
func prepareOutput(dir string) error {
	if dir == "" {
		return nil
	}
	files := map[string][]byte{".gitignore": []byte("*\n")}
	if present, _ := os.ReadDir(dir); len(present) > 0 {
		removeLeftovers(dir)
		probe, err := os.CreateTemp(dir, atomicfile.Prefix)
		if err == nil {
			return errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
		return unwritable(err)
	}
	return unwritable(writeFiles(dir, files))
}

func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return &UsageError{fmt.Sprintf("can't write the output folder (--out names another): %v", err)}
}

// save writes the output folder. After the reports only the
// record of the steps has changed.
func (e *execution) save(all bool) error {
	e.results.HasMutants = e.results.Mutants != nil
	e.results.Isolation = e.isolator.result()
	if own := e.results.Own; own != nil {
		own.Steps, own.Isolation = e.results.Steps, e.results.Isolation
	}
	var err error
	if e.Summarize != nil {
		e.results.Summary, err = Guarded(func() (string, error) { return e.Summarize(e.Plugins, &e.results) })
	}
	if e.Out == "" {
		return err
	}
	files := map[string][]byte{SummaryFile: []byte(e.results.Summary)}
	if all {
		err = errors.Join(err, e.addStageFiles(files))
	}
	result, resultErr := json.MarshalIndent(e.results.Result, "", "  ")
	if resultErr != nil {
		return resultErr
	}
	files[ResultFile] = append(result, '\n')
	return errors.Join(err, writeFiles(e.Out, files))
}

func (e *execution) addStageFiles(files map[string][]byte) (err error) {
	maps.Copy(files, e.files)
	if e.results.HasMutants {
		if files[MutantsFile], err = e.results.Mutants.MarshalJSON(); err != nil {
			return err
		}
	}
	for _, stage := range e.Plugins.Stages {
		if stage.Files != nil && len(e.results.Stages[stage.Kind.Type]) > 0 {
			shared, filesErr := Guarded(func() (map[string][]byte, error) { return stage.Files(&e.results) })
			maps.Copy(files, shared)
			err = errors.Join(err, filesErr)
		}
	}
	return err
}

// ExitCode returns what a command that gave these results exits with.
func (r *Results) ExitCode() int {
	has := map[schema.StepStatus]bool{}
	for _, step := range r.Steps {
		has[step.Status] = true
	}
	switch {
	case has[schema.StepInterrupted]:
		return ExitInterrupted
	case has[schema.StepFailed]:
		return ExitFailed
	case has[schema.StepErrored]:
		return ExitUnmeasured
	}
	return 0
}

// The exit codes beside 0.
const (
	ExitFailed      = 1
	ExitUsage       = 2
	ExitUnmeasured  = 3
	ExitInterrupted = 130
)
