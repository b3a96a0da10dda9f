package golang

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"maps"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/flow"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
	"github.com/cupel/cupel/plugins/languages/golang/internal/suggest"
	"github.com/cupel/cupel/plugins/languages/golang/internal/weave"
	"github.com/cupel/cupel/schema"
)

// A finder gathers the mutants of a search.
type finder struct {
	engine.Findings
	rules *pattern.Rules
	// builtins are those that the search asks for.
	builtins []engine.Mutator
	loom     weave.Loom
	logging  *flow.Logging
}

func find(ctx context.Context, search engine.Search) (*engine.Findings, error) {
	loaded, err := load(ctx, search)
	if err != nil {
		return nil, err
	}
	return loaded.find(ctx, search)
}

// A checkedProject is all that a search needs from the go command.
type checkedProject struct {
	project *gotool.Project
	program *program.Program
	// anchored has the module files that were rewritten for the workspace.
	anchored map[string][]byte
}

func load(ctx context.Context, search engine.Search) (*checkedProject, error) {
	project, err := openProject(search.Suite)
	if err != nil {
		return nil, err
	}
	anchored, err := project.Anchor()
	if err != nil {
		return nil, err
	}
	loaded, err := program.Load(ctx, project, search.Files)
	return &checkedProject{project, loaded, anchored}, err
}

func (c *checkedProject) find(ctx context.Context, search engine.Search) (*engine.Findings, error) {
	rules, err := dialect.Compile(search.Mutators, search.SpareCalls)
	if err != nil {
		return nil, err
	}
	f := &finder{rules: rules, loom: weave.Loom{Project: c.project, Program: c.program}, Findings: engine.Findings{Comments: map[string][][2]int{}}}
	f.logging = flow.CompileLogging(dialect, search.LoggingCalls)
	for _, mutator := range search.Mutators {
		if !mutator.Custom() {
			f.builtins = append(f.builtins, mutator)
		}
	}
	if err := f.searchFiles(ctx, c.program, search.Files); err != nil {
		return nil, err
	}
	f.Weave = func(ctx context.Context, numbers []int) (*engine.Weaving, error) {
		weaving, err := f.loom.Weave(ctx, numbers)
		if err == nil {
			maps.Copy(weaving.Files, c.anchored)
			weaving.Drive = suggest.Drive(c.program, weaving)
		}
		return weaving, err
	}
	return &f.Findings, nil
}

func (f *finder) searchFiles(ctx context.Context, loaded *program.Program, paths []string) error {
	var excluded, unbuilt []string
	for _, path := range paths {
		switch file := loaded.Files[path]; {
		case strings.HasSuffix(path, "_test.go"):
		case file == nil && loaded.Excluded[path]:
			excluded = append(excluded, path)
		case file == nil:
			unbuilt = append(unbuilt, path)
		case ast.IsGenerated(file.Syntax):
			f.Exits = append(f.Exits, schema.Exit{Kind: schema.ExitGenerated, File: path, Reason: "it says that it is generated"})
		default:
			if len(file.Errors) > 0 {
				first := file.Errors[0]
				f.Notes = append(f.Notes, fmt.Sprintf("%s:%d: %s. Declarations that do not compile have no mutants.", path, file.Line(first.Offset), first.Message))
				f.Exits = append(f.Exits, schema.Exit{Kind: schema.ExitUnread, File: path, Line: file.Line(first.Offset), Reason: "it does not compile"})
			}
			if err := f.searchFile(ctx, file); err != nil {
				return err
			}
		}
	}
	f.note("Build constraints leave these files out, so they have no mutants", excluded)
	f.note("The go command finds no package for these files, so they have no mutants", unbuilt)
	return nil
}

func (f *finder) note(sentence string, paths []string) {
	for _, path := range paths {
		f.Exits = append(f.Exits, schema.Exit{Kind: schema.ExitUnread, File: path, Reason: "it is not in the build"})
	}
	if len(paths) > 0 {
		f.Notes = append(f.Notes, sentence+": "+strings.Join(paths, ", ")+".")
	}
}

func comments(file *program.File) [][2]int {
	var spans [][2]int
	for _, group := range file.Syntax.Comments {
		for _, comment := range group.List {
			start, end := file.Span(comment)
			if strings.HasPrefix(comment.Text, "/*") {
				// The parser leaves carriage returns out of the text, and so of its length.
				end = start + 2 + strings.Index(file.Text[start+2:], "*/") + 2
			}
			spans = append(spans, [2]int{start, end})
		}
	}
	return spans
}

// declaredName returns what the mutants of a unit are filed under.
func declaredName(at node) string {
	name := ""
	for above := range at.cursor().Enclosing((*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil)) {
		switch n := above.Node().(type) {
		case *ast.ValueSpec:
			name = n.Names[0].Name
		case *ast.FuncDecl:
			if name = n.Name.Name; n.Recv.NumFields() > 0 {
				receiver, _, _ := strings.Cut(at.text(n.Recv.List[0].Type), "[")
				name = strings.Trim(receiver, "*() ") + "." + name
			}
		}
	}
	return cmp.Or(name, "<module>")
}
