package python

import (
	"regexp"
	"slices"

	"github.com/cupel/cupel/plugins/internal/source/flow"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

var loggingCalls = flow.LoggingCalls("**.{span,*_span}.set_attribute", "{log,tqdm.write,sys.stderr.write,logging.basicConfig}", "print($$$ARGS, file=sys.stderr, $$$MORE)")

var scopes = []string{
	"function_definition", "lambda", "class_definition", "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression",
}

var control = &flow.Language{
	Dialect:   dialect,
	Functions: scopes,
	Loops:     []string{"for_statement", "while_statement"},
	Blocks:    []string{"block"},
	Clauses:   []string{"elif_clause", "else_clause", "case_clause"},
	Handlers:  []string{"try_statement", "with_statement"},
	Exits:     []string{"return_statement", "raise_statement"},
	Jumps:     []string{"break_statement", "continue_statement"},
	Blanks:    []string{"pass_statement"},
	Choice:    choice,
	Opaque:    regexp.MustCompile(`\b(locals|vars|eval|exec)\s*\(|f_locals`),

	Operations: []string{"boolean_operator", "comparison_operator", "not_operator", "binary_operator", "unary_operator"},
	Unwrap:     unwrap,
	Calls:      []string{"call"},
	Arguments:  []string{"argument_list", "generator_expression"},
	Lengths:    []string{"len"},
	Effects:    []string{"await", "yield"},
	Value: flow.Literals(map[string]flow.Sort{
		"integer": flow.Integer, "float": flow.Real, "string": flow.Text, "true": flow.Truth, "false": flow.Truth, "none": flow.Unknown,
	}),
	// Two objects may define each operator as they like.
	Compares: func(_ string, a, b flow.Value) bool {
		againstNumber := func(variable, literal flow.Value) bool {
			return variable.Safe && literal.Sort.IsNumber() && literal.Constant != ""
		}
		return flow.AreAlike(a, b) || againstNumber(a, b) || againstNumber(b, a)
	},

	Names: []string{"identifier"},
	Targets: []string{
		"assignment left", "augmented_assignment left", "for_statement left", "named_expression name", "as_pattern alias", "except_clause alias",
		"case_pattern", "delete_statement", "import_statement", "import_from_statement", "type_alias_statement",
	},
	Stores:      map[string][2]string{"assignment": {"left", "right"}, "augmented_assignment": {"left", "right"}},
	Declares:    declaresLocal,
	Escapes:     func(mention *pattern.Node) bool { return mention.Parent.Is("global_statement", "nonlocal_statement") },
	Destructors: true,
	Judge:       doubtAlias,
}

func choice(n *pattern.Node) *flow.Choice {
	switch n.Kind {
	case "conditional_expression":
		return flow.If(n.Named()[1], n.Named()[0], n.Named()[2])
	case "if_statement":
		found := flow.If(n.Child("condition"), n.Child("consequence"), nil)
		for _, clause := range flow.Fields(n, "alternative") {
			found.Arms = append(found.Arms, flow.Arm{Tests: flow.Fields(clause, "condition"), Body: clause.Children[len(clause.Children)-1:]})
		}
		return found
	case "match_statement":
		found := &flow.Choice{Head: flow.Fields(n, "subject")}
		for _, clause := range n.Child("body").Named() {
			found.Arms = append(found.Arms, caseArm(clause))
		}
		return found
	}
	return nil
}

// caseArm takes a literal out of its pattern. Any other pattern may bind a name, and so counts as work.
func caseArm(clause *pattern.Node) flow.Arm {
	arm := flow.Arm{Clause: clause, Body: flow.Fields(clause, "consequence")}
	for _, test := range clause.Named() {
		switch inner := test.Named(); {
		case test.Field == "consequence" || test.Text == "_":
		case len(inner) == 1 && len(test.Children) == 1 && inner[0].Is("integer", "string", "true", "false", "none"):
			arm.Tests = append(arm.Tests, inner[0])
		default:
			arm.Tests = append(arm.Tests, test)
		}
	}
	return arm
}

var typingCast = regexp.MustCompile(`^((t|typing|typing_extensions)\.)?cast$`)

func unwrap(n *pattern.Node) *pattern.Node {
	switch arguments := n.Child("arguments").Named(); {
	case n.Is("parenthesized_expression") && len(n.Named()) == 1:
		return n.Named()[0]
	case n.Is("call") && len(arguments) == 2 && isExpression(arguments[1]) && typingCast.MatchString(n.Child("function").Text) && importsTyping(n):
		return arguments[1]
	}
	return nil
}

// importsTyping tells typing's cast from that of ctypes or SQLAlchemy.
func importsTyping(call *pattern.Node) bool {
	bare := call.Child("function").Is("identifier")
	return slices.ContainsFunc(call.Inside("module").Children, func(n *pattern.Node) bool {
		if bare {
			return n.Is("import_from_statement") && typingModule.MatchString(n.Child("module_name").Text) &&
				slices.ContainsFunc(flow.Fields(n, "name"), func(name *pattern.Node) bool { return name.Text == "cast" })
		}
		return n.Is("import_statement") && typingModule.MatchString(n.Child("name").Text)
	})
}

var (
	typingModule = regexp.MustCompile(`^typing(_extensions)?\b`)
	annotations  = map[string]flow.Sort{"int": flow.Integer, "float": flow.Real, "str": flow.Text, "bool": flow.Truth}
)

func declaresLocal(mention *pattern.Node) (*pattern.Node, flow.Sort) {
	function, holder := mention.Inside(scopes...), mention.Parent
	switch {
	case !function.Is("function_definition"):
	case holder.Is("typed_parameter") || holder.Is("typed_default_parameter") && mention.Field == "name" && !holder.Child("value").Is("none"):
		return function, annotations[holder.Child("type").Text]
	case holder.Is("parameters"), holder.Is("default_parameter", "typed_default_parameter") && mention.Field == "name",
		holder.Is("assignment", "for_statement") && mention.Field == "left":
		return function, flow.Unknown
	}
	return nil, flow.Unknown
}

var (
	className   = regexp.MustCompile(`^_?[A-Z]\w*[a-z]\w*$`)
	genericType = regexp.MustCompile(`^(\w+\.)?([A-Z]\w*[a-z]\w*|list|dict|set|frozenset|tuple|type)\[`)
)

// doubtAlias finds what looks like the alias of a type, which a program seldom reads.
func doubtAlias(_ *flow.Analysis, change pattern.Change) flow.Verdict {
	n := change.Node
	if n.Is("expression_statement") {
		n = n.Children[0]
	}
	if n.Is("assignment") && n.Inside(scopes...) == nil && className.MatchString(n.Child("left").Text) && n.Child("right") != nil && genericType.MatchString(n.Child("right").Text) {
		return flow.Verdict{Doubt: "it seems to name a type, which only annotations use"}
	}
	return flow.Verdict{}
}
