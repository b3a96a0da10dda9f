package nodejs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// A checker is a part of the test command that rejects badly typed code.
type checker struct {
	// Tool is "tsc", "tsgo", "ts-node" or "ts-jest".
	Tool string `json:"tool"`
	// Project is the tsconfig, if the command names one.
	Project string `json:"project"`
	// Jest is the command that prints Jest's configuration.
	Jest []string `json:"jest"`
	step Step
}

// A typedEdit is a mutant for helpers/types.cjs. Its offsets count UTF-16 units.
type typedEdit struct {
	Number int    `json:"number"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Text   string `json:"text"`
}

// keepTypes are the mutators whose changes are as well typed as the original.
var keepTypes = []pattern.Name{pattern.Boundary, pattern.Increment, pattern.Regex}

var checkingTsNode = regexp.MustCompile(`ts-node/(register|esm)(\.m?js)?(\s|["',\]]|$)`)

// checker returns what checks types when the suite runs, or nil.
func (l *launcher) checker() *checker {
	for _, step := range l.builds {
		if step.isTypeScript() && !slices.Contains(step.Args, "--noCheck") {
			project, _ := cutFlag(step.Args, "-p", "--project")
			return &checker{Tool: step.Program, Project: project, step: step}
		}
	}
	step := l.tests[0]
	settings := strings.Join(slices.Concat(step.NodeFlags, step.Args, step.Env), " ")
	if l.Name == "mocha" {
		for _, name := range glob(l.suite.Workspace.Fs(), l.suite.Dir, []string{".mocharc*", "package.json"}) {
			text, _ := afero.ReadFile(l.suite.Workspace.Fs(), path.Join(l.suite.Dir, name))
			settings += " " + string(text)
		}
	}
	switch {
	case l.Name == "jest":
		return &checker{Tool: "ts-jest", Jest: slices.Concat(step.NodeFlags, []string{l.program.program}, step.Args, []string{"--showConfig"}), step: step}
	case checkingTsNode.MatchString(settings):
		return &checker{Tool: "ts-node", step: step}
	case l.Name == "vitest" && slices.Contains(step.Args, "--typecheck"),
		step.Program == "borp" && !slices.Contains(step.Args, "-T") && !slices.Contains(step.Args, "--no-typescript"):
		return &checker{Tool: "tsc", step: step}
	}
	return nil
}

// checkTypes returns the compiler's message for each mutant that the suite's own
// command would reject. Woven code can't show that, as it holds them all.
func (l *launcher) checkTypes(ctx context.Context, preparation engine.Preparation) (map[int]string, error) {
	checker := l.checker()
	if checker == nil {
		return nil, nil
	}
	type file struct {
		Text  string      `json:"text"`
		Edits []typedEdit `json:"edits"`
	}
	request := map[string]*file{}
	plan, _ := preparation.Weaving.Plan.(Plan)
	for _, number := range plan.Numbers {
		mutant := preparation.Mutants[number-1]
		if slices.Contains(keepTypes, pattern.Name(mutant.Mutator)) || !slices.Contains(typeScripts, checker.Tool) && !strings.Contains(path.Ext(mutant.File), "ts") {
			continue
		}
		name := filepath.ToSlash(filepath.Join(l.root, mutant.File))
		if request[name] == nil {
			text, err := l.suite.Workspace.Snapshot.ReadFile(mutant.File)
			if err != nil {
				return nil, err
			}
			request[name] = &file{Text: string(text)}
		}
		text := request[name].Text
		start := units(text[:mutant.Start])
		request[name].Edits = append(request[name].Edits, typedEdit{number, start, start + units(text[mutant.Start:mutant.End]), mutant.Replacement})
	}
	if len(request) == 0 {
		return nil, nil
	}
	// The compiler reads the other files from the workspace. They are woven again when linked.
	for name := range preparation.Weaving.Files {
		text, err := l.suite.Workspace.Snapshot.ReadFile(name)
		if err = cmp.Or(err, l.suite.Workspace.Write(name, text)); err != nil {
			return nil, err
		}
	}

	input, _ := json.Marshal(map[string]any{"checker": checker, "files": request})
	spec := l.process(checker.step, "node", l.file("types.cjs"))
	spec.Stdin, spec.Timeout = bytes.NewReader(input), 10*time.Minute+time.Duration(len(plan.Numbers))*5*time.Second
	output, err := process.Output(ctx, spec)
	if err != nil {
		return nil, fmt.Errorf("checking the types of mutants: %w", err)
	}
	rejected := map[int]string{}
	return rejected, json.Unmarshal(output, &rejected)
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }
