package harness

import "os"

// Main is the TestMain of a package that has none. It is never a server, as
// it could not tell which files a trial left open.
func Main(run func() int) { os.Exit(run()) }
