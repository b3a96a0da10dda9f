package cargo

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"
)

// Cargo builds again what is newer than its output, but a workspace can go back to an older file. So the
// target folder has a ledger of when each file got its content, and cargo is shown those dates.

const ledgerName = "cupel-dates.json"

type dated struct {
	Content string
	// Since is in nanoseconds since 1970.
	Since int64
}

// Forget makes the next build compile all of the project's own crates, and run their build scripts.
func (p *Project) Forget() { p.forgotten = true }

// redate gives the workspace's files the dates of the ledger, until restore is called.
func (p *Project) redate() (restore func() error, err error) {
	file, now := filepath.Join(p.Output, ledgerName), time.Now().UnixNano()
	var last map[string]dated
	if text, err := os.ReadFile(file); err != nil || json.Unmarshal(text, &last) != nil {
		last = nil
	}
	ledger, own := map[string]dated{}, map[string]time.Time{}
	restore = func() (err error) {
		for name, date := range own {
			if failure := os.Chtimes(name, time.Time{}, date); !errors.Is(failure, fs.ErrNotExist) {
				err = errors.Join(err, failure)
			}
		}
		return err
	}
	err = filepath.WalkDir(p.Workspace.Dir, func(name string, found fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		relative, _ := p.Workspace.Relative(name)
		entry, _ := p.Workspace.Snapshot.Entry(relative)
		switch {
		case found.IsDir() && (entry.Installed || found.Name() == ".git"):
			return filepath.SkipDir
		case !found.Type().IsRegular() || name == p.lockFile():
			return nil
		}
		info, err := found.Info()
		if err != nil {
			return err
		}
		date := info.ModTime().UnixNano()
		next := dated{entry.Hash, now}
		if entry.Size != info.Size() || entry.ModTime != date {
			next.Content = fmt.Sprint(info.Size(), " ", date)
		}
		switch {
		case (last == nil || p.forgotten) && filepath.Ext(name) == ".rs":
		case last == nil:
			next.Since = min(date, now)
		case last[relative].Content == next.Content:
			next = last[relative]
		}
		if ledger[relative] = next; next.Since == date {
			return nil
		}
		own[name] = info.ModTime()
		return os.Chtimes(name, time.Time{}, time.Unix(0, next.Since))
	})
	if p.forgotten = false; err != nil || maps.Equal(ledger, last) {
		return restore, err
	}
	text, err := json.Marshal(ledger)
	return restore, errors.Join(err, os.WriteFile(file, text, 0o600))
}
