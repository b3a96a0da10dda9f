package suggest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/schema"
)

// A Request asks for tests that kill some mutants of an analysis.
type Request struct {
	*mutate.Analysis
	// Wanted has, by the ID of each mutant, the files of the tests that reach it.
	Wanted   map[string][]string
	Deadline time.Time
	// Unconfined allows a search where tests can reach the network or the user's files.
	Unconfined bool
	// Edited has the test files to which an earlier request added.
	Edited map[string][]byte
}

// A Result is what a request came to.
type Result struct {
	Tests []schema.SuggestedTest
	// Files has the whole text of each test file with new tests, those of Request.Edited too.
	Files map[string][]byte
	// These are by the ID of a mutant.
	Witnesses              map[string]string
	Weak, LikelyEquivalent map[string]bool
	Notes                  []string
	// Searched counts the mutants whose language and runner allow a search. Failed says that one broke down.
	Searched int
	Failed   bool
}

// ErrUnconfined is the error for a search that the sandbox would not hold.
var ErrUnconfined = errors.New("the search calls your code with new inputs, and here nothing would keep that from your files or the network")

type work struct {
	Request
	edited map[string][]byte
	result *Result
}

// Run suggests tests. Each language and suite gets a share of the time, by its mutants.
func Run(ctx context.Context, request Request) (*Result, error) {
	w := &work{Request: request, edited: lo.Assign(request.Edited), result: &Result{Witnesses: map[string]string{}, Weak: map[string]bool{}, LikelyEquivalent: map[string]bool{}}}
	var benches []*bench
	quarries := map[*bench][]*quarry{}
	for _, found := range request.Benches() {
		wanted := lo.FilterMap(found.Mutants, func(m *mutate.Mutant, _ int) (*quarry, bool) {
			return &quarry{Mutant: m, files: request.Wanted[m.ID]}, lo.HasKey(request.Wanted, m.ID)
		})
		switch {
		case len(wanted) == 0:
		case found.Language.Suggester == nil || found.Findings.Weave == nil:
			w.note("cupel can't suggest tests in %s, which has %s.", found.Language.Name, count(len(wanted), "missed mutant"))
		case found.Runner.Language == "":
			w.note("cupel can't add tests to a suite of the runner %q, which has %s.", found.Runner.Name, count(len(wanted), "missed mutant"))
		case !request.Unconfined && !request.Session.Sealed(found.Test):
			return nil, ErrUnconfined
		default:
			b := &bench{work: w, Bench: found, reached: map[int]bool{}}
			benches, quarries[b] = append(benches, b), wanted
			w.result.Searched += len(wanted)
		}
	}
	left := w.result.Searched
	for _, b := range benches {
		share := time.Until(request.Deadline) * time.Duration(len(quarries[b])) / time.Duration(left)
		left -= len(quarries[b])
		_, err := engine.Guarded(func() (any, error) { return nil, b.suggest(ctx, quarries[b], time.Now().Add(share)) })
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err != nil {
			w.fail(b.Language.Name, err)
		}
	}
	w.result.Files = w.edited
	maps.DeleteFunc(w.result.LikelyEquivalent, func(_ string, likely bool) bool { return !likely })
	return w.result, nil
}

func (w *work) note(format string, args ...any) {
	w.result.Notes = lo.Union(w.result.Notes, []string{w.Session.Secrets.Text(fmt.Sprintf(format, args...))})
}

func (w *work) say(format string, args ...any) {
	w.Session.Observer.Say(w.Address, fmt.Sprintf(format, args...))
}

func (w *work) progress(done, total int, unit string) {
	w.Session.Observer.Progress(w.Address, done, total, unit)
}

func count(n int, noun string) string { return english.Plural(n, noun, "") }
