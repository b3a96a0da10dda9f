package world

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
)

func TestOldLFSContentIsDownloadedOnceAndNotIntoTheRepository(t *testing.T) {
	const old = "the old picture"
	oid := fmt.Sprintf("%x", sha256.Sum256([]byte(old)))
	var downloads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			downloads.Add(1)
			fmt.Fprint(w, old)
			return
		}
		w.Header().Set("Content-Type", "application/vnd.git-lfs+json")
		fmt.Fprintf(w, `{"objects": [{"oid": %q, "size": %d, "actions": {"download": {"href": "http://%s/object"}}}]}`, oid, len(old), r.Host)
	}))
	defer server.Close()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	root, store := project(t, map[string]string{"a.png": old, ".gitattributes": "*.png filter=lfs"})
	shell(t, root, "git init -q && git lfs install --local --skip-repo && git config lfs.url "+server.URL+" && "+gitCommit+" && rm -r .git/lfs")
	write(t, root, map[string]string{"a.png": "the new picture"})
	repository := read(t, filepath.Join(root, ".git"))

	for range 2 {
		snapshot, err := store.CaptureRef(t.Context(), "HEAD")
		must(t, err)
		equal(t, old, read(t, checkout(t, store, snapshot).Dir)["a.png"])
	}
	equal(t, 1, downloads.Load())
	equal(t, repository, read(t, filepath.Join(root, ".git")))
}
