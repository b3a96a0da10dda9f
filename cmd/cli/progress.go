package cli

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/cupel/cupel/engine/secret"
	"github.com/cupel/cupel/plugins/summary"
)

// lineEvery keeps a CI log alive without filling it.
const lineEvery = 15 * time.Second

func interactive(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && os.Getenv("CI") == ""
}

func colorful(file *os.File) bool { return interactive(file) && os.Getenv("NO_COLOR") == "" }

// widthOf returns the columns of a terminal, or what COLUMNS says. It is zero for a log, whose lines stay whole.
func widthOf(file *os.File) int {
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		return columns
	}
	if columns, _, err := term.GetSize(int(file.Fd())); err == nil && interactive(file) {
		return columns
	}
	return 0
}

// progress shows a run as it goes: one bar on a terminal, plain lines in a log.
type progress struct {
	out     *os.File
	useBar  bool
	secrets *secret.Masker

	mutex  sync.Mutex
	counts map[string]*count
	// bar shows the step at shown, until that one ends.
	bar   *progressbar.ProgressBar
	shown string
}

// A count words the progress of one step for a log.
type count struct {
	said time.Time
	// The rate is taken from the first line on: cached and uncovered mutants are
	// settled at once before it, and say nothing of the rest.
	firstSaid time.Time
	firstDone int
}

func (c *count) line(now time.Time, done, total int, unit string) string {
	c.said = now
	text := fmt.Sprintf("%d of %d %s", done, total, unit)
	if c.firstSaid.IsZero() {
		c.firstSaid, c.firstDone = now, done
	}
	// The costliest work comes first, so the pace of the first few tells nothing.
	if done-c.firstDone <= (total-c.firstDone)/50 {
		return text
	}
	left := now.Sub(c.firstSaid) / time.Duration(done-c.firstDone) * time.Duration(total-done)
	return fmt.Sprintf("%s, about %s left", text, left.Round(time.Second))
}

func newProgress(out *os.File) *progress {
	return &progress{out: out, useBar: interactive(out), counts: map[string]*count{}}
}

func (p *progress) Say(address, text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear() // Nothing depends on the display.
	}
	for line := range strings.Lines(summary.Fit(summary.Plain(address+": "+p.secrets.Text(text)), widthOf(p.out))) {
		fmt.Fprintln(p.out, strings.TrimSuffix(line, "\n"))
	}
}

func (p *progress) Progress(address string, done, total int, unit string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := time.Now()
	if p.counts[address] == nil {
		p.counts[address] = &count{said: now}
	}
	counted := p.counts[address]
	switch {
	case done >= total:
		delete(p.counts, address)
		if address == p.shown {
			p.removeBar()
		}
	case p.useBar:
		p.draw(address, done, total, unit)
	case now.Sub(counted.said) >= lineEvery:
		fmt.Fprintf(p.out, "%s: %s\n", summary.Plain(address), counted.line(now, done, total, unit))
	}
}

func (p *progress) draw(address string, done, total int, unit string) {
	if p.bar == nil {
		p.shown, p.bar = address, progressbar.NewOptions(total,
			progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(summary.Plain(address)),
			progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString(unit),
			progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond))
	}
	if address == p.shown {
		if p.bar.GetMax() != total {
			p.bar.ChangeMax(total)
		}
		_ = p.bar.Set(done) // Nothing depends on the display.
	}
}

func (p *progress) removeBar() {
	if p.bar != nil {
		_ = p.bar.Clear() // Nothing depends on the display.
	}
	p.bar, p.shown = nil, ""
}

// clear takes the bar off the screen, before the summary.
func (p *progress) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.removeBar()
}
