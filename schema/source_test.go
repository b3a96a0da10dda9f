package schema_test

import (
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/schema"
)

func TestAGitSourceIsReadAsItIsWritten(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]schema.GitSource{
		"git::https://me@example.com/p.git//a/b.hcl?ref=v1+build-": {Repository: "https://me@example.com/p.git", Path: "a/b.hcl", Ref: "v1+build-"},
		"git::r//b.hcl?ref=main":                                   {Repository: "r", Path: "b.hcl", Ref: "main"},
	} {
		if got, isGit, err := schema.ParseGitSource(text); got != want || !isGit || err != nil || got.String() != text {
			t.Errorf("%s: %+v %v", text, got, err)
		}
	}
}

func TestAGitSourceThatGitCouldMisreadIsRefused(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"r//p?ref=a&depth=1": "only ref=REF", "r//p?ref=%zz": "only ref=REF",
		"r/p?ref=a": "two slashes", "//p?ref=a": "two slashes",
		"r//../p?ref=a": "inside the repository", "r//.?ref=a": "inside the repository",
		"-r//p?ref=a": "would not take", "r//p?ref=-a": "would not take", "r//p?ref=a:b": "would not take",
		"https://me:secret@example.com/r//p?ref=a": "password",
	} {
		if _, isGit, err := schema.ParseGitSource("git::" + text); !isGit || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestOnlyAFullCommitIDIsPinned(t *testing.T) {
	t.Parallel()
	for ref, want := range map[string]bool{strings.Repeat("a", 40): true, strings.Repeat("a", 64): true, strings.Repeat("a", 38): false, strings.Repeat("z", 40): false} {
		if got := (schema.GitSource{Ref: ref}).IsCommit(); got != want {
			t.Errorf("%s: %v", ref, got)
		}
	}
}

func TestAnImportIsFetchedWithItsPin(t *testing.T) {
	t.Parallel()
	policy := "import \"a\" {\n source = \"git::r//p?ref=v1\"\n sha256 = \"" + strings.ToUpper(schema.Checksum(nil)) + "\"\n}\n"
	expectFault(t, "imports only from paths", policy, func(options *schema.Options) { options.Fetch = nil })
	var asked schema.GitSource
	expectFault(t, "", policy, func(options *schema.Options) {
		options.Fetch = func(source schema.GitSource) ([]byte, error) { asked = source; return nil, nil }
	})
	if asked.SHA256 != schema.Checksum(nil) {
		t.Errorf("%+v", asked)
	}
}

// Parts of one run may have the project at different paths.
func TestImportsAreRecordedAsSeenFromThePolicy(t *testing.T) {
	t.Parallel()
	fsys := afero.NewMemMapFs()
	for name, text := range map[string]string{
		"/repo/policy.hcl": "import \"a\" { source = \"../shared/a.hcl\" }\nimport \"c\" { source = \"/etc/c.hcl\" }\n" + local(`env("HOME")`),
		"/shared/a.hcl":    `import "b" { source = "b.hcl" }`, "/shared/b.hcl": "", "/etc/c.hcl": "",
	} {
		if err := afero.WriteFile(fsys, name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	policy, diagnostics := schema.Load(fsys, "/repo/policy.hcl", schema.Options{})
	var sources []string
	for _, imported := range policy.Imports {
		sources = append(sources, imported.Source)
	}
	if got := strings.Join(sources, " "); got != "../shared/a.hcl ../shared/b.hcl /etc/c.hcl" || diagnostics.HasErrors() {
		t.Error(got, diagnostics)
	}
	if _, diagnostics := schema.Load(fsys, "/none.hcl", schema.Options{}); !strings.Contains(describeFaults(diagnostics), "`cupel init` writes a first one") {
		t.Error(diagnostics)
	}
}

func TestRequiredVersion(t *testing.T) {
	t.Parallel()
	for constraint, want := range map[string]string{`">= 1.2"`: "", `"> 1.2"`: "This is cupel 1.2.0-rc1", `"new"`: "Write a constraint", `1`: "plain text", `""`: "plain text"} {
		expectFault(t, want, "required_version = "+constraint)
	}
	expectFault(t, "", `required_version = "> 9"`, func(options *schema.Options) { options.Version = "devel" })
}
