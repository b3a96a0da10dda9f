package cases

import (
	"cmp"
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// corpus lists the distinct source files in the folders of CUPEL_TEST_CORPUS, or else those of our own archive.
func corpus(t *testing.T, archive string, extensions []string) (paths []string, own bool) {
	t.Helper()
	folders := filepath.SplitList(os.Getenv("CUPEL_TEST_CORPUS"))
	if own = len(folders) == 0; own {
		parsed, err := txtar.ParseFile(archive)
		testcheck.Must(t, err)
		files, err := txtar.FS(parsed)
		testcheck.Must(t, err)
		folders = []string{t.TempDir()}
		testcheck.Must(t, os.CopyFS(folders[0], files))
	}
	seen := map[[sha256.Size]byte]bool{}
	for _, folder := range folders {
		testcheck.Must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || !slices.Contains(extensions, filepath.Ext(path)) {
				return err
			}
			text, err := os.ReadFile(path)
			if sum := sha256.Sum256(text); !seen[sum] {
				seen[sum], paths = true, append(paths, path)
			}
			return err
		}))
	}
	if len(paths) == 0 {
		t.Skipf("%q have no file of this language", folders)
	}
	return paths, own
}

// Tool returns a path below the folder that .ci/tools installs into.
func Tool(path string) string {
	home, _ := os.UserHomeDir()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	return filepath.Join(cmp.Or(os.Getenv("CUPEL_TEST_TOOLS"), filepath.Join(cache, "cupel-test-tools")), path)
}
