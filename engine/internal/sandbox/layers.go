//go:build linux && (amd64 || arm64)

package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"
)

// searchDepth is how far below the root folders are looked for that the user can write to.
const searchDepth = 2

// system has the kernel's own folders, and /run, whose sockets an overlay would hide.
var system = []string{"/proc", "/sys", "/dev", "/run"}

// findLayers returns the folders that get an overlay. All else is read-only. One overlay on the
// root won't do: the kernel allows none on a folder with a mount below it, and an overlay can't
// change anything below a folder of another user.
func findLayers(plan Plan) []string {
	table, _ := mountinfo.GetMounts(nil) // Without it, the overlays that can't be made are left out.
	wanted := slices.Concat(plan.Guarded, []string{"/dev/shm"})
	var layers []string
	var search func(folder string, depth int)
	search = func(folder string, depth int) {
		leadsToWanted := slices.ContainsFunc(wanted, func(path string) bool { return Within(path, folder) })
		if !leadsToWanted && (Within(folder, system...) || isRemote(table, folder)) {
			return
		}
		writable := unix.Access(folder, unix.W_OK) == nil
		if writable && !slices.ContainsFunc(table, func(mount *mountinfo.Info) bool {
			return mount.Mountpoint != folder && Within(mount.Mountpoint, folder)
		}) {
			layers = append(layers, folder)
			return
		}
		if !writable && !leadsToWanted && depth >= searchDepth {
			return
		}
		children, _ := os.ReadDir(folder) // What can't be listed stays read-only.
		for _, child := range children {
			if child.IsDir() {
				search(filepath.Join(folder, child.Name()), depth+1)
			}
		}
	}
	search("/", 0)
	return append(layers, plan.Guarded...)
}

// isRemote is true of a mount at which a mere look could hang, or mount more.
func isRemote(table []*mountinfo.Info, folder string) bool {
	return slices.ContainsFunc(table, func(mount *mountinfo.Info) bool {
		return mount.Mountpoint == folder && slices.ContainsFunc([]string{"autofs", "fuse", "nfs", "cifs", "smb", "9p"}, func(kind string) bool {
			return strings.HasPrefix(mount.FSType, kind)
		})
	})
}
