package rust

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
	"github.com/cupel/cupel/schema"
)

// ignore spares what cargo-mutants' attribute and settings do.
func ignore(found *syntax.Found, modules *modules, settings cargo.Settings, dir string) error {
	file := path.Join(dir, cargo.SettingsFile)
	excluded, err := anyOf(settings.ExcludeRe)
	if err != nil {
		return fmt.Errorf("%s: exclude_re: %w", file, err)
	}
	examined, err := anyOf(settings.ExamineRe)
	if err != nil {
		return fmt.Errorf("%s: examine_re: %w", file, err)
	}
	skipped := map[*node]bool{}
	for i, site := range found.Sites {
		mutant, reason := &found.Mutants[i], ""
		if excluded != nil || examined != nil {
			if name := describe(site, mutant, dir); excluded != nil && excluded.MatchString(name) {
				reason = "exclude_re in " + file
			} else if examined != nil && !examined.MatchString(name) {
				reason = "examine_re in " + file
			}
		}
		for n := site.Node; n != nil; n = n.Parent {
			if _, known := skipped[n]; !known {
				skipped[n] = rustsyntax.IsSkipped(n) || n.Parent == nil && modules.isSkipped(mutant.File)
			}
			if skipped[n] {
				reason = "#[" + rustsyntax.SkipAttribute + "]"
			} else if n.Is("arguments") && slices.Contains(settings.SkipCalls, rustsyntax.LastName(n.Parent.Child("function"))) {
				reason = "skip_calls in " + file
			}
		}
		if reason != "" {
			mutant.Status, mutant.Reason = schema.Ignored, reason
		}
	}
	return nil
}

func anyOf(expressions []string) (*regexp.Regexp, error) {
	if len(expressions) == 0 {
		return nil, nil
	}
	return regexp.Compile("(?:" + strings.Join(expressions, ")|(?:") + ")")
}

// describe names a mutant as cargo-mutants does, since that is what its expressions are written for.
func describe(site syntax.Site, mutant *schema.Mutant, dir string) string {
	source, function := site.File.Root.Text, site.Node.Inside("function_item")
	place := fmt.Sprintf("%s:%d:%d: ", strings.TrimPrefix(mutant.File, dir+"/"), site.File.Line(mutant.Start), mutant.Start-strings.LastIndexByte(source[:mutant.Start], '\n'))
	name := rustsyntax.LastName(function.Child("name"))
	for around := function; around != nil; around = around.Parent {
		switch {
		case around.Is("impl_item") && around.Child("trait") != nil:
			name = fmt.Sprintf("<impl %s for %s>::%s", around.Child("trait").Text, around.Child("type").Text, name)
		case around.Is("impl_item"):
			name = around.Child("type").Text + "::" + name
		case around.Is("mod_item", "trait_item"):
			name = around.Child("name").Text + "::" + name
		}
	}
	old := source[mutant.Start:mutant.End]
	switch {
	case pattern.Name(mutant.Mutator) == pattern.ReturnValue && function.Child("return_type") != nil:
		return fmt.Sprintf("%sreplace %s -> %s with %s", place, name, function.Child("return_type").Text, strings.Trim(site.Text, "{ }"))
	case pattern.Name(mutant.Mutator) == pattern.ReturnValue:
		return fmt.Sprintf("%sreplace %s with ()", place, name)
	case site.Node.Is("match_arm"):
		return fmt.Sprintf("%sdelete match arm %s in %s", place, site.Node.Child("pattern").Text, name)
	case site.Node.Parent.Is("match_pattern") && pattern.Name(mutant.Mutator) == pattern.Condition:
		return fmt.Sprintf("%sreplace match guard %s with %s in %s", place, site.Node.Text, site.Text, name)
	case mutant.Replacement == "":
		return fmt.Sprintf("%sdelete %s in %s", place, old, name)
	}
	return fmt.Sprintf("%sreplace %s with %s in %s", place, old, mutant.Replacement, name)
}
