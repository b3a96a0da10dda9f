package prove

import (
	"regexp"
	"slices"

	"github.com/cupel/cupel/plugins/internal/project/paths"
	"github.com/cupel/cupel/schema"
)

// Documents, pictures and the repository's housekeeping, by their usual names.
var (
	notCode = regexp.MustCompile(`(?i)\.(md|markdown|mdx|rst|adoc|png|jpe?g|gif|webp|ico|svg|pdf)$` +
		`|(^|/)(readme|changelog|changes|history|news|license|licence|copying|notice|authors|contributors|codeowners)(\.txt)?$` +
		`|(^|/)\.(gitignore|gitattributes|editorconfig|mailmap|gitlab-ci\.yml|pre-commit-config\.yaml)$|^policy\.hcl$`)
	notCodeFolder = regexp.MustCompile(`(^|/)(\.github|\.gitlab|\.circleci|\.vscode|\.idea|\.changeset|changelog\.d|newsfragments)/|^docs?/`)
)

func isDocument(file string) bool {
	return notCode.MatchString(file) || notCodeFolder.MatchString(file)
}

// isCode is false only for what a test is unlikely to depend on. It never bears on a verdict.
func (c *change) isCode(file string) bool {
	return c.plugins.LanguageOf(file) != nil || paths.MatchAny(c.rules.ProductSide, file) || !isDocument(file)
}

// whyNotAFix says what sort of change this is, if there is nothing in it to prove and no test is in trouble.
func (p *proof) whyNotAFix() string {
	found := map[finding]bool{}
	for _, test := range p.tests {
		found[p.find(test)] = true
	}
	isNew, passed := found[onlyMissing], found[passesBefore]
	for _, harmless := range []finding{irrelevant, passesBefore, onlyMissing} {
		delete(found, harmless)
	}
	switch {
	case len(found) > 0 || p.sideDecides || p.result.Verdict == schema.Proven:
		return ""
	case !slices.ContainsFunc(p.fix, p.change.isCode) && len(p.change.tests) > 0:
		return "the change is to the tests, not to the product's code"
	case !slices.ContainsFunc(p.fix, p.change.isCode):
		return "the change touches no code of the product"
	case isNew:
		return "its tests are of new code, which the base does not have"
	case !passed:
		return "the change adds or edits no test"
	}
	return ""
}
