// Command cupel tells a repository whether its tests would notice a bug.
package main

import "github.com/cupel/cupel/cmd/cli"

func main() { cli.Main() }
