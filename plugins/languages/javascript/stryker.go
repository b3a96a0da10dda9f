package javascript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/schema"
)

var strykerComment = regexp.MustCompile(`^/[/*]\s*Stryker (disable|restore)( next-line)? ([A-Za-z, ]+?)\s*(?::\s*(.*?))?\s*(?:\*/)?\s*$`)

// strykerNames has, for each of cupel's mutators, those of Stryker's that make its changes.
var strykerNames = map[pattern.Name]string{
	pattern.Arithmetic:      "arithmeticoperator",
	pattern.Assignment:      "assignmentoperator",
	pattern.Increment:       "updateoperator",
	pattern.Comparison:      "equalityoperator",
	pattern.Boundary:        "equalityoperator",
	pattern.Logical:         "logicaloperator conditionalexpression",
	pattern.Negation:        "unaryoperator booleanliteral",
	pattern.Condition:       "conditionalexpression",
	pattern.Boolean:         "booleanliteral",
	pattern.ReturnValue:     "arrowfunction blockstatement conditionalexpression",
	pattern.RemoveStatement: "blockstatement",
	pattern.LoopControl:     "blockstatement",
	pattern.ErrorCheck:      "blockstatement",
	pattern.SwapCall:        "methodexpression",
	pattern.UnwrapCall:      "methodexpression",
	pattern.Collection:      "arraydeclaration objectliteral",
	pattern.Fallback:        "optionalchaining logicaloperator",
	pattern.Regex:           "regex",
	pattern.String:          "stringliteral",
}

// A directive is a Stryker comment. It holds for the code between two offsets.
type directive struct {
	from, to int
	disables bool
	names    []string
	reason   string
}

func (d directive) covers(site syntax.Site) bool {
	own := append(strings.Fields(strykerNames[pattern.Name(site.Mutator.Name)]), "all", strings.ToLower(site.Mutator.Name))
	return d.from <= site.Node.Start && site.Node.Start < d.to &&
		slices.ContainsFunc(d.names, func(name string) bool { return slices.Contains(own, name) })
}

// honourStryker marks the mutants that a `Stryker disable` comment spares.
func honourStryker(found *syntax.Found) {
	directives := map[*syntax.File][]directive{}
	for _, file := range found.Files {
		directives[file] = directivesOf(file)
	}
	for i, site := range found.Sites {
		for _, d := range slices.Backward(directives[site.File]) {
			if !d.covers(site) {
				continue
			}
			if d.disables {
				found.Mutants[i].Status, found.Mutants[i].Reason = schema.Ignored, d.reason
			}
			break
		}
	}
}

func directivesOf(file *syntax.File) []directive {
	var directives []directive
	source := file.Root.Text
	for i, span := range file.Comments {
		match := strykerComment.FindStringSubmatch(source[span[0]:span[1]])
		if match == nil {
			continue
		}
		d := directive{
			from: span[1], to: len(source), disables: match[1] == "disable",
			names:  strings.Fields(strings.ToLower(strings.ReplaceAll(match[3], ",", " "))),
			reason: strings.TrimSuffix("Stryker disable: "+match[4], ": "),
		}
		if match[2] != "" {
			// The next line is that of the next code, whatever comments come between.
			code := span[1]
			for _, later := range file.Comments[i+1:] {
				if strings.TrimSpace(source[code:later[0]]) != "" {
					break
				}
				code = later[1]
			}
			rest := strings.TrimLeft(source[code:], " \t\r\n}")
			line, _, _ := strings.Cut(rest, "\n")
			d.to = len(source) - len(rest) + len(line)
		}
		directives = append(directives, d)
	}
	return directives
}
