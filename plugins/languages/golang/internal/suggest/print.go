package suggest

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"golang.org/x/tools/go/ast/astutil"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/driverkit"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
)

// Suggester is Go's.
var Suggester = &engine.Suggester{
	Typed: true,
	Effects: regexp.MustCompile(`\b(?:time\.(?:Now|Since|Until|Local|After|NewTimer|NewTicker)\b|(?:rand|exec|ioutil|syscall|maphash)\.[A-Z]\w*\(|` +
		`os\.(?:Args|(?:Create|Open|Read|Write|Remove|Rename|Mkdir|Stat|Lstat|Get|Set|Lookup|Environ|Hostname|Ch|User|Temp|Exit|Symlink|Link|Truncate)\w*\()|` +
		`net\.(?:Dial|Listen|Lookup)|http\.(?:Get|Post|Head|ListenAndServe|DefaultClient)|filepath\.(?:Abs|Walk|Glob)|runtime\.(?:GOOS|GOARCH|NumCPU|Caller))`),
	Private: unexported,
	Spell:   func(v witness.Value) string { return (&printer{}).spell(v) },
	Append:  appendTests,
}

// A printer writes tests for one file, or without one only spells values for a person.
type printer struct {
	file *ast.File
	// needed has the name of each package that the tests use, by its path.
	needed map[string]string
	// testify is the name of its package that the file uses, if any.
	testify string
}

var qualifier = regexp.MustCompile(`<(\w+) ([^<> ]+)>\.`)

// qualify replaces the driver's marks for packages by what the file calls them.
func (p *printer) qualify(text string) string {
	return qualifier.ReplaceAllStringFunc(text, func(mark string) string {
		parts := qualifier.FindStringSubmatch(mark)
		name, imported := parts[1], parts[2]
		if p.file == nil {
			return name + "."
		}
		for _, spec := range p.file.Imports {
			if spec.Path.Value == strconv.Quote(imported) && (spec.Name == nil || spec.Name.Name != "_") {
				return strings.TrimPrefix(lo.FromPtrOr(spec.Name, ast.Ident{Name: name}).Name+".", "..")
			}
		}
		if name == p.file.Name.Name {
			return ""
		}
		p.needed[imported] = name
		return name + "."
	})
}

func (p *printer) std(name string) string { return p.qualify("<" + name + " " + name + ">.") }

// typed spells a value for a place that does not say its type.
func (p *printer) typed(v witness.Value) string {
	v.Loose = true
	return p.spell(v)
}

func (p *printer) list(v witness.Value, from int) string {
	var parts []string
	for i, item := range v.Items[from:] {
		part := p.spell(item)
		// As gofmt -s would have it, an element does not repeat its type.
		if composite := item.Kind == witness.Record || item.Kind == witness.List || item.Kind == witness.Map; composite && !item.Loose && (v.Kind == witness.List || v.Kind == witness.Map) {
			part = "{" + p.list(item, 0) + "}"
		}
		if key, has := v.Key(from + i); has && v.Kind == witness.Map {
			part = p.spell(key) + ": " + part
		} else if has {
			part = key.Text + ": " + part
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

// usual has the type that each sort of constant takes by itself.
var usual = map[witness.Kind]string{witness.Bool: "bool", witness.Int: "int", witness.Float: "float64", witness.String: "string"}

func (p *printer) spell(v witness.Value) string {
	text := v.Text
	switch v.Kind {
	case witness.Null:
		return "nil"
	case witness.Float:
		text, v.Loose = p.float(v)
	case witness.String:
		text = strconv.Quote(v.Text)
		if strings.ContainsAny(v.Text, `"\`) && strconv.CanBackquote(v.Text) && !strings.Contains(v.Text, "\t") {
			text = "`" + v.Text + "`"
		}
	case witness.Bytes:
		return p.qualify(v.Type) + "(" + strconv.Quote(string(lo.Map([]rune(v.Text), func(char rune, _ int) byte { return byte(char) }))) + ")"
	case witness.List, witness.Map, witness.Record:
		return p.qualify(v.Type) + "{" + p.list(v, 0) + "}"
	case witness.Pointer:
		return p.pointer(v.Items[0])
	case witness.Name, witness.Call:
		if v.Module != "" {
			text = p.qualify("<" + v.Module + ">." + v.Text)
		}
		return text + lo.Ternary(v.Kind == witness.Call, "("+p.list(v, 0)+")", "")
	case witness.Setting:
		return p.qualify("<"+v.Module+">."+v.Text) + " = " + p.spell(v.Items[0])
	case witness.Method:
		receiver := p.typed(v.Items[0])
		if strings.HasSuffix(receiver, "}") || strings.HasPrefix(receiver, "&") {
			receiver = "(" + receiver + ")"
		}
		return receiver + "." + v.Text + "(" + p.list(v, 1) + ")"
	case witness.Form:
		if v.Text == "(*$0)" {
			v.Text = "*$0"
		}
		return driverkit.Fill(v, p.typed)
	}
	if own, constant := usual[v.Kind]; constant && v.Loose && v.Type != own && v.Type != "" {
		return p.qualify(v.Type) + "(" + text + ")"
	}
	return text
}

// float also reports whether the number needs its type.
func (p *printer) float(v witness.Value) (string, bool) {
	switch number, _ := strconv.ParseFloat(v.Text, 64); {
	case math.IsNaN(number):
		return p.std("math") + "NaN()", true
	case math.IsInf(number, 0):
		return fmt.Sprintf("%sInf(%.0f)", p.std("math"), math.Copysign(1, number)), true
	case math.Abs(number) == math.MaxFloat64:
		return lo.Ternary(number < 0, "-", "") + p.std("math") + "MaxFloat64", v.Loose
	default:
		text := driverkit.Float(number + 0)
		return text + lo.Ternary(v.Loose && !strings.ContainsAny(text, ".e"), ".0", ""), v.Loose
	}
}

func (p *printer) pointer(to witness.Value) string {
	switch {
	case to.Kind == witness.Record || to.Kind == witness.List || to.Kind == witness.Map:
		return "&" + p.spell(to)
	case to.Kind == witness.Null || slices.Contains([]string{"", "0", "false"}, to.Text) && (to.Kind != witness.String || to.Text == ""):
		return "new(" + p.qualify(to.Type) + ")"
	}
	return "&[]" + p.qualify(to.Type) + "{" + p.spell(to) + "}[0]"
}

func (p *printer) check(check witness.Check) string {
	got, want := p.typed(check.Subject), p.typed(check.Want)
	_, scalar := usual[check.Want.Kind]
	verb := lo.Ternary(check.Want.Kind == witness.String || check.Want.Kind == witness.Bytes, "%q", "%v")
	switch subject, isNil := strings.CutSuffix(got, " == nil"); {
	case isNil && p.testify != "":
		return fmt.Sprintf("%s.NotNil(t, %s)", p.testify, subject)
	case isNil:
		return fmt.Sprintf("if %s == nil {\nt.Error(\"got nil\")\n}", subject)
	case check.Want.Kind == witness.Null && p.testify != "":
		return fmt.Sprintf("%s.Nil(t, %s)", p.testify, got)
	case check.Want.Kind == witness.Null:
		return fmt.Sprintf("if got := %s; got != nil {\nt.Errorf(\"got %%v, want nil\", got)\n}", got)
	case p.testify != "":
		return fmt.Sprintf("%s.Equal(t, %s, %s)", p.testify, want, got)
	case strings.HasSuffix(want, "}") && !strings.HasPrefix(want, "[") && !strings.HasPrefix(want, "map["):
		// Its brace would start the block.
		want = "(" + want + ")"
	}
	differs := "got != want"
	if !scalar {
		differs = "!" + p.std("reflect") + "DeepEqual(got, want)"
	}
	return fmt.Sprintf("if got, want := %s, %s; %s {\nt.Errorf(\"got %s, want %[4]s\", got, want)\n}", got, want, differs, verb)
}

func (p *printer) step(step witness.Step) string {
	call, used := p.typed(step.Value), len(lo.Compact(step.Names)) > 0
	names := lo.Map(step.Names, func(name string, _ int) string { return lo.CoalesceOrEmpty(name, "_") })
	switch {
	case step.Value.Kind == witness.Setting:
		variable, _, _ := strings.Cut(call, " = ")
		return fmt.Sprintf("defer func(old %s) { %s = old }(%[2]s)\n%s", p.qualify(step.Value.Items[0].Type), variable, call)
	case !step.Fallible && !used && tree.IsCall(step.Value):
		return call
	case !step.Fallible:
		return strings.Join(names, ", ") + lo.Ternary(used, " := ", " = ") + call
	case !used:
		return fmt.Sprintf("if %s := %s; err != nil {\nt.Fatal(err)\n}", strings.Join(append(names, "err"), ", "), call)
	case p.testify == "require":
		return fmt.Sprintf("%s, err := %s\nrequire.NoError(t, err)", strings.Join(names, ", "), call)
	}
	return fmt.Sprintf("%s, err := %s\nif err != nil {\nt.Fatal(err)\n}", strings.Join(names, ", "), call)
}

func (p *printer) failure(step witness.Step, failure *witness.Error) string {
	call, message := p.typed(step.Value), p.spell(witness.Value{Kind: witness.String, Text: failure.Message})
	assign := strings.Repeat("_, ", len(step.Names)) + "err := " + call
	switch panics, checked := failure.Class.Text == "panic", failure.Message != ""; {
	case panics && checked:
		return fmt.Sprintf("defer func() {\nif got, want := %sSprint(recover()), %s; got != want {\nt.Errorf(\"got the panic %%q, want %%q\", got, want)\n}\n}()\n%s", p.std("fmt"), message, call)
	case panics:
		return "defer func() {\nif recover() == nil {\nt.Error(\"got no panic\")\n}\n}()\n" + call
	case checked:
		return fmt.Sprintf("want := %s\nif %s; err == nil || err.Error() != want {\nt.Errorf(\"got the error %%v, want %%s\", err, want)\n}", message, assign)
	}
	return fmt.Sprintf("if %s; err == nil {\nt.Error(\"got no error\")\n}", assign)
}

func (p *printer) test(name string, test witness.Test) ([]byte, error) {
	var lines []string
	for i, step := range test.Steps {
		if test.Error != nil && i == len(test.Steps)-1 {
			lines = append(lines, p.failure(step, test.Error))
		} else {
			lines = append(lines, p.step(step))
		}
	}
	lines = append(lines, lo.Map(test.Checks, func(check witness.Check, _ int) string { return p.check(check) })...)
	return format.Source(fmt.Appendf(nil, "func %s(t *%sT) {\n%s\n}\n", name, p.std("testing"), strings.Join(lines, "\n")))
}

// declared returns the text of all test files of a folder. Their tests share one space of names.
func declared(suite engine.Suite, folder string) string {
	var all strings.Builder
	for _, file := range suite.Workspace.Snapshot.Files() {
		if path.Dir(file) == folder && strings.HasSuffix(file, "_test.go") {
			text, _ := suite.Workspace.Snapshot.ReadFile(file) // A clash would show when the tests are built.
			all.Write(text)
		}
	}
	return all.String()
}

// nameOf keeps two numbers from running together.
func nameOf(test witness.Test) string {
	name := "Test"
	for _, word := range test.Words {
		if word[0] <= '9' && name[len(name)-1] <= '9' {
			name += "_"
		}
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

func appendTests(suite engine.Suite, file string, text []byte, tests []witness.Test) (_ []byte, printed []witness.Printed, err error) {
	p := &printer{needed: map[string]string{}}
	if p.file, err = parser.ParseFile(token.NewFileSet(), file, text, parser.ImportsOnly); err != nil {
		return nil, nil, err
	}
	for _, name := range []string{"assert", "require"} {
		if bytes.Contains(text, []byte("\t\"github.com/stretchr/testify/"+name+`"`)) {
			p.testify = name
		}
	}
	added, others := lo.Ternary(driverkit.HasNotice(text), "", "\n"+driverkit.Comment("//")), declared(suite, path.Dir(file))+string(text)
	for _, test := range tests {
		name := driverkit.Unique(nameOf(test), "_", func(name string) bool {
			return strings.Contains(others+added, "func "+name+"(")
		})
		function, err := p.test(name, test)
		if err != nil {
			return nil, nil, err
		}
		added, printed = added+"\n"+string(function), append(printed, witness.Printed{Name: name, Text: string(function)})
	}
	return driverkit.KeepLineEnds(text, func(source string) string { return p.withImports(strings.TrimRight(source, "\n")+"\n") + added }), printed, nil
}

// withImports rewrites only the imports, since the rest of the file may not be as gofmt would have it.
func (p *printer) withImports(source string) string {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, parser.ImportsOnly|parser.ParseComments)
	if len(p.needed) == 0 || err != nil {
		return source
	}
	end := positions.Position(file.End()).Offset
	end += strings.Index(source[end:], "\n") + 1
	if file, err = parser.ParseFile(positions, "", source[:end], parser.ParseComments); err != nil {
		return source
	}
	for imported, name := range p.needed {
		astutil.AddNamedImport(positions, file, lo.Ternary(path.Base(imported) == name, "", name), imported)
	}
	var head bytes.Buffer
	if format.Node(&head, positions, file) != nil {
		return source
	}
	return head.String() + source[end:]
}
