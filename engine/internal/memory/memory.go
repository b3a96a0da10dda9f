//go:build unix

// Package memory keeps a group of processes within a limit.
package memory

import "time"

// every calls check at an interval, until stop is called.
func every(interval time.Duration, check func()) (stop func()) {
	ticker, stopped := time.NewTicker(interval), make(chan struct{})
	go func() {
		for {
			select {
			case <-stopped:
				return
			case <-ticker.C:
				check()
			}
		}
	}()
	return func() { close(stopped) }
}
