//go:build unix

package folder

import (
	"io/fs"
	"os"
	"syscall"
)

func keepOwner(name string, original fs.FileInfo) error {
	if os.Geteuid() != 0 {
		return nil
	}
	status := original.Sys().(*syscall.Stat_t)
	return os.Lchown(name, int(status.Uid), int(status.Gid))
}
