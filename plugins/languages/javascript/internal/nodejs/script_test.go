package nodejs

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// inMemory returns a project of names and contents.
func inMemory(t *testing.T, files ...string) afero.Fs {
	project := afero.NewBasePathFs(afero.NewMemMapFs(), "/")
	for file := range slices.Chunk(files, 2) {
		testcheck.Must(t, afero.WriteFile(project, file[0], []byte(file[1]), 0o644))
	}
	return project
}

func TestAScriptComesDownToItsPrograms(t *testing.T) {
	t.Parallel()
	project := inMemory(t, "web/t/a.js", "require('node:test')", "web/t/b.js", "", "web/t/.hidden.js", "", "web/node_modules/x/c.js", "")
	for script, want := range map[string]string{
		`export A=1 B=2; C=3; mocha & D=4 jest`:              "A=1|B=2|mocha && A=1|B=2|D=4|jest",
		"mocha | tap-spec\njest || exit 1; vitest":           "mocha && jest && vitest",
		`mocha $OWN ${NONE:-a} ${OWN:-b} '$OWN' \$OWN`:       "mocha|x|a|x|$OWN|$OWN",
		`mocha t/?.js none/*.js "t/*.js" t/\*.js ./t/a.js`:   "mocha|t/a.js|t/b.js|none/*.js|t/*.js|t/*.js|./t/a.js",
		`npx -y --quiet jest --ci`:                           "jest|--ci",
		`npm run -s hooked -- --ci --silent --if-present`:    "before && mocha|--ci && after",
		`npm run hooked --loglevel=warn -- -r x`:             "before && mocha|-r|x && after",
		`yarn unit -- --ci; yarn unit --ci`:                  "jest|--ci && jest|--ci",
		`npm run; yarn; npm ci; npm run absent`:              "",
		`pnpm exec vitest -r src; yarn tsc -w`:               "vitest|-r|src && tsc|-w",
		`npx -y jest@29; npx npm@">= 10" audit`:              "jest",
		`lerna bootstrap; pnpm exec ava; pnpm tsgo`:          "ava && tsgo",
		`pnpm run '/^(unit|tsx)$/'`:                          "own && jest",
		`yarn tsx; yarn other`:                               "own",
		`run-p 'u*' tsx`:                                     "jest && own",
		`node --run unit -- --ci`:                            "jest|--ci",
		`nyc --require esm mocha --require x`:                "NODE_OPTIONS=--y --require=esm|mocha|--require|x",
		`c8 jest; c8 report`:                                 "jest",
		`ts-mocha -p test.json a.ts`:                         "TS_NODE_TRANSPILE_ONLY=true|TS_NODE_PROJECT=test.json|mocha|--require=ts-node/register|a.ts",
		`glob --cmd=mocha 't/b.js' '**/?.js'`:                "mocha|t/a.js|t/b.js",
		`./node_modules/.bin/_mocha.cmd; ./tools/x.js`:       "mocha && ./tools/x.js",
		`node -r x node_modules/jest/bin/jest.js --ci`:       "-r|x|jest|--ci",
		`node tools/jest.js; node node_modules/x/c.js`:       "node|tools/jest.js && node|node_modules/x/c.js",
		`node --test t/a.js; node t/a.js more; node -r`:      "node|--test|t/a.js && node|t/a.js|more && node|-r",
		`node -- t/a.js`:                                     "node|--test|t/a.js",
		`node t/b.js`:                                        "node|t/b.js",
		`mocha "$(echo $OWN)"; npx -y; npm -s run`:           "mocha|$(echo $OWN)",
		`'bin\mocha.cmd' x`:                                  "mocha|x",
		`mocha t/*.{js,ts} t/\{a,b}.js # c`:                  "mocha|t/*.{js,ts}|t/{a,b}.js",
		`mocha $PWD/t/a.* ${PWD}x`:                           "mocha|/w/web/t/a.js|/w/webx",
		`A="$OWN y" B= C=a\ b mocha &> log`:                  "A=x y|B=|C=a b|mocha",
		`{ mocha; jest; } | tee log; for f in a; do x; done`: "mocha && jest && (shell)|for f in a; do x; done",
		`mocha "a`:                         `(shell)|mocha "a`,
		`turbo run test`:                   "delegates",
		`yarn workspaces foreach run unit`: "delegates",
	} {
		reader := &scriptReader{
			project: project, dir: "web", getenv: func(name string) string {
				return map[string]string{"OWN": "x", "PWD": "/w/web", "NODE_OPTIONS": "--y"}[name]
			},
			scripts: map[string]string{"test": script, "unit": "jest", "tsx": "own", "prehooked": "before", "hooked": "mocha", "posthooked": "after"},
		}
		reader.run("test", nil, nil)
		got := spell(reader.steps)
		if reader.delegates {
			got += "delegates"
		}
		if got != want {
			t.Errorf("%s\ngives %s\nand not %s", script, got, want)
		}
	}
}

func spell(steps []Step) string {
	var lines []string
	for _, step := range steps {
		lines = append(lines, strings.Join(slices.Concat(step.Env, step.NodeFlags, []string{step.Program}, step.Args), "|"))
	}
	return strings.Join(lines, " && ")
}

func TestFlagsAreRemovedWithTheirValues(t *testing.T) {
	t.Parallel()
	args := strings.Fields("-w 2 a --watch=true b --workers=3 --watch c -w")
	value, _ := cutFlag(args, "-w", "--workers")
	fixture.Equal(t, value, "3")
	fixture.Expect(t, Without(args, []string{"--watch"}, []string{"-w", "--workers"}), "a", "b", "c")
}

func TestOneFrameworkIsDetected(t *testing.T) {
	t.Parallel()
	const usesNode = "import test from 'node:test'"
	for _, c := range []struct {
		want  string
		files []string
	}{
		{"", []string{"a.test.js", usesNode}},
		{"", []string{"package.json", "{}", "a.test.js", "test()"}},
		{"node", []string{"package.json", "{}", "a.test.js", usesNode}},
		{"node", []string{"package.json", "{"}},
		{"jest", []string{"package.json", `{"dependencies": {"jest": "29", "mocha": "11"}}`, "a.test.js", usesNode}},
		{"mocha", []string{"package.json", `{"scripts": {"test": "node x.js; mocha; jest"}, "dependencies": {"jest": "29"}}`}},
	} {
		project, got := inMemory(t, c.files...), ""
		for _, name := range []string{"node", "vitest", "jest", "mocha"} {
			if (&Framework{Name: name}).detect(project, ".") {
				got += name
			}
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.files, got, c.want)
		}
	}
}
