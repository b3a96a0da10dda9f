package rust

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/rust/internal/weave"
	"github.com/cupel/cupel/schema"
)

func search(t *testing.T, files map[string]string, mutators string) *engine.Findings {
	t.Helper()
	names := slices.Sorted(maps.Keys(files))
	asked := engine.Search{Mutators: cases.Choose(catalogue, mutators), OwnSettings: true, LoggingCalls: loggingCalls}
	asked.Suite.Dir, asked.Files = ".", lo.Filter(names, func(name string, _ int) bool { return name[:4] == "src/" })
	found, err := findIn(t.Context(), asked, names, afero.Afero{Fs: cases.Project(t, files)}.ReadFile)
	testcheck.Must(t, err)
	return found
}

func TestMutants(t *testing.T) {
	t.Parallel()
	for _, row := range [][]string{
		{"arithmetic", "fn f() { a * 1 }", "* ~> +"},
		{"comparison", "fn f() { a as u8 >= b }", "fn f() { (a as u8) < b }"},
		{"number", "fn f(a: [u8; 4]) { (0x1fu8, a.0, 0) }", "0x1fu8 ~> 0x20u8", "0x1fu8 ~> 0x1eu8", ", 0) ~> , 1)"},
		{"number", "fn f() { match a { 1 => Vec::with_capacity(8) } }"},
		{"string", `fn f() { println!("{a}"); g("b", b"c"); env!("D") }`, `"{a}" ~> "XX{a}"`, `"b" ~> ""`},
		{"boundary", "fn f() { vec![a < b; n] }", "a < b ~> a <= b"},
		{"condition", "fn f() { if let A = a {} matches!(a, B if c) }", "if c ~> if true", "if c ~> if false"},
		{"return_value", "fn f() -> Option<bool> { a }", "{ a } ~> { None }", "{ a } ~> { Some(true) }", "{ a } ~> { Some(false) }"},
		{"return_value", "impl Default for A { fn default() -> A { b } }"},
		{"remove_statement", "fn f() { g(); #[cfg(a)] h(); match a { B => 1, _ => 2 } }", "g(); ~> ", "B => 1, ~> "},
		{"error_check", "fn f() { g()?; let a = h()?; }", "g()?; ~> let _ = g();"},
		{"drop_argument", "fn f() { A { b: 1, ..c } }", "b: 1, . ~> ."},
		{"null_argument", "fn f() { g(Some(a)); Ok(Some(b)) }", "Some(a) ~> None"},
		{"$A.div_ceil($B) -> $A / $B", "fn f() { a.div_ceil(b + c) }", "fn f() { a / (b + c) }"},
		{"all", "#[cfg(all(unix, test))] fn f() { g(1); } #[tokio::test] async fn h() { g(2); }"},
		{"boolean", "#[cfg(any(unix, test))] fn f() { true } #[cfg(not(test))] fn g() { false }", "true ~> false", "false ~> true"},
	} {
		cases.CheckRow(t, row, "", search(t, map[string]string{"src/lib.rs": row[1]}, row[0]))
	}
}

func TestWhatIsSparedOrClassedApart(t *testing.T) {
	t.Parallel()
	found := search(t, map[string]string{
		"Cargo.toml": "[package]", ".cargo/mutants.toml": "skip_calls = ['sleep']\nexclude_re = ['in A::b$']",
		"src/lib.rs": `#[cfg(test)] mod kit; #[mutants::skip] mod old;
			fn f() { sleep(true); info!("{}", true); g(true); } impl A { fn b() { true } }`,
		"src/kit.rs": "mod deep; fn f() { true }", "src/kit/deep.rs": "fn f() { true }", "src/old.rs": "fn f() { true }",
	}, "boolean")
	fixture.Expect(t, lo.Map(found.Mutants, func(m schema.Mutant, _ int) string { return m.File + " " + string(m.Class) + " " + m.Reason }),
		"src/lib.rs logic skip_calls in .cargo/mutants.toml", "src/lib.rs logging ", "src/lib.rs logic ",
		"src/lib.rs logic exclude_re in .cargo/mutants.toml", "src/old.rs logic #[mutants::skip]")
}

func TestSources(t *testing.T) {
	t.Parallel()
	wanted := map[string]bool{
		"crates/a/src/lib.rs": true, "crates/a/build.rs": false, "crates/a/examples/x.rs": false, "crates/a/src/made.rs": false,
		"b/b.rs": true, "fuzz/src/lib.rs": false, "stranger/src/lib.rs": false,
	}
	isSource, err := sources(cases.Project(t, map[string]string{
		"Cargo.toml": "workspace.members = ['crates/*', 'fuzz']", ".cargo/mutants.toml": "exclude_globs = ['made.rs']",
		"crates/a/Cargo.toml": "[package]\n[dependencies]\nb.path = '../../b'", "b/Cargo.toml": "[package]\n[lib]\npath = 'b.rs'",
		"fuzz/Cargo.toml": "[package]", "stranger/Cargo.toml": "[package]",
	}), engine.Test{Dir: "."}, true)
	testcheck.Must(t, err)
	testcheck.Equal(t, lo.MapValues(wanted, func(_ bool, file string) bool { return isSource(file) }), wanted)
}

func TestASwitchKeepsLinesAndTemporaries(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"fn f() { g(a && b, c); }":               "g((match at(1) { 0 => (a && b), _ => (a || b) }), c);",
		"fn f() { g(m.lock().a == b && c, d); }": "match at(1) { 0 => { g(m.lock().a == b && c, d); }, _ => { g(m.lock().a == b || c, d); } };",
		"fn f() { h(a // b\n && r\"\n\"); }":     "h((match at(1) { 0 => (a // b\n && r\"\n\"), _ => (a  || \"\\n\") }));",
	} {
		found := search(t, map[string]string{"src/lib.rs": source}, "logical")
		weaving, err := found.Weave(t.Context(), cases.Numbers(found))
		testcheck.Must(t, err)
		woven := string(weaving.Plan.(*weave.Program).Render()["src/lib.rs"])
		testcheck.Equal(t, watches.ReplaceAllString(strings.ReplaceAll(woven, weave.RuntimeName+"::", ""), "$1"), "fn f() {  enter(4);"+want+" }")
	}
}

var watches = regexp.MustCompile(`\{ if tracing\(\) \{.*? \} (at\(1\)) \}`)
