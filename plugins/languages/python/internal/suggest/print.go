package suggest

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/driverkit"
)

// Suggester is Python's.
var Suggester = &engine.Suggester{
	Effects: regexp.MustCompile(`\b(?:(?:now|utcnow|today|getpid|getcwd|getenv|urandom|open|input|system|popen|rmtree|unlink|mkdir|makedirs|rmdir|listdir|` +
		`read_text|write_text|read_bytes|write_bytes|urlopen|uuid[14]|monotonic|perf_counter|localtime|id|hash)\(|` +
		`time\.time|os\.(?:environ|remove|rename|replace|kill|chmod|walk|path\.(?:exists|isfile|isdir))|(?:random|secrets|subprocess|shutil|socket|tempfile|requests|httpx)\.\w)`),
	Private: regexp.MustCompile(`(^|\.)_[^_]`),
	Spell:   (&printer{quote: '"'}).spell,
	Append:  appendTests,
	Polish:  polish,
}

// A printer writes tests in the style of one file.
type printer struct {
	quote  rune
	indent string
	// names is nil for a printer that only spells values for a person.
	names *imports
	// unittest says that tests are methods, which check with those of their class.
	unittest bool
}

func (p *printer) name(module, name string) string {
	if p.names == nil || module == "" {
		return name
	}
	return p.names.use(module, name)
}

func (p *printer) list(v witness.Value, from int, separator string) string {
	var parts []string
	for i := from; i < len(v.Items); i++ {
		part := p.spell(v.Items[i])
		if key, has := v.Key(i); has {
			part = lo.Ternary(v.Kind == witness.Map, p.spell(key), key.Text) + separator + part
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

var quotedKey = regexp.MustCompile(`\['([^'"\\]*)'\]`)

func (p *printer) spell(v witness.Value) string {
	switch v.Kind {
	case witness.Null, witness.Undefined:
		return "None"
	case witness.Bool:
		return lo.Capitalize(v.Text)
	case witness.Float:
		number, _ := strconv.ParseFloat(v.Text, 64)
		if math.IsNaN(number) || math.IsInf(number, 0) {
			return "float(" + p.text(strings.ToLower(strings.TrimPrefix(v.Text, "+"))) + ")"
		}
		text := driverkit.Float(number)
		return text + lo.Ternary(strings.ContainsAny(text, ".e"), "", ".0")
	case witness.String:
		return p.text(v.Text)
	case witness.Bytes:
		return "b" + strings.Join(lo.Map([]rune(p.text(v.Text)), func(char rune, _ int) string {
			return lo.Ternary(char > '~', fmt.Sprintf(`\x%02x`, char), string(char))
		}), "")
	case witness.List:
		return "[" + p.list(v, 0, "") + "]"
	case witness.Tuple:
		return "(" + p.list(v, 0, "") + lo.Ternary(len(v.Items) == 1, ",)", ")")
	case witness.Set, witness.Map:
		return lo.Ternary(v.Kind == witness.Set && len(v.Items) == 0, "set()", "{"+p.list(v, 0, ": ")+"}")
	case witness.Name:
		return p.name(v.Module, v.Text)
	case witness.Call:
		return p.name(v.Module, v.Text) + "(" + p.list(v, 0, "=") + ")"
	case witness.Method:
		return driverkit.Operand(v.Items[0], p.spell) + strings.TrimSuffix("."+v.Text, ".__call__") + "(" + p.list(v, 1, "=") + ")"
	case witness.Form:
		v.Text = quotedKey.ReplaceAllString(v.Text, fmt.Sprintf("[%c${1}%[1]c]", p.quote))
		return driverkit.Fill(v, p.spell)
	}
	return v.Text
}

func (p *printer) text(text string) string { return driverkit.Quote(text, p.quote, `\U%08x`) }

func (p *printer) check(check witness.Check) string {
	subject, want := driverkit.Operand(check.Subject, p.spell), p.spell(check.Want)
	single := check.Want.Kind == witness.Null || check.Want.Kind == witness.Bool
	switch {
	case !p.unittest:
		return "assert " + subject + lo.Ternary(single, " is ", " == ") + want
	case check.Want.Kind == witness.Null:
		return "self.assertIsNone(" + p.spell(check.Subject) + ")"
	}
	return fmt.Sprintf("self.assert%s(%s, %s)", lo.Ternary(single, "Is", "Equal"), p.spell(check.Subject), want)
}

func (p *printer) body(test witness.Test) (lines []string) {
	for i, step := range test.Steps {
		line := p.spell(step.Value)
		if step.Awaited {
			line = p.names.module("asyncio") + ".run(" + line + ")"
		}
		if name := lo.FirstOrEmpty(step.Names); name != "" {
			line = name + " = " + line
		} else if step.Value.Kind == witness.Form && !strings.HasSuffix(line, ")") {
			// Linters take an expression that stands alone for a mistake.
			line = "_ = " + line
		}
		if test.Error == nil || i < len(test.Steps)-1 {
			lines = append(lines, line)
			continue
		}
		raises, caught := "self.assertRaises", "caught.exception"
		if !p.unittest {
			raises, caught = p.names.module("pytest")+".raises", "caught.value"
		}
		checked := test.Error.Message != ""
		lines = append(lines, fmt.Sprintf("with %s(%s)%s:", raises, p.spell(test.Error.Class), lo.Ternary(checked, " as caught", "")), p.indent+line)
		if checked {
			subject := witness.Value{Kind: witness.Variable, Text: "str(" + caught + ")"}
			lines = append(lines, p.check(witness.Check{Subject: subject, Want: witness.Value{Kind: witness.String, Text: test.Error.Message}}))
		}
	}
	return append(lines, lo.Map(test.Checks, func(check witness.Check, _ int) string { return p.check(check) })...)
}

var (
	testClass    = regexp.MustCompile(`(?m)^class \w+\(((?:\w+\.)*(?:Simple)?TestCase)\):`)
	testFunction = regexp.MustCompile(`(?m)^(async )?def test`)
	annotated    = regexp.MustCompile(`(?m)def test\w*\(.*\) -> None:`)
	// runsItself matches the end of a file that is also a script. Tests after it would not run then.
	runsItself = regexp.MustCompile(`(?m)^if __name__ == ["']__main__["']:`)
)

func appendTests(suite engine.Suite, _ string, text []byte, tests []witness.Test) (_ []byte, printed []witness.Printed, _ error) {
	p := &printer{quote: driverkit.QuoteOf(text), indent: driverkit.IndentOf(text, "    ")}
	base := testClass.FindSubmatch(text)
	p.unittest = base != nil && !testFunction.Match(text) || suite.Runner == "unittest"
	return driverkit.KeepLineEnds(text, func(source string) string {
		p.names = readImports(source)
		outer, self, gap := "", "", "\n\n"
		if p.unittest {
			outer, self, gap = p.indent, "self", "\n"
		}
		var texts []string
		isTaken := func(name string) bool { return strings.Contains(source+strings.Join(texts, ""), " "+name+"(") }
		for _, test := range tests {
			name := driverkit.Unique("test_"+strings.Join(test.Words, "_"), "_", isTaken)
			text := fmt.Sprintf("def %s(%s)%s:\n", name, self, lo.Ternary(annotated.MatchString(source), " -> None", ""))
			for _, line := range p.body(test) {
				text += p.indent + line + "\n"
			}
			printed = append(printed, witness.Printed{Name: name, Text: text})
			texts = append(texts, outer+strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+outer)+"\n")
		}
		added := lo.Ternary(driverkit.HasNotice(text), "", driverkit.Comment("#"))
		if p.unittest {
			parent := ""
			if base != nil {
				parent = string(base[1])
			} else {
				parent = p.names.module("unittest") + ".TestCase"
			}
			added += fmt.Sprintf("class %s(%s):\n", driverkit.Unique("TestPinnedBehavior", "", isTaken), parent)
		}
		added += strings.Join(texts, gap)
		before, after := source, ""
		if at := runsItself.FindStringIndex(source); at != nil {
			before, after = source[:at[0]], "\n\n"+source[at[0]:]
		}
		return p.names.addTo(strings.TrimRight(before, "\n") + "\n\n\n" + added + after)
	}), printed, nil
}
