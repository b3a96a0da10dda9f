//go:build !unix

package world

import "io/fs"

func linkCount(fs.FileInfo) int64 { return 1 }
