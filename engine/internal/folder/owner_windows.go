package folder

import "io/fs"

func keepOwner(string, fs.FileInfo) error { return nil }
