package infection

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
	"github.com/cupel/cupel/schema"
)

// outcomes are the lists of Infection's JSON log.
var outcomes = map[string]schema.Mutant{
	"killed":                 {Status: schema.Killed},
	"killedByStaticAnalysis": {Status: schema.Killed, Reason: "static analysis rejects it"},
	"errored":                {Status: schema.Killed, Reason: "the tests ended with a fatal error"},
	"timeouted":              {Status: schema.Timeout},
	"escaped":                {Status: schema.Survived},
	"uncovered":              {Status: schema.NoCoverage},
	"syntaxErrors":           {Status: schema.CompileError},
	"ignored":                {Status: schema.Ignored, Reason: "Infection's settings ignore it"},
}

type entry struct {
	Mutator struct {
		MutatorName, OriginalFilePath         string
		OriginalSourceCode, MutatedSourceCode string
	}
}

type logReader struct {
	engine.Search
	findings *engine.Findings
	files    map[string]*syntax.File
}

func readLog(log io.Reader, search engine.Search) (*engine.Findings, error) {
	r := logReader{search, &engine.Findings{Comments: map[string][][2]int{}}, map[string]*syntax.File{}}
	if err := r.read(json.NewDecoder(log)); err != nil {
		return nil, fmt.Errorf("reading Infection's log: %w", err)
	}
	// The log is in the order in which the threads finished.
	slices.SortFunc(r.findings.Mutants, func(a, b schema.Mutant) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Start-b.Start, a.End-b.End, cmp.Compare(a.Replacement, b.Replacement), cmp.Compare(a.Mutator, b.Mutator))
	})
	return r.findings, nil
}

// read takes one entry at a time, since each holds its whole file twice.
func (r *logReader) read(log *json.Decoder) error {
	if token, err := log.Token(); token != json.Delim('{') {
		return cmp.Or(err, errors.New("it is not a JSON object"))
	}
	for log.More() {
		token, err := log.Token()
		key, _ := token.(string)
		outcome, isList := outcomes[key]
		switch {
		case err != nil:
		case isList:
			err = r.readList(log, outcome)
		case key == "stats":
			var stats struct{ SkippedCount int }
			if err = log.Decode(&stats); stats.SkippedCount > 0 {
				r.findings.Notes = append(r.findings.Notes,
					fmt.Sprintf("Infection skipped %d mutants whose tests take longer than its timeout, and does not name them.", stats.SkippedCount))
			}
		default:
			err = log.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	_, err := log.Token()
	return err
}

func (r *logReader) readList(log *json.Decoder, outcome schema.Mutant) error {
	_, err := log.Token()
	for err == nil && log.More() {
		var e entry
		if err = log.Decode(&e); err == nil {
			err = r.add(e, outcome)
		}
	}
	if err == nil {
		_, err = log.Token()
	}
	return err
}

func (r *logReader) add(e entry, mutant schema.Mutant) error {
	path, inside := r.Suite.Workspace.Relative(e.Mutator.OriginalFilePath)
	if !inside {
		return fmt.Errorf("it has a mutant of %q, which is outside the project", e.Mutator.OriginalFilePath)
	}
	if _, wanted := slices.BinarySearch(r.Files, path); !wanted {
		return nil
	}
	file, err := r.parse(path)
	switch {
	case err != nil:
		return err
	case e.Mutator.OriginalSourceCode != file.Root.Text:
		return fmt.Errorf("its copy of %s is not the file as saved. cupel needs Infection 0.32 or later, which keeps a file's layout", path)
	case e.Mutator.MutatedSourceCode == file.Root.Text:
		return nil
	}
	mutant.File, mutant.Mutator, mutant.Class = path, e.Mutator.MutatorName, schema.Logic
	if strings.HasPrefix(mutant.Mutator, "Concat") {
		mutant.Class = schema.Text
	}
	mutant.Start, mutant.End, mutant.Replacement = pattern.Change{Node: file.Root, Text: e.Mutator.MutatedSourceCode}.Edit()
	mutant.Function = file.FunctionAt(mutant.Start, mutant.End, phpproject.Declares)
	r.findings.Mutants = append(r.findings.Mutants, mutant)
	return nil
}

func (r *logReader) parse(path string) (*syntax.File, error) {
	if file, ok := r.files[path]; ok {
		return file, nil
	}
	source, err := r.Suite.Workspace.Snapshot.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := syntax.Parse(phpproject.Parser, path, source)
	if err == nil {
		r.files[path], r.findings.Comments[path] = file, file.Comments
	}
	return file, err
}
