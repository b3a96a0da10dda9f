package rust

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
)

var (
	testSide = regexp.MustCompile(`(^|/)(tests|benches)(/.*)?\.rs$|(^|/)proptest-regressions/|(^|/)snapshots/[^/]+\.snap$`)
	// aside matches the packages that only show or serve the others.
	aside = regexp.MustCompile(`(^|/)(examples?|benches|fuzz|xtask)(/|$)`)

	// testDeclaration matches a test without a condition of its own, and passes over comments.
	testDeclaration = regexp.MustCompile(`(?m)^[ \t]*/\*(?s:.*?)\*/|^[ \t]*#\[(?:\w+::)*test\b.*\]\s*(?:#\[.*\]\s*)*(?:pub )?(?:async )?fn (\w+)`)
)

func isTestSide(file string) bool { return testSide.MatchString(file) }

func sources(project afero.Fs, test engine.Test, ownSettings bool) (func(string) bool, error) {
	members, err := cargo.Members(project, test.Dir)
	if err != nil {
		return nil, err
	}
	var settings cargo.Settings
	files := afero.Afero{Fs: project}
	if ownSettings {
		if settings, err = cargo.ReadSettings(files.ReadFile, test.Dir); err != nil {
			return nil, err
		}
	}
	exists := func(file string) bool { found, _ := files.Exists(file); return found }
	return func(file string) bool {
		home, inSuite := cargo.Home(exists, file), strings.TrimPrefix(file, test.Dir+"/")
		manifest, isMember := members[home]
		return isMember && manifest.IsProduct(strings.TrimPrefix(file, home+"/")) && !aside.MatchString(strings.TrimPrefix(home, test.Dir)) &&
			!matchesGlob(settings.ExcludeGlobs, inSuite) && (settings.ExamineGlobs == nil || matchesGlob(settings.ExamineGlobs, inSuite))
	}, nil
}

// matchesGlob reads globs as cargo-mutants does: one without a slash is for a name in any folder, and a folder stands for its files.
func matchesGlob(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(path.Join(glob, "**"), file)
	})
}
