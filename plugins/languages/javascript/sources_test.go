package javascript

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestSources(t *testing.T) {
	t.Parallel()
	files := strings.Fields(`web/index.js web/src/a.ts web/src/build/b.tsx web/src/a.test.ts web/src/a.d.ts web/test/c.js web/dist/a.js
		web/compiled/a.js web/vite.config.ts web/.eslintrc.js web/public/mockServiceWorker.js web/examples/x/src/d.js other/e.js`)
	project := afero.NewMemMapFs()
	_ = afero.WriteFile(project, "web/tsconfig.json", []byte("{ // built\n\"compilerOptions\": {\"outDir\": \"./compiled\",},}"), 0o644)
	_ = afero.WriteFile(project, "web/stryker.conf.json", []byte("\ufeff"+`{"mutate": ["src/**/*.@(ts|tsx)", "!src/build/**", "!**/*.d.ts"]}`), 0o644)
	for own, want := range map[bool][]string{false: files[:3], true: files[1:2]} {
		chosen, err := sources(project, engine.Test{Dir: "web"}, own)
		if err != nil {
			t.Fatal(err)
		}
		got := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !chosen(file) })
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with its own settings %v:\n%s", own, diff)
		}
	}
}

func TestStrykersPatternsChooseSourcesWhereTheyCanBeRead(t *testing.T) {
	t.Parallel()
	files := strings.Fields("a.js lib/b.js lib/c.ts lib/b.test.js scripts/d.js")
	for want, settings := range map[string]map[string]string{
		"scripts/d.js":           {"stryker.conf.json": `{"mutate": ["./scripts/d.js:1:2-3:4"]}`, "stryker.config.json": `{"mutate": ["a.js"]}`},
		"lib/b.js lib/c.ts":      {".stryker.config.json": `{"mutate": ["!lib/*", "lib/*.+(js|ts)"]}`},
		"a.js lib/b.js lib/c.ts": {"stryker.conf.json": `{"mutate": ["scripts/*", "!(a).js"]}`, "tsconfig.json": "{"},
	} {
		chosen, err := sources(cases.Project(t, settings), engine.Test{Dir: "."}, true)
		testcheck.Must(t, err)
		fixture.Equal(t, slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !chosen(file) }), strings.Fields(want))
	}
	_, err := sources(cases.Project(t, map[string]string{"stryker.config.json": "{"}), engine.Test{Dir: "."}, true)
	fixture.Refused(t, err, "stryker.config.json")
}

func TestWhatAPackageShipsIsItsProduct(t *testing.T) {
	t.Parallel()
	files := strings.Fields("index.js release.js src/a.js src/ab-test/b.vue bin/cli.js tools/c.js samples/d.js system-test/e.js")
	for manifest, want := range map[string]string{
		`{}`: "index.js release.js src/a.js src/ab-test/b.vue bin/cli.js tools/c.js",
		`{"files": ["src/"], "bin": {"x": "./bin/cli.js"}}`:  "index.js src/a.js src/ab-test/b.vue bin/cli.js",
		`{"files": ["dist"], "scripts": {"build": "tsc"}}`:   "index.js release.js src/a.js src/ab-test/b.vue",
		`{"files": ["/tools"], "exports": ["./release.js"]}`: "index.js release.js src/a.js src/ab-test/b.vue tools/c.js",
	} {
		chosen, err := sources(cases.Project(t, map[string]string{"package.json": manifest, "src/a.js": ""}), engine.Test{Dir: "."}, true)
		testcheck.Must(t, err)
		fixture.Equal(t, slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !chosen(file) }), strings.Fields(want))
	}
}
