// Package browser tests pages in a real browser.
package browser

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

//go:embed driver.cjs
var driver string

// Run writes some pages to a folder, and runs the checks of a script on them in Chromium. driver.cjs says
// what the script exports. CUPEL_TEST_SCREENSHOTS names a folder for a picture of each page that it opens.
func Run(t *testing.T, pages map[string][]byte, script string) {
	t.Helper()
	testcheck.Slow(t)
	site := t.TempDir()
	for name, content := range pages {
		testcheck.Must(t, os.WriteFile(filepath.Join(site, name), content, 0o644))
	}
	script, err := filepath.Abs(script)
	testcheck.Must(t, err)
	playwright := reporttest.Tool(t, "../browser/node_modules/playwright-core")
	reporttest.Contains(t, reporttest.Pipe(t, driver, "node", "-", playwright, find(t), site, script), "all checked")
}

func find(t *testing.T) string {
	t.Helper()
	for _, name := range []string{os.Getenv("CUPEL_TEST_BROWSER"), "chromium", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("there is no chromium: run .ci/install shared, or set CUPEL_TEST_BROWSER")
	return ""
}
