package python

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/schema"
)

// regionPragma matches mutmut's comments that spare more than their own line.
var regionPragma = regexp.MustCompile(`pragma:.*no mutate[: ]+(block|start|end)\b`)

// A region is a range of bytes in which mutants are spared, and why.
type region struct {
	start, end int
	reason     string
}

// spare marks the mutants that mutmut's comments and do_not_mutate_patterns leave out.
func spare(found *syntax.Found, linePatterns []string) error {
	regions := map[string][]region{}
	for _, file := range found.Files {
		matching, err := matchingLines(file, linePatterns)
		if err != nil {
			return err
		}
		regions[file.Path] = append(commentedRegions(file), matching...)
	}
	for i := range found.Mutants {
		mutant := &found.Mutants[i]
		for _, spared := range regions[mutant.File] {
			if spared.start <= mutant.Start && mutant.Start < spared.end {
				mutant.Status, mutant.Reason = schema.Ignored, spared.reason
			}
		}
	}
	return nil
}

func commentedRegions(file *syntax.File) []region {
	var regions []region
	source := file.Root.Text
	for _, comment := range file.Comments {
		match := regionPragma.FindStringSubmatch(source[comment[0]:comment[1]])
		switch {
		case match == nil:
		case match[1] == "start":
			regions = append(regions, region{comment[0], len(source), "pragma: no mutate start"})
		case match[1] == "block":
			start := strings.LastIndexByte(source[:comment[0]], '\n') + 1
			regions = append(regions, region{start, endOfBlock(file.Root, comment[1]), "pragma: no mutate block"})
		default:
			for i := range regions {
				if regions[i].reason == "pragma: no mutate start" {
					regions[i].end = min(regions[i].end, comment[0])
				}
			}
		}
	}
	return regions
}

// endOfBlock returns the end of the block that holds the first statement after an offset.
func endOfBlock(root *pattern.Node, offset int) int {
	for n := range root.All() {
		if n.Start >= offset && isStatement(n) {
			return n.Parent.End
		}
	}
	return offset
}

// matchingLines spares each line that matches, and the rest of any expression that starts on it.
func matchingLines(file *syntax.File, patterns []string) ([]region, error) {
	var regions []region
	for _, source := range patterns {
		expression, err := regexp2.Compile(strings.ReplaceAll(source, "(?P<", "(?<"), regexp2.None)
		if err != nil {
			return nil, fmt.Errorf("do_not_mutate_patterns in the project's mutmut settings: %w", err)
		}
		expression.MatchTimeout = time.Minute
		start := 0
		for line := range strings.Lines(file.Root.Text) {
			if matches, _ := expression.MatchString(strings.TrimRight(line, "\r\n")); matches {
				regions = append(regions, region{start, endOfExpressions(file.Root, start, start+len(line)), "do_not_mutate_patterns: " + source})
			}
			start += len(line)
		}
	}
	return regions, nil
}

func endOfExpressions(root *pattern.Node, lineStart, lineEnd int) int {
	end := lineEnd
	root.Walk(func(n *pattern.Node) bool {
		if n.Start >= lineStart && n.Start < lineEnd && isExpression(n) {
			end = max(end, n.End)
		}
		return n.Start < lineEnd && n.End > lineStart
	})
	return end
}
