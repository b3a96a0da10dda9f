package suggest

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/driverkit"
)

// New returns the Suggester.
func New(parse Parse) *engine.Suggester {
	return &engine.Suggester{
		Effects: regexp.MustCompile(`\b(?:Date\.now|new Date\(\)|Math\.random|performance\.now|random(?:Bytes|UUID|Int)|getRandomValues|` +
			`process\.(?:env|cwd|pid|argv|exit|hrtime|platform)|(?:fs|fsp|os|https?|net|child_process)\.\w+\(|(?:fetch|spawn|fork|\w+Sync|readFile|writeFile|unlink|mkdir)\(|` +
			`toLocale\w*String\(\)|get(?:Hours|Date|Day|TimezoneOffset)\()`),
		Private: regexp.MustCompile(`(^|\.)_`),
		Spell:   func(v witness.Value) string { return (&speller{quote: '"'}).spell(v) },
		Append: func(suite engine.Suite, file string, text []byte, tests []witness.Test) (_ []byte, printed []witness.Printed, err error) {
			return driverkit.KeepLineEnds(text, func(source string) string {
				parsed, parseErr := parse(file, []byte(source))
				if err = parseErr; err != nil {
					return source
				}
				p := newPrinter(suite.Runner, &speller{quote: driverkit.QuoteOf(text), file: file, source: source, loads: loadsOf(parsed)})
				source, printed = p.append(tests)
				return source
			}), printed, err
		},
		Polish: polish,
	}
}

// A library says how to assert, with formats.
type library struct {
	// used matches a file that has it.
	used *regexp.Regexp
	// same and equal take a value and what it should be.
	same, equal string
	// throws and rejects take a function, or rejects a call, and what the error must match.
	throws, rejects string
	// byPattern says that a message is given as a regular expression.
	byPattern bool
}

var assertModule = witness.Value{Module: "node:assert"}

func nodeAssert(used, name string) library {
	return library{
		used: regexp.MustCompile(used), same: name + ".strictEqual(%s, %s)", equal: name + ".deepStrictEqual(%s, %s)",
		throws: name + ".throws(%s, %s)", rejects: "await " + name + ".rejects(%s, %s)",
	}
}

var libraries = []library{
	{
		used: regexp.MustCompile(`(?s)\bexpect\(.*\.to(Be|Equal|StrictEqual|Throw|Match|Have|Contain)\w*\(`), same: "expect(%s).toBe(%s)", equal: "expect(%s).toStrictEqual(%s)",
		throws: "expect(%s).toThrow(%s)", rejects: "await expect(%s).rejects.toThrow(%s)", byPattern: true,
	},
	{
		used: regexp.MustCompile(`(?s)\bexpect\(.*\)\s*\.to\.`), same: "expect(%s).to.equal(%s)", equal: "expect(%s).to.deep.equal(%s)",
		throws: "expect(%s).to.throw(%s)", byPattern: true,
	},
	{
		used: regexp.MustCompile(`(?s)['"]chai['"].*\bassert\.`), same: "assert.strictEqual(%s, %s)", equal: "assert.deepEqual(%s, %s)",
		throws: "assert.throws(%s, %s)", byPattern: true,
	},
	nodeAssert(`\bt\.assert\.`, "t.assert"),
	nodeAssert(`(?m)^\s*assert[.(]`, "assert"),
}

// A printer writes tests in the style of one file.
type printer struct {
	*speller
	library
	indent, semicolon, declare string
	// test is the function that declares one, and opening what starts a function if arrows are not used.
	test, opening string
}

var (
	testCall     = regexp.MustCompile(`(?m)^\s*(it|test|specify)[.(]`)
	groupCall    = regexp.MustCompile(`(?m)^(describe|suite)\(`)
	functionHead = regexp.MustCompile(`, (?:async )?(function ?\()\w*(\) ?\{)\n`)
)

func newPrinter(runner string, s *speller) *printer {
	p := &printer{speller: s, indent: driverkit.IndentOf([]byte(s.source), "  "), declare: "const", test: lo.Ternary(runner == "mocha", "it", "test")}
	if strings.Count(s.source, ");\n") >= strings.Count(s.source, ")\n") {
		p.semicolon = ";"
	}
	if strings.Contains(s.source, "var ") && !strings.Contains(s.source, "const ") {
		p.declare = "var"
	}
	if match := testCall.FindStringSubmatch(s.source); match != nil {
		p.test = match[1]
	}
	if heads := functionHead.FindAllStringSubmatch(s.source, -1); len(heads) > strings.Count(s.source, "=> {\n") {
		p.opening = heads[0][1] + "%s" + heads[0][2]
	}
	var found bool
	if p.library, found = lo.Find(libraries, func(known library) bool { return known.used.MatchString(s.source) }); !found {
		p.library = nodeAssert("", s.name(assertModule))
	}
	return p
}

// function returns the start of one, up to its brace.
func (p *printer) function(parameter string) string {
	return fmt.Sprintf(lo.CoalesceOrEmpty(p.opening, "(%s) => {"), parameter)
}

var notForPattern = strings.NewReplacer("/", `\/`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\x00", `\0`)

func (p *printer) failure(step witness.Step, failure *witness.Error) string {
	call, expected := p.spell(step.Value), failure.Class.Text
	if failure.Message != "" {
		expected = lo.Ternary(p.byPattern, "/^"+notForPattern.Replace(regexp.QuoteMeta(failure.Message))+"$/", "{ message: "+p.text(failure.Message)+" }")
	}
	switch {
	case step.Awaited && p.rejects == "":
		return fmt.Sprintf(nodeAssert("", p.name(assertModule)).rejects, call, failure.Class.Text)
	case step.Awaited:
		return fmt.Sprintf(p.rejects, call, expected)
	case p.opening != "":
		return fmt.Sprintf(p.throws, p.function("")+" "+lo.Ternary(step.Value.Kind == witness.New, "return ", "")+call+p.semicolon+" }", expected)
	}
	return fmt.Sprintf(p.throws, "() => "+call, expected)
}

func (p *printer) body(test witness.Test) (lines []string) {
	for i, step := range test.Steps {
		line := lo.Ternary(step.Awaited, "await ", "") + p.spell(step.Value)
		if name := lo.FirstOrEmpty(step.Names); test.Error != nil && i == len(test.Steps)-1 {
			line = p.failure(step, test.Error)
		} else if name != "" {
			line = p.declare + " " + name + " = " + line
		}
		lines = append(lines, line)
	}
	for _, check := range test.Checks {
		simple := lo.Contains([]witness.Kind{witness.Null, witness.Undefined, witness.Bool, witness.Int, witness.Float, witness.String}, check.Want.Kind)
		format, want := lo.Ternary(simple, p.same, p.equal), p.spell(check.Want)
		// The strict form would take such a key for the object's class.
		if strings.Contains(want, " constructor: ") {
			format = strings.Replace(format, "toStrictEqual", "toEqual", 1)
		}
		lines = append(lines, fmt.Sprintf(format, p.spell(check.Subject), want))
	}
	return lines
}

// titled keeps a title from what runners read as a path of groups, or would show in another way.
var titled = regexp.MustCompile(`^[\x20-\x7e]*$`)

func (p *printer) append(tests []witness.Test) (source string, printed []witness.Printed) {
	var texts []string
	for _, test := range tests {
		title := test.Title
		if !titled.MatchString(title) || strings.Contains(title, " > ") || strings.Contains(title, "  ") || strings.Contains(title, "#") {
			title = strings.Join(test.Words, " ")
		}
		title = driverkit.Unique(title, " ", func(title string) bool {
			return strings.Contains(p.source+strings.Join(texts, ""), "("+p.text(title)+",")
		})
		waits := lo.SomeBy(test.Steps, func(step witness.Step) bool { return step.Awaited })
		text := fmt.Sprintf("%s(%s, %s%s\n", p.test, p.text(title), lo.Ternary(waits, "async ", ""), p.function(lo.Ternary(strings.HasPrefix(p.same, "t."), "t", "")))
		for _, line := range p.body(test) {
			text += p.indent + line + p.semicolon + "\n"
		}
		text += "})" + p.semicolon + "\n"
		texts, printed = append(texts, text), append(printed, witness.Printed{Name: title, Text: text})
	}
	added := strings.Join(texts, "\n")
	if group := groupCall.FindStringSubmatch(p.source); group != nil {
		title := driverkit.Unique("pinned behavior", " ", func(title string) bool { return strings.Contains(p.source, p.text(title)) })
		inner := regexp.MustCompile(`(?m)^(.)`).ReplaceAllString(added, p.indent+"$1")
		added = fmt.Sprintf("%s(%s, %s\n%s})%s\n", group[1], p.text(title), p.function(""), inner, p.semicolon)
	}
	notice := lo.Ternary(driverkit.HasNotice([]byte(p.source)), "", driverkit.Comment("//"))
	return strings.TrimRight(p.withImports(p.semicolon), "\n") + "\n\n" + notice + added, printed
}
