package cmdline_test

import (
	"path/filepath"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/cmdline"
	"github.com/cupel/cupel/schema"
)

func TestACommandRepeatsWhatChoseThePolicysValues(t *testing.T) {
	t.Parallel()
	for trigger, want := range map[string]string{
		"":            `cupel run -C 'my shop' fuzz.a\[\"b\"]`,
		schema.Manual: `cupel run -C 'my shop' fuzz.a\[\"b\"]`,
		"weekly":      `cupel run -C 'my shop' --trigger weekly fuzz.a\[\"b\"]`,
	} {
		session := &engine.Session{Options: engine.Options{Flags: []string{"-C", "my shop"}, Run: schema.Run{Trigger: trigger}}}
		if got := cmdline.Cupel(session, "run", `fuzz.a["b"]`); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyAPathInsideTheCurrentFolderIsShortened(t *testing.T) {
	t.Parallel()
	inside, _ := filepath.Abs("out/crash")
	outside, _ := filepath.Abs("../crash")
	for path, want := range map[string]string{inside: "out/crash", outside: filepath.ToSlash(outside)} {
		if got := cmdline.Path(path); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
