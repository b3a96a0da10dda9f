package schema_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/afero"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/tools/txtar"

	"github.com/cupel/cupel/schema"
)

// kinds is a small language with one field of every sort.
var kinds = []schema.Kind{
	{Type: "world", Role: schema.RoleSetting, Fields: []schema.Field{
		{Name: "source", Type: cty.String, Default: cty.StringVal("worktree"), OneOf: []string{"worktree", "git"}},
		{Name: "ref", Type: cty.String},
	}, Check: func(block *schema.Block) error {
		if block.Values["source"].AsString() != "git" && !block.Values["ref"].IsNull() {
			return &schema.FieldError{Field: "ref", Problem: "only git has refs", Hint: "Remove it."}
		}
		return nil
	}},
	{Type: "mutator", Role: schema.RoleSetting, Fields: []schema.Field{{Name: "match", Type: cty.String, Required: true, Doc: "A pattern."}}},
	{Type: "mutation", Role: schema.RoleStage, Outputs: map[string]cty.Type{"score": cty.Number}, Fields: []schema.Field{
		{Name: "world", Type: cty.String, RefersTo: []string{"world"}},
		{Name: "mutators", Type: schema.Strings, RefersTo: []string{"mutator", "builtin"}, Tighter: schema.More},
		{Name: "include", Type: schema.Strings, Check: schema.AreGlobs, Tighter: schema.More},
		{Name: "exclude", Type: schema.Strings, Default: cty.ListValEmpty(cty.String), Tighter: schema.Less},
		{Name: "time_limit", Type: cty.String, Check: schema.IsDuration, Tighter: schema.More},
	}, Sections: []schema.Section{
		{Name: "sharding", Fields: []schema.Field{{Name: "max_parts", Type: cty.Number, Default: cty.NumberIntVal(8), Check: schema.IsCount}}},
		{Name: "accept", Label: "id", Fields: []schema.Field{{Name: "reason", Type: cty.String, Required: true}}},
	}},
	{Type: "fuzz", Role: schema.RoleStage, Fields: []schema.Field{{Name: "targets", Type: schema.Strings}}},
	{Type: "limit", Role: schema.RoleSetting, Fields: []schema.Field{
		{Name: "memory", Type: cty.String, Check: schema.IsSize, Tighter: schema.Less},
		{Name: "note", Type: cty.String, Tighter: schema.More},
		{Name: "level", Type: cty.String, OneOf: []string{"low", "medium", "high"}, Tighter: schema.More},
		{Name: "strict", Type: cty.Bool, Tighter: schema.More},
		{Name: "tags", Type: cty.Set(cty.String), Default: cty.TupleVal([]cty.Value{cty.StringVal("a")}), Tighter: schema.More},
		{Name: "env", Type: cty.Map(cty.String), Tighter: schema.More},
	}, Check: func(block *schema.Block) error {
		if block.Values["note"].RawEquals(cty.StringVal("faulty")) {
			return errors.Join(errors.New("it is faulty"), &schema.FieldError{Field: "note", Problem: "is it meant?"})
		}
		return nil
	}},
	{Type: "verdict", Name: "assert", Role: schema.RoleVerdict, Outputs: map[string]cty.Type{"status": cty.String}, Fields: []schema.Field{
		{Name: "condition", Type: cty.Bool, Required: true, Late: true},
		{Name: "message", Type: cty.String, Late: true},
		{Name: "severity", Type: cty.String, Default: cty.StringVal("warning"), OneOf: []string{"warning", "error"}, Tighter: schema.More},
	}},
	{Type: "verdict", Name: "drop", Role: schema.RoleVerdict, Fields: []schema.Field{
		{Name: "of", Type: cty.String, RefersTo: []string{"mutation"}},
		{Name: "threshold", Type: cty.Number, Default: cty.NumberFloatVal(0.5), Tighter: schema.Less},
	}},
}

func builtin(name string) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"address": cty.StringVal("builtin." + name)})
}

// load reads a txtar archive whose comment is policy.hcl. A file named
// git/REF/PATH is served as PATH of any repository, and "vars" holds --var lines.
func load(text string, changes ...func(*schema.Options)) (*schema.Policy, hcl.Diagnostics) {
	archive, fsys := txtar.Parse([]byte(text)), afero.NewMemMapFs()
	for _, file := range append(archive.Files, txtar.File{Name: "policy.hcl", Data: archive.Comment}) {
		_ = afero.WriteFile(fsys, file.Name, file.Data, 0o644)
	}
	variables := map[string]string{}
	given, _ := afero.ReadFile(fsys, "vars")
	for line := range strings.Lines(string(given)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		variables[name] = value
	}
	options := schema.Options{
		Kinds: kinds, Version: "1.2.0-rc1", Variables: variables,
		Run:    schema.Run{Trigger: "weekly", Labels: []string{"bug"}},
		Getenv: func(name string) string { return map[string]string{"LIMIT": "7m"}[name] },
		Values: map[string]cty.Value{"builtin": cty.ObjectVal(map[string]cty.Value{
			"plus": builtin("plus"), "minus": builtin("minus"), "default": cty.TupleVal([]cty.Value{builtin("plus"), builtin("minus")}),
		})},
		Fetch: func(source schema.GitSource) ([]byte, error) {
			if text, err := afero.ReadFile(fsys, "git/"+source.Ref+"/"+source.Path); err == nil {
				return text, nil
			}
			return nil, errors.New("the repository has no such file")
		},
	}
	for _, change := range changes {
		change(&options)
	}
	return schema.Load(fsys, "policy.hcl", options)
}

func mustLoad(t *testing.T, text string) *schema.Policy {
	t.Helper()
	policy, diagnostics := load(text)
	if diagnostics.HasErrors() {
		t.Fatal(describeFaults(diagnostics))
	}
	return policy
}

// expectFault checks that a policy has just one error, which says this, or none for "".
func expectFault(t *testing.T, want, text string, changes ...func(*schema.Options)) {
	t.Helper()
	policy, diagnostics := load(text, changes...)
	if got := describeFaults(diagnostics); len(diagnostics) != min(len(want), 1) || !strings.Contains(got, want) {
		t.Errorf("%.200s\nwant %q, got %.500s", text, want, got)
	}
	for name, file := range policy.Files {
		if file == nil {
			t.Errorf("%s can't be shown with its error", name)
		}
	}
}

func describeFaults(diagnostics hcl.Diagnostics) (text string) {
	for _, diagnostic := range diagnostics {
		place := "-"
		if diagnostic.Subject != nil {
			place = schema.Place(*diagnostic.Subject)
		}
		text += fmt.Sprintf("%s: %s: %s\n", place, diagnostic.Summary, diagnostic.Detail)
	}
	return text
}
