package world

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// A machine has one cache for several checkouts.
type machine struct {
	*testing.T
	base  string
	bound int64
}

func newMachine(t *testing.T) *machine { return &machine{T: t, base: t.TempDir()} }

func (m *machine) root(name string) string  { return filepath.Join(m.base, name) }
func (m *machine) store(name string) string { return Location(m.root("cache"), m.root(name)) }

// open starts a run in a checkout of one mebibyte, and leaves a workspace in its store.
func (m *machine) open(name string) *Store {
	write(m, m.root(name), map[string]string{"a": name, "deps/big": strings.Repeat("x", 1<<20)})
	store, err := Open(m.root("cache"), m.root(name), []Layout{testLayout})
	must(m, err)
	store.Bound = m.bound
	must(m, checkout(m.T, store, capture(m.T, store)).Close())
	return store
}

func (m *machine) run(name string) { must(m, m.open(name).Close()) }

func (m *machine) age(by time.Duration, paths ...string) {
	for _, path := range paths {
		must(m, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
	}
}

func (m *machine) lastUsed(name string, ago time.Duration) {
	m.age(ago, filepath.Join(m.store(name), lockFile), filepath.Join(m.store(name), "pruned"))
}

func (m *machine) withWorkspaces(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return modTime(filepath.Join(m.store(name), "w000")) == 0 })
}

func (m *machine) retiredResults() []string {
	return slices.Sorted(maps.Keys(read(m, filepath.Join(m.root("cache"), "projects", retiredStore, resultsFolder))))
}

func TestStoresOfCheckoutsThatAreGoneOrLongUnusedGo(t *testing.T) {
	m := newMachine(t)
	running := m.open("running")
	for _, name := range []string{"own", "gone", "old", "released", "recent"} {
		m.run(name)
	}
	must(t, errors.Join(os.RemoveAll(m.root("gone")), os.RemoveAll(m.root("running")), os.Remove(filepath.Join(m.store("released"), originFile))))
	m.lastUsed("old", keepUnused+time.Hour)
	m.lastUsed("released", keepUnused+time.Hour)
	m.lastUsed("recent", keepUnused-time.Hour)

	m.run("own")
	equal(t, []string{"gone"}, m.withWorkspaces("gone"))
	m.age(pruneEvery, m.root("cache/pruned"))
	m.run("own")
	equal(t, []string{"own", "recent", "running"}, m.withWorkspaces("own", "gone", "old", "released", "recent", "running"))
	stores, _ := os.ReadDir(m.root("cache/projects"))
	equal(t, 3, len(stores))
	must(t, running.Close())
}

func TestWhatCantBeMadeAgainOutlivesItsCheckout(t *testing.T) {
	m := newMachine(t)
	store := m.open("gone")
	must(t, store.Save(Armed, capture(t, store)))
	write(t, m.root("gone"), map[string]string{"a": "later"})
	capture(t, store)
	write(t, store.Dir, map[string]string{"fuzz/target/corpus/input": "i", "results/kills": "k"})
	must(t, errors.Join(store.Close(), os.RemoveAll(m.root("gone"))))

	m.run("other")
	equal(t, []string{}, m.withWorkspaces("gone"))
	equal(t, 2, len(read(t, filepath.Join(store.Dir, "objects"))))
	equal(t, map[string]string{"target/corpus/input": "i"}, read(t, filepath.Join(store.Dir, "fuzz")))
	equal(t, []string{"kills"}, m.retiredResults())
	store = m.open("gone")
	write(t, m.root("gone"), map[string]string{"a": "changed"})
	armed, err := store.Load(Armed)
	must(t, err)
	content, err := armed.ReadFile("a")
	must(t, errors.Join(err, store.Close()))
	equal(t, "gone", string(content))
}

func TestTheFilesOfASnapshotOfALaterFormatStay(t *testing.T) {
	m := newMachine(t)
	store := m.open("gone")
	must(t, save(filepath.Join(store.Dir, "snapshots", Armed), savedSnapshot{snapshotFormat + 1, *capture(t, store)}))
	must(t, errors.Join(store.Close(), os.RemoveAll(m.root("gone"))))
	m.run("other")
	equal(t, []string{}, m.withWorkspaces("gone"))
	equal(t, 2, len(read(t, filepath.Join(store.Dir, "objects"))))
}

func TestPastTheBoundWhatWasUsedLongestAgoGoes(t *testing.T) {
	m := newMachine(t)
	for name, hours := range map[string]time.Duration{"a": 1, "b": 3, "c": 2} {
		m.run(name)
		write(t, m.store(name), map[string]string{"results/" + name: strings.Repeat("r", 200<<10)})
		m.age(hours*time.Hour, filepath.Join(m.store(name), resultsFolder, name))
		m.lastUsed(name, hours*time.Hour)
	}
	// A workspace's links to the dependencies take no room, so two stores fit.
	m.bound = 3 << 20
	m.run("new")
	equal(t, []string{"new", "a"}, m.withWorkspaces("new", "a", "b", "c"))
	equal(t, []string{"c"}, m.retiredResults())
	equal(t, true, diskUsage(m.root("cache")) <= m.bound)

	m.bound = 1
	m.run("large")
	equal(t, []string{"large"}, m.withWorkspaces("large", "new", "a"))
}

func TestRunsThatRetireEachOthersStoresAllWork(t *testing.T) {
	m := newMachine(t)
	var group errgroup.Group
	for number := range 4 {
		root := m.root(fmt.Sprint(number % 3))
		write(t, root, map[string]string{"a": "1", "deps/b": "2"})
		group.Go(func() error {
			for range 25 {
				store, err := Open(m.root("cache"), root, []Layout{testLayout})
				if err != nil {
					return err
				}
				store.Bound, store.isNew = 1, true
				if err := errors.Join(useStore(t, store), store.Close()); err != nil {
					return err
				}
			}
			return nil
		})
	}
	must(t, group.Wait())
}

func useStore(t *testing.T, store *Store) error {
	snapshot, err := store.Capture(t.Context())
	if err != nil {
		return err
	}
	workspace, err := store.Checkout(t.Context(), snapshot, false)
	if err != nil {
		return err
	}
	_, err = os.ReadFile(filepath.Join(workspace.Dir, "deps/b"))
	return errors.Join(err, workspace.Close())
}
