//go:build !unix

package pytest

const canFork = false
