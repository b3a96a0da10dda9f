//go:build !linux || !(amd64 || arm64)

package sandbox

import (
	"errors"

	"github.com/cupel/cupel/engine/process"
)

// A Box can't be opened on this system.
type Box struct{ process.Launcher }

// Open always fails here.
func Open(Plan) (*Box, error) { return nil, errors.ErrUnsupported }

// Servers is never reached here, nor are the other methods.
func (b *Box) Servers() process.Launcher { return b }

// Answers is as on Linux.
func (*Box) Answers(int) bool { return false }

// Refusals is as on Linux.
func (*Box) Refusals() []Refusal { return nil }

// Sealed is as on Linux.
func (*Box) Sealed() bool { return false }

// Used is as on Linux.
func (*Box) Used() bool { return false }

// Watch is as on Linux.
func (*Box) Watch(Patience, func()) (stop func()) { return func() {} }

// Sharing is as on Linux.
func (*Box) Sharing() bool { return false }

// ShareCaches is as on Linux.
func (*Box) ShareCaches(bool) error { return nil }

// Reset is as on Linux.
func (*Box) Reset() (files, caches bool, err error) { return false, false, nil }

// Broken is as on Linux.
func (*Box) Broken() bool { return true }

// Close is as on Linux.
func (*Box) Close() {}
