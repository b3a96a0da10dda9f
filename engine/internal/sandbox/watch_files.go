//go:build linux && (amd64 || arm64)

package sandbox

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/cupel/cupel/engine/atomicfile"
)

func (w *watcher) allowsCall(asked *notification, made call) bool {
	flags := asked.args[made.flags]
	if asked.call == unix.SYS_OPENAT2 {
		how := asked.read(asked.args[2], 8)
		if len(how) < 8 || binary.NativeEndian.Uint64(how)&writingFlags == 0 {
			return true
		}
		flags = binary.NativeEndian.Uint64(how)
	}
	for _, operand := range made.operands {
		folder, effect := unix.AT_FDCWD, operand.effect
		if operand.folder != cwd {
			folder = int(int32(asked.args[operand.folder]))
		}
		switch {
		case effect != opens:
		case flags&unix.O_CREAT == 0:
			effect = modifies
		case flags&unix.O_EXCL != 0:
			effect = creates
		}
		follow := effect == opens || effect >= modifies && !asked.actsOnLink()
		if !w.allowsWrite(asked.resolve(folder, asked.text(asked.args[operand.path]), follow), effect) {
			return false
		}
	}
	return true
}

// actsOnLink reports whether the call is for a symbolic link itself, and not its target.
func (n *notification) actsOnLink() bool {
	switch n.call {
	case unix.SYS_UTIMENSAT, unix.SYS_FCHMODAT2:
		return n.args[3]&unix.AT_SYMLINK_NOFOLLOW != 0
	case unix.SYS_FCHOWNAT:
		return n.args[4]&unix.AT_SYMLINK_NOFOLLOW != 0
	}
	return false
}

// resolve returns a path of the caller's without links. It is empty where the call will fail by
// itself, and for the names that mean something else in each process.
func (n *notification) resolve(folder int, path string, follow bool) string {
	if path == "" || strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/dev/std") {
		return ""
	}
	if !filepath.IsAbs(path) {
		link := fmt.Sprintf("/proc/%d/fd/%d", n.thread, folder)
		if folder == unix.AT_FDCWD {
			link = fmt.Sprintf("/proc/%d/cwd", n.thread)
		}
		base, err := os.Readlink(link)
		if err != nil {
			return ""
		}
		path = base + "/" + path
	}
	if follow {
		if whole, err := filepath.EvalSymlinks(path); err == nil {
			return whole
		}
	}
	parent, name := filepath.Split(strings.TrimRight(path, "/"))
	parent, err := filepath.EvalSymlinks(parent)
	if err != nil || parent == "." {
		return ""
	}
	return filepath.Join(parent, name)
}

// allowsWrite refuses here what Landlock would, so that no refusal goes unnoticed, and
// also the changes of mode, owner and time, which Landlock does not know.
func (w *watcher) allowsWrite(path string, effect effect) bool {
	if (effect == opens || effect >= modifies) && Within(path, w.plan.Installed...) {
		unshare(path)
	}
	if path == "" || Within(path, w.plan.Own...) || Within(path, devices...) {
		return true
	}
	if w.plan.Repository != "" && Within(path, w.plan.Repository) && effect == touches {
		return false
	}
	_, err := os.Lstat(path)
	exists := err == nil
	need, rightsOf := Entry, filepath.Dir(path)
	if exists && (effect == opens || effect >= modifies) {
		need, rightsOf = Write, path
	}
	switch {
	case Within(path, w.plan.Writable...) && (need == Write || Within(rightsOf, w.plan.Writable...)):
		return true
	case exists && effect == creates, !exists && (effect == removes || effect >= modifies):
		// It fails as it always would.
		return true
	case Within(path, w.plan.Caches...) && w.allowsInCache(path, exists, effect):
		return true
	case Within(path, w.plan.Caches...) && effect == opens:
		// A compiler often writes an entry again, and copes if it can't.
		return false
	case effect < modifies && unix.Access(rightsOf, unix.W_OK) != nil:
		return true
	}
	w.note(Refusal{need, path})
	return w.plan.Learn
}

// allowsInCache lets a compiler add entries, but nothing spoil those that are there.
func (w *watcher) allowsInCache(path string, exists bool, effect effect) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !exists && !w.sharing {
		w.added[path] = true
	}
	return w.sharing || w.added[path] || effect == touches
}

func (w *watcher) shareCaches(share bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.sharing = share
}

func (w *watcher) forgetAdded() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	clear(w.added)
}

// unshare gives a workspace its own copy of a file that is about to change. If it can't, the
// workspace still notices the write, and has the others put the file back.
func unshare(path string) {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Sys().(*syscall.Stat_t).Nlink < 2 {
		return
	}
	if content, err := os.ReadFile(path); err == nil {
		_ = atomicfile.Write(path, content, info.Mode().Perm())
	}
}
