package lsp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// The language's own blocks and fields, which no plugin declares.
var (
	requiredVersion = schema.Field{Name: "required_version", Type: cty.String, Doc: "Refuses any other cupel, as in `\">= 0.1\"`."}
	locked          = schema.Field{Name: "locked", Type: cty.Bool, Doc: "In a shared policy: a repository may only make this block stricter."}
	everyBlock      = []schema.Field{
		{Name: "for_each", Type: cty.DynamicPseudoType, Doc: "A map, or a set of strings: one block is made for each key, with `each.key` and `each.value`."},
		locked,
		{Name: "unlocked", Type: schema.Strings, Doc: "The fields and sections that a locked block leaves free."},
	}
	ownKinds = []schema.Kind{
		{Type: "locals", Doc: "Values that this file reads as `local.NAME`."},
		{Type: "import", Doc: "Takes in the blocks of a shared policy.", Fields: []schema.Field{
			{Name: "source", Type: cty.String, Required: true, Doc: "A path, or `git::REPOSITORY//FILE?ref=REF`."},
			{Name: "sha256", Type: cty.String, Doc: "The checksum that the file must have. `cupel update` moves it."},
			{Name: "variables", Type: cty.DynamicPseudoType, Doc: "Values for the shared policy's variables, by name."},
		}},
		{Type: "variable", Doc: "A value that `--var` or an import can set, read as `var.NAME`.", Fields: []schema.Field{
			{Name: "default", Type: cty.DynamicPseudoType, Doc: "Its value unless another is given."},
			{Name: "type", Type: cty.DynamicPseudoType, Doc: "Such as `number` or `list(string)`. Left out, a plain default sets it."},
			{Name: "description", Type: cty.String, Doc: "What it is for."},
			{Name: "min", Type: cty.DynamicPseudoType, Doc: "The least amount, or what a list must hold."},
			{Name: "max", Type: cty.DynamicPseudoType, Doc: "The greatest amount, or what a list may hold."},
			locked,
		}, Sections: []schema.Section{{Name: "validation", Doc: "A check of the value.", Fields: []schema.Field{
			{Name: "condition", Type: cty.Bool, Required: true, Doc: "What must be true."},
			{Name: "error_message", Type: cty.String, Doc: "What to say when it is false."},
		}}}},
	}
	ownNames = map[string]string{
		"var": "The policy's variables.", "local": "The values of this file's `locals` blocks.", "builtin": "The built-in mutators, and sets of them.",
		"each": "The item of a block with `for_each`.", "each.key": "The item's key.", "each.value": "The item's value.",
		"run": "Where and why cupel runs.", "run.trigger": "The name of the trigger, or `\"manual\"`.", "run.ci": "The CI service, or `\"\"`.",
		"run.event": "`schedule`, `pull_request`, `push` or `manual`.", "run.repository": "The repository, as `owner/name`.",
		"run.commit": "The commit.", "run.branch": "The branch.", "run.default_branch": "The repository's default branch.",
		"run.url": "The page of the CI run.", "run.started": "When the run began.", "run.pull_request": "The pull request's number, or 0.",
		"run.base_ref": "A git ref of the pull request's base.", "run.title": "The pull request's title.", "run.labels": "The pull request's labels.",
	}
)

// kinds returns every block with all the fields that it takes.
func (s *server) kinds() []schema.Kind {
	return append(lo.Map(s.Kinds, func(kind schema.Kind, _ int) schema.Kind {
		kind.Fields = slices.Concat(kind.Fields, lo.Ternary(kind.Role == schema.RoleSetting, nil, schema.StepFields()), everyBlock)
		return kind
	}), ownKinds...)
}

func (s *server) kindOf(header statement) (schema.Kind, bool) {
	return lo.Find(s.kinds(), func(kind schema.Kind) bool {
		return kind.Type == header.name() && (kind.Name == "" || kind.Name == lo.FirstOrEmpty(header.labels()))
	})
}

// bodyAt returns what may stand within some blocks.
func (s *server) bodyAt(blocks []statement) ([]schema.Field, []schema.Section) {
	if len(blocks) == 0 {
		return []schema.Field{requiredVersion}, nil
	}
	kind, _ := s.kindOf(blocks[0])
	if len(blocks) == 1 {
		return kind.Fields, kind.Sections
	}
	section, _ := lo.Find(kind.Sections, func(section schema.Section) bool { return len(blocks) == 2 && section.Name == blocks[1].name() })
	return section.Fields, nil
}

// typeDocs describes each block type, with its kinds if it has several.
func (s *server) typeDocs() map[string]string {
	docs := map[string]string{}
	for _, kind := range s.kinds() {
		if kind.Name == "" {
			docs[kind.Type] = kind.Doc
		} else {
			docs[kind.Type] += fmt.Sprintf("- `%s %q`: %s\n", kind.Type, kind.Name, kind.Doc)
		}
	}
	return docs
}

// fieldDoc says what the reference's table does.
func fieldDoc(field schema.Field) string {
	about := typeexpr.TypeString(field.Type)
	if field.RefersTo != nil {
		about = strings.Replace(about, "string", strings.ReplaceAll(strings.Join(field.RefersTo, " or "), "*", "block"), 1)
	}
	if field.Required {
		about += ", required"
	} else if !field.Default.IsNull() {
		about += ", by default `" + strings.Join(strings.Fields(schema.Literal(field.Default)), " ") + "`"
	}
	doc := fmt.Sprintf("`%s` (%s)\n\n%s", field.Name, about, field.Doc)
	if field.OneOf != nil {
		doc += " Choices: `" + strings.Join(field.OneOf, "`, `") + "`."
	}
	if field.Late {
		doc += " It may read results."
	}
	if field.Tighter != schema.Fixed {
		doc += fmt.Sprintf(" Under a lock it may only become %s.", field.Tighter)
	}
	return doc
}

// names describes every dotted name that an expression of a policy can have. It needs the mutex.
func (s *server) names(in *document) map[string]string {
	names := lo.Assign(ownNames)
	for name, value := range s.Plugins.Values()["builtin"].AsValueMap() {
		names["builtin."+name] = lo.Ternary(value.Type().IsTupleType(), "A set of built-in mutators.", "A built-in mutator.")
	}
	for _, language := range s.Plugins.Languages {
		for _, mutator := range language.Mutators {
			names["builtin."+mutator.Name] += fmt.Sprintf("\n- %s (%s): %s", language.Name, mutator.Class, mutator.Doc)
		}
	}
	typeDocs := s.typeDocs()
	for _, found := range s.declarations(in) {
		kind, isKnown := s.kindOf(found.header)
		if found.header != nil && !isKnown {
			continue
		}
		names[found.address] = "```hcl\n" + found.in.text[found.start:found.end] + "\n```\n" + kind.Doc
		if kind.Role == "" {
			continue
		}
		names[kind.Type] = typeDocs[kind.Type]
		if kind.Name != "" {
			names[kind.Type+"."+kind.Name] = kind.Doc
		}
		for _, field := range kind.Fields {
			if !slices.ContainsFunc(everyBlock, func(meta schema.Field) bool { return meta.Name == field.Name }) {
				names[found.address+"."+field.Name] = fieldDoc(field)
			}
		}
		for name, output := range kind.Outputs {
			names[found.address+"."+name] = fmt.Sprintf("`%s` (%s)\n\nAn output: it is known once the block has run.", name, typeexpr.TypeString(output))
		}
	}
	return names
}
