package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestTheStoreDropsWhatPullRequestsFoundAndThenTheOldest(t *testing.T) {
	t.Parallel()
	kept := &Store{Dir: filepath.Join(t.TempDir(), "checkout", "results")}
	untrusted := &Store{Dir: kept.Dir, Untrusted: true}
	name := func(i int) string { return fmt.Sprintf("%03d", i) }
	has := func(i int) bool { return untrusted.Load("kind", name(i), new(int)) }
	untrusted.Save("kind", name(0), 0)
	for i := 1; i < storeCount; i++ {
		if i < 3 {
			kept.Save("kind", name(i), i)
		} else {
			testcheck.Must(t, os.WriteFile(filepath.Join(kept.Dir, kept.name("kind", name(i))), nil, 0o600))
		}
		testcheck.Must(t, os.Chtimes(filepath.Join(kept.Dir, kept.name("kind", name(i))), time.Time{}, time.Unix(int64(i), 0)))
	}
	testcheck.Equal(t, has(0), true)
	kept.Save("kind", name(storeCount), 0)
	testcheck.Equal(t, []bool{has(0), has(1)}, []bool{false, true})
	kept.Save("kind", name(storeCount+1), 0)
	testcheck.Equal(t, []bool{has(1), has(2)}, []bool{false, true})

	testcheck.Must(t, errors.Join(os.Truncate(filepath.Join(kept.Dir, kept.name("kind", name(5))), storeSize), os.Chtimes(filepath.Join(kept.Dir, kept.name("kind", name(5))), time.Time{}, time.Unix(5, 0))))
	kept.prune()
	testcheck.Equal(t, []bool{has(2), has(storeCount)}, []bool{false, true})
}
