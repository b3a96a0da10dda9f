package ci

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAProjectHasItsFolderAndTheTeamsThatOwnIt(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	shell(t, root, `git init && commit && mkdir -p .github api 'my web' tools/deep nobody && cat >.github/CODEOWNERS <<'END'
# Everyone.
*            @acme/core
policy.hcl   @acme/platform
*.md         @acme/writers
/api/        @acme/api @ada # and Ada
/my\ web     @acme/web
/tools/*     @acme/tools
/nobody/
[Security][2] @acme/security
api/
END`)
	for folder, want := range map[string]string{
		"": "@acme/core", "api": "@acme/api @ada @acme/security", "my web": "@acme/web", "tools": "@acme/tools", "tools/deep": "@acme/core", "nobody": "",
	} {
		got, err := Detect(t.Context(), filepath.Join(root, folder), environment(""))
		if err != nil || strings.Join(got.Run.Teams, " ") != want || got.Run.Project != folder || got.Run.Repository != filepath.Base(root) {
			t.Errorf("%q: got %+v, %v", folder, got.Run, err)
		}
	}
}
