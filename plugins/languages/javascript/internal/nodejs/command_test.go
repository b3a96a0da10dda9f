package nodejs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/cases"
)

func TestAnyTestScriptBecomesACommand(t *testing.T) {
	t.Parallel()
	const npm = "npm|test|--no-update-notifier|--logs-max=0"
	for script, want := range map[string]string{
		`xo && c8 --100 ava --watch && tsd`:         "../node_modules/.bin/ava",
		`nyc --reporter text tape`:                  "tape",
		`TZ=UTC jasmine 'a b.js'`:                   "env|TZ=UTC|jasmine|a b.js",
		`tap --100 test`:                            "node_modules/.bin/tap|--no-check-coverage|--no-coverage|test",
		`react-scripts test`:                        "env|CI=true|react-scripts|test",
		`tsc && node 'test/run all.js'`:             "sh|-c|tsc && node 'test/run all.js'",
		`for f in test/*.js; do node $f; done`:      npm,
		`ava $FLAGS`:                                npm,
		`echo "Error: no test specified" && exit 1`: "",
		`pnpm -r test`:                              "",
		`standard`:                                  "",
	} {
		project := cases.Project(t, map[string]string{
			"web/package.json":          fmt.Sprintf(`{"scripts": {"test": %q}}`, script),
			"node_modules/.bin/ava":     "",
			"web/node_modules/.bin/tap": "", "web/node_modules/tap/package.json": `{"version": "16.3.0"}`,
		})
		if got := strings.Join(TestCommand(project, "web"), "|"); got != want {
			t.Errorf("%s gives %q, want %q", script, got, want)
		}
	}
}

func TestPackagesBelowComeBeforeAScriptThatMayOnlyStartThem(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ script, below, want string }{
		{"playwright test", "web", ""},
		{"./all.sh", "packages/a", ""},
		{"./all.sh", "docs", "./all.sh"},
		{"ava", "web", "ava"},
	} {
		project := cases.Project(t, map[string]string{"package.json": fmt.Sprintf(`{"scripts": {"test": %q}}`, c.script), c.below + "/package.json": "{}"})
		if got := strings.Join(TestCommand(project, "."), "|"); got != c.want {
			t.Errorf("%s above %s gives %q, want %q", c.script, c.below, got, c.want)
		}
	}
}
