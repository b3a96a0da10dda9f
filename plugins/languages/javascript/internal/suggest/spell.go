package suggest

import (
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/driverkit"
)

// A speller writes values for one file, or without one for a person.
type speller struct {
	quote rune
	// file is the path, source the text, and loads the imports. Those without a Node are to be added.
	file, source string
	loads        []load
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)
	quotedKey  = regexp.MustCompile(`^\$0.*\["[^"'\\]*"\]`)
)

func (s *speller) text(text string) string { return driverkit.Quote(text, s.quote, `\u{%x}`) }

func (s *speller) list(items []witness.Value) string {
	return strings.Join(lo.Map(items, func(item witness.Value, _ int) string { return s.spell(item) }), ", ")
}

func (s *speller) spell(v witness.Value) string {
	switch v.Kind {
	case witness.Null, witness.Undefined:
		return string(v.Kind)
	case witness.Float:
		number, _ := strconv.ParseFloat(v.Text, 64)
		if math.IsInf(number, 0) {
			return lo.Ternary(number < 0, "-Infinity", "Infinity")
		}
		return lo.Ternary(math.IsNaN(number), "NaN", driverkit.Float(number))
	case witness.String:
		return s.text(v.Text)
	case witness.Bytes:
		return "Buffer.from(" + s.text(v.Text) + lo.Ternary(len(v.Text) == len([]rune(v.Text)), "", ", "+s.text("latin1")) + ")"
	case witness.List:
		return "[" + s.list(v.Items) + "]"
	case witness.Map:
		entries := lo.Map(v.Keys, func(key witness.Value, i int) string { return s.key(key) + ": " + s.spell(v.Items[i]) })
		return lo.Ternary(len(entries) == 0, "{}", "{ "+strings.Join(entries, ", ")+" }")
	case witness.Name:
		return s.name(v)
	case witness.Call, witness.New:
		return lo.Ternary(v.Kind == witness.New, "new ", "") + s.name(v) + "(" + s.list(v.Items) + ")"
	case witness.Method:
		return s.spell(v.Items[0]) + strings.TrimSuffix("."+v.Text, ".") + "(" + s.list(v.Items[1:]) + ")"
	case witness.Form:
		if quotedKey.MatchString(v.Text) && strings.Count(v.Text, `"`) == 2 {
			v.Text = strings.ReplaceAll(v.Text, `"`, string(s.quote))
		}
		return driverkit.Fill(v, s.spell)
	}
	return v.Text
}

func (s *speller) key(key witness.Value) string {
	switch {
	case key.Kind != witness.String || key.Text == "__proto__":
		return "[" + s.spell(key) + "]"
	case identifier.MatchString(key.Text):
		return key.Text
	}
	return s.text(key.Text)
}

var ending = regexp.MustCompile(`(/index)?(\.[cm]?[jt]sx?)?$|/\.?$`)

// stem is the same for the ways in which one module may be imported.
func stem(module string) string { return ending.ReplaceAllString(module, "") }

// nameFor makes one up for a module that has none in the file.
func nameFor(module string) string {
	name := strings.TrimSuffix(path.Base(module), path.Ext(module))
	if name = lo.CamelCase(name); !identifier.MatchString(name) || slices.Contains([]string{"index", "src", "lib", "main"}, name) {
		return "subject"
	}
	return name
}

// name returns the file's expression for an export, which it imports if need be.
// The Type of a module's main export is the name that it was declared with.
func (s *speller) name(v witness.Value) string {
	module, export := v.Module, v.Text
	if module == "" {
		return export
	}
	var best *binding
	for _, next := range s.loads {
		for i, bound := range next.bindings {
			if stem(next.module) == stem(module) && (bound.path == "" || strings.HasPrefix(export+".", bound.path+".")) && (best == nil || len(bound.path) > len(best.path)) {
				best = &next.bindings[i]
			}
		}
	}
	if best == nil {
		head, _, _ := strings.Cut(export, ".")
		best = &binding{lo.Ternary(head == "" || head == "default", lo.Ternary(identifier.MatchString(v.Type) && v.Type != "default", v.Type, nameFor(module)), head), head}
		if s.file != "" {
			best.local = driverkit.Unique(best.local, "", s.isDeclared)
			s.loads = append(s.loads, load{module: module, specifier: specifierFor(s.file, module), bindings: []binding{*best}})
		}
	}
	return strings.TrimSuffix(best.local+"."+strings.TrimPrefix(export[len(best.path):], "."), ".")
}

func (s *speller) isDeclared(name string) bool {
	declaration := regexp.MustCompile(`(?m)^(const|let|var|function|class) ` + regexp.QuoteMeta(name) + `\b`)
	return declaration.MatchString(s.source) || slices.ContainsFunc(s.loads, func(next load) bool {
		return slices.ContainsFunc(next.bindings, func(bound binding) bool { return bound.local == name })
	})
}

// withImports returns the source with those that are needed: in a list of names from the same module, else after the last.
func (s *speller) withImports(semicolon string) string {
	old := lo.Filter(s.loads, func(next load, _ int) bool { return next.Node != nil && len(next.bindings) > 0 })
	isModule := strings.Contains(path.Ext(s.file), "m") || slices.ContainsFunc(old, func(next load) bool { return next.Is("import_statement") })
	end, declare := 0, lo.Ternary(strings.Contains(s.source, "\nvar ") && !strings.Contains(s.source, "const "), "var", "const")
	if len(old) > 0 {
		end = old[len(old)-1].End
		end += strings.Index(s.source[end:]+"\n", "\n") + 1
	}
	head, rest := s.source[:end], s.source[end:]
	for _, next := range s.loads {
		if next.Node != nil {
			continue
		}
		bound, from := next.bindings[0], s.text(next.specifier)
		named := bound.path + lo.Ternary(bound.local == bound.path, "", lo.Ternary(isModule, " as ", ": ")+bound.local)
		list := regexp.MustCompile(`(?m)^(?:import|const|let|var) (?:\w+, )?\{[^}]*?\w(),?\s*\} (?:from |= require\()['"]` + regexp.QuoteMeta(next.specifier) + `/?['"]`)
		switch at, whole := list.FindStringSubmatchIndex(head), bound.path == "" || bound.path == "default"; {
		case at != nil && !whole:
			head = head[:at[2]] + ", " + named + head[at[2]:]
		case isModule:
			head += fmt.Sprintf("import %s from %s%s\n", lo.Ternary(whole, bound.local, "{ "+named+" }"), from, semicolon)
		case declare == "var" && !whole:
			head += fmt.Sprintf("var %s = require(%s).%s%s\n", bound.local, from, bound.path, semicolon)
		default:
			head += fmt.Sprintf("%s %s = require(%s)%s\n", declare, lo.Ternary(whole, bound.local, "{ "+named+" }"), from, semicolon)
		}
	}
	return head + rest
}
