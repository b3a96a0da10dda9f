package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	generator "github.com/invopop/jsonschema"
)

// resultFile is result.json with the stages that cupel comes with.
type resultFile struct {
	fixedFields
	Mutation map[string]Mutation `json:"mutation,omitempty"`
	Prove    map[string]Proof    `json:"prove,omitempty"`
	Fuzz     map[string]Fuzz     `json:"fuzz,omitempty"`
	Property map[string]Property `json:"property,omitempty"`
}

// allowNull widens the properties that Go writes as null when they are empty.
func allowNull(root *generator.Schema, goType reflect.Type, node *generator.Schema) {
	for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice || goType.Kind() == reflect.Map {
		goType = goType.Elem()
	}
	if goType.Kind() != reflect.Struct || node == nil || node.Properties == nil {
		return
	}
	for _, field := range reflect.VisibleFields(goType) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		property, found := node.Properties.Get(name)
		if !found || property.AnyOf != nil {
			continue
		}
		inner := field.Type
		for inner.Name() == "" {
			inner = inner.Elem()
		}
		allowNull(root, inner, root.Definitions[inner.Name()])
		if kind := field.Type.Kind(); options == "" && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) {
			node.Properties.Set(name, &generator.Schema{Description: property.Description, AnyOf: []*generator.Schema{property, {Type: "null"}}})
			property.Description = ""
		}
	}
}

// published has the type and the title of each JSON Schema, by its file.
var published = map[string]struct {
	document any
	title    string
}{
	"result.schema.json":  {resultFile{}, "cupel result.json"},
	"run.schema.json":     {RunAnswer{}, "cupel run --json"},
	"suggest.schema.json": {SuggestAnswer{}, "cupel suggest --json"},
	"show.schema.json":    {ShowAnswer{}, "cupel show --json"},
}

func TestThePublishedSchemasAreCurrent(t *testing.T) {
	// Little is required, so that results of earlier releases stay valid as fields are added.
	reflector := generator.Reflector{RequiredFromJSONSchemaTags: true, AllowAdditionalProperties: true, ExpandedStruct: true, Anonymous: true}
	if err := reflector.AddGoComments("github.com/cupel/cupel/schema", "."); err != nil {
		t.Fatal(err)
	}
	reflector.Mapper = func(goType reflect.Type) *generator.Schema {
		return map[reflect.Type]*generator.Schema{
			reflect.TypeFor[VerdictStatus](): {Enum: []any{Pass, Warn, Fail, Skipped}},
			reflect.TypeFor[StepStatus]():    {Enum: []any{StepPassed, StepFailed, StepErrored, StepSkipped, StepInterrupted}},
		}[goType]
	}
	for file, subject := range published {
		root := reflector.Reflect(subject.document)
		root.Title, root.Description, root.Required = subject.title, "Later releases may add fields.", []string{"format", "exit_code"}
		if file == "result.schema.json" {
			root.Description, root.Required = root.Description+" Plugins may add stages.", []string{"format"}
		}
		if mutant := root.Definitions["MutantAnswer"]; mutant != nil {
			mutant.Required = []string{"id", "block", "file", "function", "start", "end", "original", "replacement", "diff", "mutator", "class", "status"}
			status, _ := mutant.Properties.Get("status")
			status.Enum = []any{Killed, Timeout, Survived, NoCoverage, CompileError, RuntimeError, Ignored, Pending}
		}
		allowNull(root, reflect.TypeOf(subject.document), root)
		want, err := json.MarshalIndent(root, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		if os.Getenv("CUPEL_UPDATE") != "" {
			if err := os.WriteFile(file, append(want, '\n'), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(file); !bytes.Equal(bytes.TrimSpace(got), want) {
			t.Error(file, "is stale: run this test with CUPEL_UPDATE=1")
		}
	}
}

// testdata/results has a result.json of each released format. None may change.
func TestStoredResultsOpenWhole(t *testing.T) {
	paths, _ := filepath.Glob("testdata/results/format-*.json")
	if len(paths) != Format {
		t.Fatalf("%d samples for %d formats", len(paths), Format)
	}
	for _, path := range paths {
		stored, _ := os.ReadFile(path)
		var typed resultFile
		decoder := json.NewDecoder(bytes.NewReader(stored))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&typed); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		var result Result
		if err := json.Unmarshal(stored, &result); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(generic(t, json.RawMessage(stored)), generic(t, result)); diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
	}
}

func TestAResultThatCannotBeReadSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		`{}`: "cupel did not write it", `{"format": 2}`: "upgrade cupel", `[]`: "cannot unmarshal array", `{"format": 1, "steps": 3}`: "steps",
	} {
		if err := json.Unmarshal([]byte(text), new(Result)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestStagesAndStepsAreFoundByName(t *testing.T) {
	result := Result{Format: Format, Steps: []Step{{Address: "a"}, {Address: "b", Reason: "why"}}}
	if _, has := generic(t, result).(map[string]any)["steps"]; !has {
		t.Error("a result without stages is not written")
	}
	if err := errors.Join(result.SetStage("fuzz", "b", 1), result.SetStage("fuzz", "a", "text"), result.SetStage("prove", "c", 3)); err != nil {
		t.Fatal(err)
	}
	var number int
	found, err := result.Stage("fuzz", "b", &number)
	absent, absentErr := result.Stage("fuzz", "c", &number)
	damaged, damagedErr := result.Stage("fuzz", "a", &number)
	_, first := result.Step("a")
	step, _ := result.Step("b")
	_, third := result.Step("c")
	if diff := cmp.Diff(
		[]any{[]string{"a", "b"}, 1, true, false, false, nil, true, "why", false},
		[]any{result.Names("fuzz"), number, found, absent, damaged, errors.Join(err, absentErr), first, step.Reason, third},
	); diff != "" || !strings.Contains(fmt.Sprint(damagedErr), "fuzz.a is damaged") {
		t.Error(diff, damagedErr)
	}
}

func generic(t *testing.T, value any) (decoded any) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &decoded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func FuzzResult(f *testing.F) {
	f.Add([]byte(`{"format": 1, "mutation": {"code": {"score": 1}}, "later": 2, "verdicts": {"a.b": {"status": "pass", "state": {}}}}`))
	f.Add([]byte(`{"format": 2}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second Result
		if json.Unmarshal(data, &first) != nil {
			return
		}
		written, err := json.Marshal(first)
		if err != nil {
			return
		}
		if err := json.Unmarshal(written, &second); err != nil || len(second.Stages) != len(first.Stages) {
			t.Fatalf("%s was written as %s: %v", data, written, err)
		}
	})
}
