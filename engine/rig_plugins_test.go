package engine

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/spf13/afero"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

func (r *rig) plugins() []Plugin {
	gauge := &Stage{
		Kind: schema.Kind{Type: "gauge", Outputs: map[string]cty.Type{"reading": cty.Number, "unit": cty.String}, Fields: []schema.Field{
			{Name: "world", Type: cty.String, RefersTo: []string{"world"}}, {Name: "test", Type: cty.String, RefersTo: []string{"test"}},
			{Name: "mutators", Type: schema.Strings, RefersTo: []string{"mutator", "builtin"}},
			{Name: "value", Type: cty.Number}, {Name: "does", Type: cty.String}, {Name: "tasks", Type: schema.Strings},
		}},
		Plan: r.planGauge,
	}
	check := &Verdict{Kind: schema.Kind{Name: "check", Fields: []schema.Field{{Name: "holds", Type: cty.Bool, Late: true}}}, Judge: judgeCheck}
	memory := &Verdict{
		Kind:   schema.Kind{Name: "memory", Fields: []schema.Field{{Name: "of", Type: cty.String, RefersTo: []string{"gauge"}}}},
		Always: true, Severity: "warning",
		Judge: func(_ context.Context, _ *Call, results *Results) (schema.Verdict, error) {
			return schema.Verdict{Status: schema.Fail, Message: fmt.Sprint("saw ", results.Names("gauge"))}, nil
		},
	}
	secrets := func(*schema.Block) []string { return []string{"POST_TOKEN"} }
	return []Plugin{
		gauge, tallyStage(), check, memory,
		&Report{Kind: schema.Kind{Name: "file"}, Write: r.writeReport},
		&Report{Kind: schema.Kind{Name: "post"}, Sends: true, Secrets: secrets, Write: r.writeReport},
		toyLanguage("red", schema.Logic), toyLanguage("blue", schema.Text), &Language{Name: "plain", Extensions: []string{".txt"}},
		toyRunner("ruby", "red"), toyRunner("rose", "red"), toyRunner("navy", "blue"), &Runner{Name: "shell", Run: runNothing},
	}
}

func judgeCheck(_ context.Context, call *Call, _ *Results) (schema.Verdict, error) {
	switch holds := call.Block.Values["holds"]; {
	case !holds.IsKnown():
		return schema.Verdict{Status: schema.Skipped, Message: "nothing to judge"}, nil
	case holds.IsNull():
		return schema.Verdict{}, errors.New("no condition")
	case holds.True():
		return schema.Verdict{Status: schema.Pass, Message: "fine"}, nil
	}
	return schema.Verdict{Status: schema.Fail}, nil
}

// writeReport writes how many steps the saved result had when the report ran.
func (r *rig) writeReport(_ context.Context, call *Call, _ *Results) (map[string][]byte, error) {
	r.note("begin " + call.Block.Name)
	time.Sleep(time.Millisecond)
	r.note("end " + call.Block.Name)
	saved, err := ReadResults(afero.NewOsFs(), call.Out)
	if err != nil {
		return nil, err
	}
	return map[string][]byte{call.Block.Name: fmt.Append(nil, len(saved.Steps))}, nil
}

func (r *rig) planGauge(_ context.Context, call *Call) (*Work, error) {
	var settings struct {
		Value float64
		Does  string
		Tasks []string
	}
	if err := call.Block.Decode(&settings); err != nil || settings.Does == "misplan" {
		return nil, errors.Join(err, errors.New("no plan"))
	}
	work := &Work{Advisory: settings.Does == "advise", Finish: func(ctx context.Context) (Outcome, error) {
		r.note("finish " + call.Block.Name)
		outcome := Outcome{Result: map[string]any{"reading": settings.Value}}
		switch settings.Does {
		case "break":
			return Outcome{}, errors.New("broken")
		case "misuse":
			return Outcome{}, &UsageError{"no such mutant"}
		case "babble":
			outcome.Result = map[string]any{"reading": "loud"}
		case "find":
			outcome.Failure = "found"
		case "interrupt":
			r.interrupt()
		}
		return outcome, ctx.Err()
	}}
	for _, name := range settings.Tasks {
		work.Tasks = append(work.Tasks, Task{name, func(ctx context.Context) error {
			release, err := call.Acquire(ctx)
			if err != nil {
				return err
			}
			defer release()
			r.note("begin task")
			defer r.note("end task")
			if time.Sleep(2 * time.Millisecond); name == "bad" {
				return errors.New("a bad task")
			}
			return nil
		}})
	}
	return work, nil
}

// tallyStage can be divided: each part counts one, and has a mutant and a file of its own.
func tallyStage() *Stage {
	return &Stage{
		Kind: schema.Kind{Type: "tally"},
		Refine: func(plugins *Registry, kind *schema.Kind) {
			kind.Fields = append(kind.Fields, schema.Field{Name: "runner", Type: cty.String, OneOf: plugins.runnerNames()}, schema.Field{Name: "breaks_in", Type: cty.Number})
		},
		Plan: func(_ context.Context, call *Call) (*Work, error) {
			if call.Part != nil && call.Block.Values["breaks_in"].RawEquals(cty.NumberIntVal(int64(call.Part.Index))) {
				return nil, errors.New("it broke")
			}
			name := call.Block.Name
			mutants := &schema.Mutants{Sources: map[string]schema.Source{"a": {Text: "x"}}, List: []schema.Mutant{{ID: name, Block: name, File: "a"}}}
			return &Work{Finish: func(context.Context) (Outcome, error) {
				return Outcome{Result: map[string]int{"count": 1}, Mutants: mutants, Files: map[string][]byte{"own/" + name: []byte("own")}}, nil
			}}, nil
		},
		Parts: func(context.Context, *Call, int) ([]Share, error) { return nil, nil },
		Merge: func(_ *Call, parts []*Results, lost []string) (Outcome, error) {
			return Outcome{Result: map[string]any{"count": len(parts), "lost": lost}}, nil
		},
		Files: func(results *Results) (map[string][]byte, error) {
			return map[string][]byte{"shared": fmt.Append(nil, results.Names("tally"))}, nil
		},
	}
}

func toyLanguage(name string, class schema.Class) *Language {
	return &Language{
		Name: name, Extensions: []string{"." + name},
		Layout:     world.Layout{Installed: func(folder string, has func(string) bool) bool { return folder == name+"_deps" && has("../lock") }},
		IsTestSide: func(file string) bool { return strings.HasPrefix(file, name+"_tests/") },
		Mutators:   []Mutator{{Name: "swap", Class: schema.Argument}, {Name: name + "_only", Class: class}},
		CheckRule: func(rule Rule) error {
			if strings.Contains(rule.Match+rule.Replace, "?") {
				return errors.New("it does not parse")
			}
			return nil
		},
	}
}

func runNothing(context.Context, Suite, Selection) (*TestRun, error) { return &TestRun{}, nil }

// toyRunner is detected by a file of its name.
func toyRunner(name, language string) *Runner {
	return &Runner{Name: name, Language: language, Run: runNothing, Detect: func(project afero.Fs, dir string) bool {
		exists, _ := afero.Exists(project, path.Join(dir, name))
		return exists
	}}
}
