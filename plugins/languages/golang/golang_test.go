package golang

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func searchFor(t *testing.T, archive string) engine.Search {
	t.Helper()
	return searchOf(fixture.Load(t, archive))
}

func searchOf(project *fixture.Project) engine.Search {
	search := engine.Search{Suite: project.Suite(), Mutators: Language.Mutators}
	search.Files = slices.DeleteFunc(search.Suite.Workspace.Snapshot.Files(), func(file string) bool { return path.Ext(file) != ".go" })
	return search
}

func source(t *testing.T, search engine.Search, file string) string {
	t.Helper()
	text, err := search.Suite.Workspace.Snapshot.ReadFile(file)
	testcheck.Must(t, err)
	return string(text)
}

// changedLine returns the line of a mutant as it makes it, without its indentation.
func changedLine(text string, mutant schema.Mutant) string {
	before := text[strings.LastIndex(text[:mutant.Start], "\n")+1 : mutant.Start]
	after, _, _ := strings.Cut(text[mutant.End:], "\n")
	return strings.Join(strings.Fields(before+mutant.Replacement+after), " ")
}

func TestCatalogue(t *testing.T) {
	t.Parallel()
	testcheck.Slow(t)
	search := searchFor(t, "testdata/catalogue.txtar")
	search.SpareCalls = []string{"log.$F($$$ARGS)"}
	search.Mutators = append(slices.Clip(search.Mutators),
		engine.Mutator{Name: "no_pointer", Class: schema.Logic, Rules: []engine.Rule{{Match: "return *$P, $E", Replace: "return 7, $E"}}})
	found, err := Language.Find(t.Context(), search)
	testcheck.Must(t, err)

	text := source(t, search, "catalogue.go")
	var got, want []string
	for _, match := range regexp.MustCompile(`// (\w+:.*)`).FindAllStringSubmatch(text, -1) {
		want = append(want, match[1])
	}
	for _, mutant := range found.Mutants {
		if !strings.Contains(text[mutant.Start:mutant.End], "\n") {
			got = append(got, strings.TrimSpace(mutant.Mutator+": "+changedLine(text, mutant)))
		}
		if mutant.File != "catalogue.go" {
			t.Errorf("%s has a mutant", mutant.File)
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if len(found.Notes) != 1 || !strings.Contains(found.Notes[0], "other_plan9.go") {
		t.Errorf("notes: %q", found.Notes)
	}
}

// exportData asks the go command, because a test built with -trimpath knows no GOROOT.
func exportData(path string) (io.ReadCloser, error) {
	file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
	if err != nil {
		return nil, err
	}
	return os.Open(strings.TrimSpace(string(file)))
}

func TestEveryMutantCompilesAndIsWoven(t *testing.T) {
	t.Parallel()
	testcheck.Slow(t)
	search := searchFor(t, "testdata/syntax.txtar")
	found, err := Language.Find(t.Context(), search)
	testcheck.Must(t, err)
	if len(found.Mutants) < 200 || len(found.Notes) > 0 {
		t.Fatalf("%d mutants, and the notes %q", len(found.Mutants), found.Notes)
	}
	var numbers []int
	library := importer.ForCompiler(token.NewFileSet(), "gc", exportData)
	for i, mutant := range found.Mutants {
		text, positions := source(t, search, mutant.File), token.NewFileSet()
		file, err := parser.ParseFile(positions, "", text[:mutant.Start]+mutant.Replacement+text[mutant.End:], 0)
		if err == nil {
			_, err = (&types.Config{Importer: library}).Check("p", positions, []*ast.File{file}, nil)
		}
		if numbers = append(numbers, i+1); err != nil {
			t.Errorf("%s: %v", changedLine(text, mutant), err)
		}
	}

	weaving, err := found.Weave(t.Context(), numbers)
	testcheck.Must(t, err)
	for i, mutant := range found.Mutants {
		if line := changedLine(source(t, search, mutant.File), mutant); slices.Contains(weaving.Alone, i+1) != strings.HasSuffix(line, "// alone") {
			t.Errorf("%s: woven is %t", line, !slices.Contains(weaving.Alone, i+1))
		}
	}
	for file, text := range weaving.Files {
		testcheck.Must(t, search.Suite.Workspace.Write(file, text))
	}
	for _, module := range []string{".", "generic"} {
		if _, err := process.Output(t.Context(), search.Suite.Process("go", "-C", module, "test", "-vet=off", "./...")); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryCutOffFileIsNamed(t *testing.T) {
	t.Parallel()
	const whole = "/* c */ package p\n\nconst s = `a`\n\nfunc f(n int) bool { /* d */ return n > 1 }"
	archive := &txtar.Archive{Files: []txtar.File{{Name: "go.mod", Data: []byte("module cut\n")}}}
	var broken []string
	for length := range len(whole) + 1 {
		// Each is a package for the go command to list.
		if testing.Short() && (len(whole)-length)%6 != 0 {
			continue
		}
		name := fmt.Sprintf("p%d/cut.go", length)
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(whole[:length])})
		if _, err := parser.ParseFile(token.NewFileSet(), "", whole[:length], 0); err != nil {
			broken = append(broken, name)
		}
	}
	found, err := Language.Find(t.Context(), searchOf(fixture.Unpack(t, archive)))
	testcheck.Must(t, err)
	for _, name := range broken {
		if !strings.Contains(strings.Join(found.Notes, "\n"), name) {
			t.Errorf("no note names %s", name)
		}
	}
	if !slices.ContainsFunc(found.Mutants, func(mutant schema.Mutant) bool { return mutant.Function == "f" }) {
		t.Error("the whole file has no mutants")
	}
	_, err = found.Weave(t.Context(), []int{len(found.Mutants)})
	testcheck.Must(t, err)
}

func TestAnEditLeavesTheWeavingOfOtherPackagesAlone(t *testing.T) {
	t.Parallel()
	weave := func(body string) map[string][]byte {
		found, err := Language.Find(t.Context(), searchOf(fixture.Unpack(t, &txtar.Archive{Files: []txtar.File{
			{Name: "go.mod", Data: []byte("module edited\n")},
			{Name: "a.go", Data: []byte("package p\n\nfunc A(n int) int { " + body + " }\n")},
			{Name: "m/m.go", Data: []byte("package m\n\nfunc M(n int) bool { return n > 1 }\n")},
			{Name: "z.go", Data: []byte("package p\n\nfunc Z(n int) int { return n - 1 }\n")},
		}})))
		testcheck.Must(t, err)
		weaving, _ := weaveAll(t, found)
		return weaving.Files
	}
	before, after := weave("return n + 1"), weave("if n > 9 { return n * 2 }; return n + 1")
	var changed []string
	for file, text := range before {
		if string(after[file]) != string(text) {
			changed = append(changed, file)
		}
	}
	if slices.Sort(changed); before["m/m.go"] == nil || !slices.Equal(changed, []string{"a.go", "z.go"}) {
		t.Errorf("of %d woven files, these changed: %q", len(before), changed)
	}
}

func TestCodeIsCheckedAsTheVersionOfGoThatItsModuleNames(t *testing.T) {
	t.Parallel()
	// Without a go line it is 1.16, which has no type parameters.
	for line, mutants := range map[string]int{"": 0, "go 1.18": 1} {
		search := searcher(t, txtar.Parse([]byte("-- go.mod --\nmodule m\n"+line+"\n-- a.go --\npackage p\nfunc _[T any]() { _ = true }")))
		if found := search(cases.Choose(catalogue, "boolean"), "a.go"); len(found.Mutants) != mutants {
			t.Errorf("with %q there are %d mutants, and the notes %q", line, len(found.Mutants), found.Notes)
		}
	}
}

func TestBadPatternsAreRejected(t *testing.T) {
	t.Parallel()
	for _, rule := range []engine.Rule{{Match: "$A +"}, {Match: "a(); b()"}, {Match: "f($A)", Replace: "g($B)"}, {Match: "}; func g() {"}, {Match: "f() }; func g() {"}} {
		if Language.CheckRule(rule) == nil {
			t.Errorf("%v is accepted", rule)
		}
	}
}
