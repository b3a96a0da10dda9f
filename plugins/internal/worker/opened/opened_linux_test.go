package opened

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestEachOpenInAWatchedFolderCounts(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	testcheck.Must(t, os.CopyFS(root, fstest.MapFS{"top": {}, "src/a": {}, "src/unread": {}, "src/inner/b": {}}))
	stop := Watch(root, []string{"top", "src/a", "gone/c"})
	reader := exec.Command("cat", "src/a", "src/a", "top", "src/inner/b")
	reader.Dir = root
	testcheck.Must(t, reader.Run())
	_, err := os.ReadDir(filepath.Join(root, "src"))
	testcheck.Must(t, err)
	testcheck.Equal(t, stop(), map[string]int{"src/a": 2, "top": 1})
}

func TestAnOpenCountsAfterMoreThanTheQueueHolds(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	testcheck.Must(t, os.CopyFS(root, fstest.MapFS{"busy": {}, "last": {}}))
	stop := Watch(root, []string{"last"})
	for _, name := range append(slices.Repeat([]string{"busy"}, 10_000), "last") {
		_, err := os.ReadFile(filepath.Join(root, name))
		testcheck.Must(t, err)
	}
	testcheck.Equal(t, stop()["last"] > 0, true)
}
