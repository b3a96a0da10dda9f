package php

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dlclark/regexp2"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
	"github.com/cupel/cupel/schema"
)

const ignoreAll = "@infection-ignore-all"

// ignoreByComment spares the class, method or statement that follows the comment.
func ignoreByComment(found *syntax.Found) {
	spared := map[*pattern.Node]bool{}
	for _, file := range found.Files {
		for _, comment := range file.Comments {
			if strings.Contains(file.Root.Slice(comment[0], comment[1]), ignoreAll) {
				spared[following(file.Root, comment[1])] = true
			}
		}
	}
	for i, site := range found.Sites {
		for n := site.Node; n != nil; n = n.Parent {
			if spared[n] {
				found.Mutants[i].Status, found.Mutants[i].Reason = schema.Ignored, ignoreAll
			}
		}
	}
}

// following returns the largest node that starts first after an offset. After a
// declaration's attributes, that is the declaration.
func following(root *pattern.Node, offset int) *pattern.Node {
	for n := range root.All() {
		if n.Start < offset {
			continue
		}
		if siblings := n.Parent.Children; len(siblings) > 1 && siblings[0].Is("attribute_list") && siblings[1] == n {
			return n.Parent
		}
		return n
	}
	return nil
}

// ignoreBySettings applies global-ignore and global-ignoreSourceCodeByRegex.
func ignoreBySettings(found *syntax.Found, settings phpproject.Settings) error {
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	for _, ignored := range settings.Mutators.Ignore {
		matcher := regexp.MustCompile("^" + wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(ignored, ""))) + "$")
		for i, site := range found.Sites {
			if slices.ContainsFunc(infectionNames(site), matcher.MatchString) {
				found.Mutants[i].Status, found.Mutants[i].Reason = schema.Ignored, "global-ignore in "+settings.File
			}
		}
	}
	for _, ignored := range settings.Mutators.IgnoreByRegex {
		matcher, err := regexp2.Compile(`^\s*(?:`+ignored+`)\r?$`, regexp2.Multiline)
		if err != nil {
			return fmt.Errorf("%s: global-ignoreSourceCodeByRegex: %w", settings.File, err)
		}
		for i, site := range found.Sites {
			mutant, source := &found.Mutants[i], site.File.Root.Text
			rest, _, _ := strings.Cut(source[mutant.End:], "\n")
			lines := source[strings.LastIndexByte(source[:mutant.Start], '\n')+1 : mutant.End+len(rest)]
			if matched, _ := matcher.MatchString(lines); matched {
				mutant.Status, mutant.Reason = schema.Ignored, "global-ignoreSourceCodeByRegex in "+settings.File
			}
		}
	}
	return nil
}

// infectionNames are the names for a mutant's place: its class, method and line.
func infectionNames(site syntax.Site) []string {
	owner := site.Node.Inside(phpproject.Types...)
	if owner == nil {
		return nil
	}
	class, _ := phpproject.Declares(owner)
	prefix := ""
	for _, n := range site.File.Root.Children {
		if namespace := n.Child("name"); n.Is("namespace_definition") && n.Start < owner.Start && namespace != nil {
			prefix = namespace.Text + `\`
		}
	}
	class = prefix + class
	method := site.Node.Inside("method_declaration").Child("name")
	if method == nil {
		return []string{class}
	}
	return []string{class, class + "::" + method.Text, fmt.Sprintf("%s::%s::%d", class, method.Text, site.File.Line(site.Node.Start))}
}
