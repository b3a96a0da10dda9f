package suggest

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

// Parse parses a file of JavaScript or TypeScript.
type Parse func(path string, text []byte) (*syntax.File, error)

// A load is an import statement, or a call of require or import.
type load struct {
	*pattern.Node
	specifier string
	// module is the specifier as the project's root would write it.
	module string
	// bindings are the names that it declares for the whole file.
	bindings []binding
}

// A binding is a file's name for an export, or with an empty path for the module itself.
type binding struct{ local, path string }

func loadsOf(file *syntax.File) (loads []load) {
	for n := range file.Root.All() {
		source, callee := n.Child("source"), n.Child("function")
		if n.Is("call_expression") && (callee.Text == "require" || callee.Text == "import") {
			source = lo.FirstOrEmpty(n.Child("arguments").Named())
		} else if !n.Is("import_statement") || strings.HasPrefix(n.Text, "import type ") {
			continue
		}
		if !source.Is("string") {
			continue
		}
		next := load{Node: n, specifier: source.Text[1 : len(source.Text)-1], bindings: bindingsOf(n)}
		if next.module = next.specifier; isRelative(next.specifier) {
			next.module = "./" + path.Join(path.Dir(file.Path), next.specifier)
		}
		loads = append(loads, next)
	}
	return loads
}

func isRelative(specifier string) bool { return strings.HasPrefix(specifier, ".") }

func bindingsOf(n *pattern.Node) (bindings []binding) {
	if n.Is("import_statement") {
		for part := range n.All() {
			switch {
			case part.Is("identifier") && part.Parent.Is("import_clause"):
				bindings = append(bindings, binding{part.Text, "default"})
			case part.Is("identifier") && part.Parent.Is("namespace_import"):
				bindings = append(bindings, binding{part.Text, ""})
			case part.Is("import_specifier") && !strings.HasPrefix(part.Text, "type ") && !part.Child("name").Is("string"):
				bindings = append(bindings, binding{lo.CoalesceOrEmpty(part.Child("alias"), part.Child("name")).Text, part.Child("name").Text})
			}
		}
		return bindings
	}
	within := ""
	for ; n.Parent.Is("member_expression") && n.Field == "object"; n = n.Parent {
		within += n.Parent.Child("property").Text + "."
	}
	if !n.Parent.Is("variable_declarator") || !n.Parent.Parent.Parent.Is("program") {
		return nil
	}
	target := n.Parent.Child("name")
	if target.Is("identifier") {
		return []binding{{target.Text, strings.TrimSuffix(within, ".")}}
	}
	for _, part := range target.Named() {
		if part.Is("shorthand_property_identifier_pattern") {
			bindings = append(bindings, binding{part.Text, within + part.Text})
		} else if part.Is("pair_pattern") && part.Child("value").Is("identifier") {
			bindings = append(bindings, binding{part.Child("value").Text, within + part.Child("key").Text})
		}
	}
	return bindings
}

// specifierFor returns what a file would import a module by.
func specifierFor(file, module string) string {
	if !isRelative(module) {
		return module
	}
	relative, _ := filepath.Rel(path.Dir(file), module)
	if relative = filepath.ToSlash(relative); relative == "." || relative == ".." || strings.HasPrefix(relative, "../") {
		return relative
	}
	return "./" + relative
}

var (
	alias = regexp.MustCompile(`^([@~]/|[~#$]|src/|lib/)`)
	asset = regexp.MustCompile(`\.(json|css|svg|txt|html|node|wasm|vue|svelte)(\?.*)?$`)
)

// isOfProject returns a test of whether a module is the project's own code.
func isOfProject(tree engine.Tree) func(module string) bool {
	var packages []string
	for _, file := range tree.Files() {
		var manifest struct{ Name string }
		if path.Base(file) != "package.json" {
			continue
		}
		if text, _ := tree.ReadFile(file); json.Unmarshal(text, &manifest) == nil && manifest.Name != "" {
			packages = append(packages, manifest.Name)
		}
	}
	return func(module string) bool {
		if isRelative(module) {
			file := strings.TrimPrefix(module, "./")
			return !asset.MatchString(file) && !nodejs.IsTestSide(file) && !nodejs.IsTestSide(file+".js") && !nodejs.IsTestSide(file+"/index.js")
		}
		return !asset.MatchString(module) && (alias.MatchString(module) || slices.ContainsFunc(packages, func(name string) bool { return strings.HasPrefix(module+"/", name+"/") }))
	}
}

// spyOn returns a file whose imports from the project pass through the recorder. No line moves.
func spyOn(file *syntax.File, loads []load) string {
	text := file.Root.Text
	for i, next := range slices.Backward(loads) {
		spy := func(thing, path string) string {
			return fmt.Sprintf("__cupel_spy(%s, %s, %s, %q)", thing, literal(file.Path), literal(next.module), path)
		}
		replacement := spy(next.Text, "")
		switch module := fmt.Sprint("__cupel_module", i); {
		case next.Is("import_statement"):
			replacement = fmt.Sprintf("import * as %s from %s;", module, literal(next.specifier))
			for _, bound := range next.bindings {
				replacement += fmt.Sprintf(" const %s = %s;", bound.local, spy(strings.TrimSuffix(module+"."+bound.path, "."), bound.path))
			}
			replacement += strings.Repeat("\n", strings.Count(next.Text, "\n"))
		case next.Child("function").Text == "import":
			replacement = fmt.Sprintf("%s.then((module) => %s)", next.Text, spy("module", ""))
		}
		text = text[:next.Start] + replacement + text[next.End:]
	}
	return text
}

func literal(text string) string { return string(lo.Must(json.Marshal(text))) }
