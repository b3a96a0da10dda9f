//go:build unix

package world

import (
	"io/fs"
	"syscall"
)

func linkCount(info fs.FileInfo) int64 { return max(1, int64(info.Sys().(*syscall.Stat_t).Nlink)) }
