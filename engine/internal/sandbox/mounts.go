//go:build linux && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/samber/lo"
	"golang.org/x/sys/unix"
)

type mountKind int

const (
	// layer is an overlay, whose writes a reset drops.
	layer mountKind = iota
	// cache is a layer, but for while the caches are shared.
	cache
	// writable is the real folder.
	writable
	// installed is a layer inside the workspace.
	installed
)

// A mount is one folder of the tests' view that is not read-only.
type mount struct {
	path   string
	kind   mountKind
	parent *mount
	// source is the real folder, and root the top of what is now mounted on it.
	source, root int
	// store is an overlay's folder in the scratch file system. It is empty for the real folder.
	store string
}

// mounts is the tests' view of the files: all read-only, with overlays and the real workspace on top.
type mounts struct {
	plan Plan
	// all has each mount before those below it.
	all     []*mount
	scratch int
	stores  int
	sharing bool
}

// through names an open file, which no later mount can hide.
func through(file int) string { return "/proc/self/fd/" + strconv.Itoa(file) }

func newMounts(plan Plan, layers []string) (*mounts, error) {
	m := &mounts{plan: plan}
	if err := m.lockDown(); err != nil {
		return nil, fmt.Errorf("can't mount: %w", err)
	}
	kinds := map[string]mountKind{}
	for kind, paths := range [...][]string{layer: layers, cache: plan.Caches, writable: slices.Concat(plan.Own, plan.Writable), installed: plan.Installed} {
		for _, path := range paths {
			if kind != int(layer) || !Within(path, plan.Writable...) {
				kinds[path] = mountKind(kind)
			}
		}
	}
	var planned []*mount
	for _, path := range slices.Sorted(maps.Keys(kinds)) {
		if source, err := openPath(path); err == nil {
			planned = append(planned, &mount{path: path, kind: kinds[path], source: source})
		}
	}
	var failure error
	for _, next := range planned {
		for _, above := range m.all {
			if Within(next.path, above.path) {
				next.parent = above
			}
		}
		switch err := m.mountAt(next, next.path); {
		case err == nil:
			m.all = append(m.all, next)
		case next.kind == writable:
			return nil, fmt.Errorf("can't mount %s: %w", next.path, err)
		default:
			// That folder stays read-only.
			failure = err
		}
	}
	if failure != nil && !slices.ContainsFunc(m.all, func(made *mount) bool { return made.store != "" }) {
		return nil, fmt.Errorf("can't mount an overlay: %w", failure)
	}
	return m, nil
}

// lockDown makes everything read-only. The scratch file system lies where no test can name it: under the new /proc.
func (m *mounts) lockDown() (err error) {
	if err := makePrivate(); err != nil {
		return err
	}
	if err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}); err != nil {
		return err
	}
	if err := unix.Mount("tmpfs", "/proc", "tmpfs", 0, "size=20%,mode=700"); err != nil {
		return err
	}
	if m.scratch, err = openPath("/proc"); err != nil {
		return err
	}
	return errors.Join(os.Mkdir("/proc/staging", 0o700), mountProc())
}

// mountAt mounts what a folder is to show at some place, and fills in its root and store.
func (m *mounts) mountAt(next *mount, place string) (err error) {
	if next.kind == writable || next.kind == cache && m.sharing {
		next.store = ""
		if next.root, err = unix.OpenTree(next.source, "", unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_EMPTY_PATH|unix.AT_RECURSIVE); err != nil {
			return err
		}
		// What the user can't write to either stays as it is.
		_ = unix.MountSetattr(next.root, "", unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY})
		return move(next.root, place)
	}
	m.stores++
	next.store = filepath.Join(through(m.scratch), strconv.Itoa(m.stores))
	upper, work := filepath.Join(next.store, "upper"), filepath.Join(next.store, "work")
	var original unix.Stat_t
	if err := errors.Join(unix.Fstat(next.source, &original), os.MkdirAll(upper, 0o700), os.Mkdir(work, 0o700)); err != nil {
		return err
	}
	// The overlay's top looks like upper. Only root can give it another owner.
	_, _ = unix.Chown(upper, int(original.Uid), int(original.Gid)), unix.Chmod(upper, original.Mode&0o7777)
	options := fmt.Sprintf("lowerdir=%s,upperdir=%s,workdir=%s,userxattr,xino=off", through(next.source), upper, work)
	if err := unix.Mount("overlay", place, "overlay", 0, options); err != nil {
		return err
	}
	next.root, err = openPath(place)
	return err
}

func move(root int, place string) error {
	return unix.MoveMount(root, "", unix.AT_FDCWD, place, unix.MOVE_MOUNT_F_EMPTY_PATH)
}

// replace gives a folder a new mount. Those below it move over, so that a waiting worker keeps its working folder.
func (m *mounts) replace(current *mount) error {
	old, staging := *current, filepath.Join(through(m.scratch), "staging")
	if err := m.mountAt(current, staging); err != nil {
		return err
	}
	for _, below := range m.all {
		if below.parent == current {
			if err := move(below.root, staging+below.path[len(current.path):]); err != nil {
				return fmt.Errorf("%s: %w", below.path, err)
			}
		}
	}
	err := errors.Join(unix.Unmount(through(old.root), unix.MNT_DETACH), move(current.root, current.path), unix.Close(old.root))
	if old.store != "" {
		// A process that is left over may still be writing there.
		_ = os.RemoveAll(old.store)
	}
	return err
}

func (m *mounts) reset() (files, caches bool, err error) {
	for _, next := range m.all {
		if next.store == "" || !m.written(next) {
			continue
		}
		files, caches = files || next.kind != cache, caches || next.kind == cache
		if err := m.replace(next); err != nil {
			return files, caches, err
		}
	}
	return files, caches, nil
}

// written reports whether an overlay holds anything that must be dropped.
func (m *mounts) written(overlay *mount) (found bool) {
	folder, _ := filepath.Rel(m.plan.Project, overlay.path)
	_ = fs.WalkDir(os.DirFS(filepath.Join(overlay.store, "upper")), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "." {
			return nil
		}
		if err == nil && overlay.kind == installed {
			var original unix.Stat_t
			isNew := unix.Fstatat(overlay.source, name, &original, unix.AT_SYMLINK_NOFOLLOW) != nil
			spared := slices.ContainsFunc(m.plan.Spared, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, filepath.Join(folder, name)) })
			switch {
			case isNew && spared:
				return lo.Ternary(entry.IsDir(), fs.SkipDir, nil)
			case !isNew && entry.IsDir() && !isOpaque(filepath.Join(overlay.store, "upper", name)):
				// It only leads to what was written.
				return nil
			}
		}
		found = true
		return fs.SkipAll
	})
	return found
}

// isOpaque is true of a folder that was removed and made anew.
func isOpaque(folder string) bool {
	_, err := unix.Getxattr(folder, "user.overlay.opaque", nil)
	return err == nil
}

func (m *mounts) shareCaches(share bool) error {
	m.sharing = share
	for _, next := range m.all {
		if next.kind == cache {
			if err := m.replace(next); err != nil {
				return err
			}
		}
	}
	return nil
}
