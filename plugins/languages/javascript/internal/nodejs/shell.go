package nodejs

import (
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// shellOnly is the program of a step that only a shell can follow, such as a loop. Its argument is the step's text.
const shellOnly = "(shell)"

// split reads a script as sh would, and returns the words of each of its commands.
func (p *scriptReader) split(script string) [][]string {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return [][]string{{shellOnly, script}}
	}
	return p.commands(script, file.Stmts...)
}

// commands leaves out redirections, and what takes a command's output or follows its failure.
func (p *scriptReader) commands(script string, statements ...*syntax.Stmt) (all [][]string) {
	for _, statement := range statements {
		var found [][]string
		switch command := statement.Cmd.(type) {
		case nil:
			continue
		case *syntax.CallExpr:
			found = p.expand(script, nil, command.Assigns, command.Args)
		case *syntax.DeclClause:
			found = p.expand(script, []string{command.Variant.Value}, command.Args, nil)
		case *syntax.BinaryCmd:
			if found = p.commands(script, command.X); command.Op == syntax.AndStmt {
				found = append(found, p.commands(script, command.Y)...)
			}
		case *syntax.Block:
			found = p.commands(script, command.Stmts...)
		case *syntax.Subshell:
			// In a flat list, these would hold beyond the brackets.
			if found = p.commands(script, command.Stmts...); slices.ContainsFunc(found, startsWith("cd", "export")) {
				found = nil
			}
		}
		if found == nil {
			found = [][]string{{shellOnly, textOf(script, statement.Cmd)}}
		}
		all = append(all, found...)
	}
	return all
}

func startsWith(programs ...string) func([]string) bool {
	return func(words []string) bool { return len(words) > 0 && slices.Contains(programs, words[0]) }
}

func textOf(script string, node syntax.Node) string {
	return script[node.Pos().Offset():min(int(node.End().Offset()), len(script))]
}

// quoteBraces keeps {a,b} for the framework to read, as sh does and bash does not.
var quoteBraces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `{`, `\{`)

// expand returns one command, or none if it can't be expanded. A $(...) stays as it is written.
func (p *scriptReader) expand(script string, words []string, assignments []*syntax.Assign, args []*syntax.Word) [][]string {
	config := &expand.Config{
		Env: expand.FuncEnviron(p.getenv),
		CmdSubst: func(out io.Writer, command *syntax.CmdSubst) error {
			_, err := io.WriteString(out, "$("+textOf(script, &syntax.File{Stmts: command.Stmts})+")")
			return err
		},
		ReadDir2: func(name string) ([]fs.DirEntry, error) {
			name, _ = filepath.Rel(p.getenv("PWD"), name)
			return fs.ReadDir(afero.NewIOFS(p.project), path.Join(p.dir, filepath.ToSlash(name)))
		},
	}
	for _, assignment := range assignments {
		if value, err := expand.Literal(config, assignment.Value); err != nil {
			return nil
		} else if !assignment.Naked && assignment.Name != nil {
			words = append(words, assignment.Name.Value+"="+value)
		}
	}
	for _, word := range args {
		for _, part := range word.Parts {
			if literal, ok := part.(*syntax.Lit); ok {
				literal.Value = quoteBraces.Replace(literal.Value)
			}
		}
	}
	fields, err := expand.Fields(config, args...)
	if err != nil {
		return nil
	}
	return [][]string{append(words, fields...)}
}
