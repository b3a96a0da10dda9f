package lsp

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"
	"go.lsp.dev/protocol"

	"github.com/cupel/cupel/schema"
)

const functionDoc = "A function. It behaves like Terraform's of the same name."

// A cursor is a place in a policy.
type cursor struct {
	*outline
	in *document
	// start and end enclose the dotted name at it, and offset is the place itself.
	start, offset, end int
}

// cursorAt returns nil outside a policy's code. It needs the mutex.
func (s *server) cursorAt(at protocol.TextDocumentPositionParams) *cursor {
	policy := s.policyAt(at.TextDocument)
	if policy == nil {
		return nil
	}
	c := &cursor{in: policy, offset: policy.offset(at.Position)}
	c.start, c.end = nameAt(policy.text, c.offset)
	if c.outline = scan(policy.text[:c.start], nil); c.inComment {
		return nil
	}
	return c
}

// A choice is a word that may stand at a cursor.
type choice struct {
	doc  string
	kind protocol.CompletionItemKind
}

// choices returns the words that may stand at a cursor, or at the last part of its dotted name. It needs the mutex.
func (s *server) choices(c *cursor) map[string]choice {
	choices := map[string]choice{}
	fields, sections := s.bodyAt(c.blocks)
	switch {
	case len(c.statement) == 0:
		for _, field := range fields {
			choices[field.Name] = choice{fieldDoc(field), protocol.CompletionItemKindField}
		}
		for _, section := range sections {
			choices[section.Name] = choice{section.Doc, protocol.CompletionItemKindStruct}
		}
		for name, doc := range lo.Ternary(len(c.blocks) == 0, s.typeDocs(), nil) {
			choices[name] = choice{doc, protocol.CompletionItemKindStruct}
		}
	case c.statement.isField():
		field, _ := lo.Find(fields, func(field schema.Field) bool { return field.Name == c.statement.name() })
		return s.valueChoices(c, field)
	case len(c.blocks) == 0 && len(c.statement.labels()) == 0:
		for _, kind := range s.kinds() {
			if kind.Type == c.statement.name() && kind.Name != "" {
				choices[c.quote(kind.Name)] = choice{kind.Doc, protocol.CompletionItemKindEnumMember}
			}
		}
	}
	return choices
}

// quote adds the quotes that the cursor is not within.
func (c *cursor) quote(text string) string {
	return lo.Ternary(c.statement.inQuotes(), text, `"`+text+`"`)
}

func (s *server) valueChoices(c *cursor, field schema.Field) map[string]choice {
	choices := map[string]choice{}
	typed := c.in.text[c.start:c.offset]
	parent := typed[:strings.LastIndexByte(typed, '.')+1]
	for _, value := range lo.Ternary(parent == "", field.OneOf, nil) {
		choices[c.quote(value)] = choice{field.Doc, protocol.CompletionItemKindEnumMember}
	}
	if c.statement.inQuotes() {
		return choices
	}
	for name, doc := range s.names(c.in) {
		part, isBelow := strings.CutPrefix(name, parent)
		// A field that takes blocks can still reach them through other names.
		fits := parent != "" || field.RefersTo == nil || ownNames[name] != "" || lo.Some(field.RefersTo, []string{name, "*"})
		if isBelow && fits && !strings.Contains(part, ".") {
			choices[part] = choice{doc, protocol.CompletionItemKindVariable}
		}
	}
	if parent == "" {
		for _, name := range schema.FunctionNames() {
			choices[name] = choice{functionDoc, protocol.CompletionItemKindFunction}
		}
		choices["env"] = choice{"`env(\"NAME\")` or `env(\"NAME\", \"default\")`: a variable of the environment.", protocol.CompletionItemKindFunction}
		if field.Type == cty.Bool {
			choices["true"], choices["false"] = choice{kind: protocol.CompletionItemKindKeyword}, choice{kind: protocol.CompletionItemKindKeyword}
		}
	}
	return choices
}

// lastPart returns where the part of the dotted name that has the cursor starts.
func (c *cursor) lastPart() int {
	return c.start + strings.LastIndexByte(c.in.text[c.start:c.offset], '.') + 1
}

func markdown(text string) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: valid(text)}
}

func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	items := protocol.CompletionItemSlice{}
	c := s.cursorAt(params.TextDocumentPositionParams)
	if c == nil {
		return items, nil
	}
	choices := s.choices(c)
	for _, word := range slices.Sorted(maps.Keys(choices)) {
		items = append(items, protocol.CompletionItem{
			Label: valid(word), Kind: choices[word].kind, Documentation: markdown(choices[word].doc),
			TextEdit: &protocol.TextEdit{Range: c.in.span(c.lastPart(), c.offset), NewText: valid(word)},
		})
	}
	return items, nil
}

func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c := s.cursorAt(params.TextDocumentPositionParams)
	if c == nil {
		return nil, nil
	}
	doc := s.choices(c)[c.in.text[c.lastPart():c.end]].doc
	if doc == "" {
		return nil, nil
	}
	return &protocol.Hover{Contents: markdown(doc), Range: new(c.in.span(c.lastPart(), c.end))}, nil
}

func (s *server) Definition(_ context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	places := protocol.LocationSlice{}
	c := s.cursorAt(params.TextDocumentPositionParams)
	if c == nil {
		return places, nil
	}
	// The cursor may be on any part of the name.
	for c.end < len(c.in.text) && c.in.text[c.end] == '.' {
		_, c.end = nameAt(c.in.text, c.end+1)
	}
	name := c.in.text[c.start:c.end]
	switch {
	case c.statement.name() == "accept" && c.statement.inQuotes():
		return s.placesOf(name), nil
	case c.statement.name() == "source" && lo.FirstOrEmpty(c.blocks).name() == "import":
		_, rest, _ := strings.Cut(c.in.line(c.in.lineOf(c.offset))[max(0, c.statement[0].Range.Start.Byte-c.in.starts[c.in.lineOf(c.offset)]):], `"`)
		path, _, _ := strings.Cut(rest, `"`)
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(c.in.uri.FsPath()), path)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			places = append(places, protocol.Location{URI: s.uriOf(realPath(path))})
		}
	case c.statement.isField() && !c.statement.inQuotes():
		for _, found := range s.declarations(c.in) {
			if found.in.uri != "" && strings.HasPrefix(name+".", found.address+".") {
				places = append(places, protocol.Location{URI: found.in.uri, Range: found.in.span(found.start, found.end)})
			}
		}
	}
	return places, nil
}

// placesOf returns where a mutant's code is now. It needs the mutex.
func (s *server) placesOf(id string) protocol.LocationSlice {
	all := lo.FromPtr(s.findings.all)
	if mutant, found := lo.Find(all.List, func(mutant schema.Mutant) bool { return mutant.ID == id }); found {
		if now := s.document(s.absolute(mutant.File)); now != nil {
			if start, end, found := newTrail(all.Sources[mutant.File].Text, now).find(mutant.Start, mutant.End); found {
				return protocol.LocationSlice{{URI: now.uri, Range: now.span(start, end)}}
			}
		}
	}
	return protocol.LocationSlice{}
}
