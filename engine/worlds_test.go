package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/world"
)

func (r *rig) open(session *Session, address string) (*world.Workspace, error) {
	r.Helper()
	from, err := session.World(r.Context(), address)
	r.must(err)
	workspace, err := session.Open(r.Context(), from)
	if err == nil {
		r.Cleanup(func() { r.must(workspace.Close()) })
	}
	return workspace, err
}

func TestSetupRunsInTheCopyWithoutTheReportsTokensOrTheHooksRepository(t *testing.T) {
	t.Setenv("POST_TOKEN", "secret")
	t.Setenv("GIT_DIR", "users")
	r := newRig(t, `
		world "built" { setup = [["sh", "-c", "echo made $POST_TOKEN $GIT_DIR > made"], ["sh", "-c", "echo patched > red_deps/lib"]] }
		report "file" "log" {}
		report "post" "chat" {}`)
	project := map[string]string{"lock": "", "red_deps/lib": "sound"}
	r.write(project)
	session := r.session(Options{})
	plain, err := r.open(session, "")
	r.must(err)
	built, err := r.open(session, "world.built")
	r.must(err)
	_, err = built.Reset()
	r.must(err)
	r.equal(map[string]string{"lock": "", "made": "made\n", "red_deps/lib": "patched\n"}, r.contents(built.Dir))
	r.equal(project, r.contents(plain.Dir))
	r.equal(project, r.contents(r.root))
}

func TestASetupThatFailsIsQuoted(t *testing.T) {
	r := newRig(t, `world "w" { setup = [["sh", "-c", "echo no network; exit 4"]] }`)
	_, err := r.open(r.session(Options{}), "world.w")
	r.refuses(err, "the world's setup failed: sh -c echo no network; exit 4 exited 4: no network")
}

func TestEachSourceGivesItsStateWithTodaysDependencies(t *testing.T) {
	r := newRig(t, `
		world "bare" {
			reuse_installed = false
			exclude         = ["data"]
		}
		world "armed" { source = "armed" }
		world "head" {
			source = "git"
			ref    = "HEAD"
		}`)
	r.write(map[string]string{"lock": "", "a": "committed", "blue_deps/lib": "committed"})
	_, err := process.Output(t.Context(), process.Spec{Dir: r.root, Args: []string{"sh", "-c",
		"git init -q && git add -A && git -c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm t"}})
	r.must(err)
	r.write(map[string]string{"a": "armed", "data": ""})
	arming := r.session(Options{})
	armed, err := arming.World(t.Context(), "")
	r.must(err)
	r.must(arming.Store.Save(world.Armed, armed.Snapshot))
	r.write(map[string]string{"a": "today", "blue_deps/lib": "today", "blue_deps/added": "", "red_deps/lib": "today"})

	session := r.session(Options{})
	for address, want := range map[string]map[string]string{
		"world.bare":  {"lock": "", "a": "today"},
		"world.armed": {"lock": "", "a": "armed", "data": "", "blue_deps/lib": "committed"},
		"world.head":  {"lock": "", "a": "committed", "blue_deps/lib": "committed", "red_deps/lib": "today"},
	} {
		workspace, err := r.open(session, address)
		r.must(err)
		r.equal(want, lo.OmitBy(r.contents(workspace.Dir), func(name, _ string) bool { return strings.HasPrefix(name, ".git/") }))
	}

	// All steps see the project as it was at one moment.
	r.must(os.Remove(filepath.Join(r.root, "a")))
	workspace, err := r.open(session, "")
	r.must(err)
	r.equal("today", r.contents(workspace.Dir)["a"])
}

func TestAWorldThatContradictsItselfIsRefused(t *testing.T) {
	for fields, want := range map[string]string{`source = "git"`: "Invalid source", `ref = "main"`: "Invalid ref", `setup = [["make"], []]`: "Invalid setup"} {
		r := newRig(t, `world "w" { `+fields+" }")
		r.equal([]string{want}, r.faults())
	}
}
