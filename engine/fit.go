package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/internal/sandbox"
	"github.com/cupel/cupel/schema"
)

// Trust says when Fit may run tests without guarding the user's files.
type Trust int

// The degrees of trust.
const (
	// Never is for a fuzzer's inputs. They get only the network that they need.
	Never Trust = iota
	// OnEvidence is for tests that may fail: the sandbox must have refused something, or the failure read like it.
	OnEvidence
	// OnFailure is for a suite that is known to pass.
	OnFailure
)

// sandboxWords are those of the errors that the sandbox can cause unnoticed.
var sandboxWords = append([]string{"not permitted", "EPERM", "no new privileges", "setuid", "is unreachable", "ENETUNREACH", "annot assign requested"}, refusedWords...)

// maxLessons bounds the runs in which a suite shows where it writes.
const maxLessons = 3

// Fit is Guard for the project's own code. If the sandbox is in the tests' way, it runs them again with less
// isolation. What they need then holds for every later Suite of this Test, and the result says so.
func (s Suite) Fit(ctx context.Context, trust Trust, tests func() (failure string, err error)) error {
	site := s.site
	if site == nil {
		_, err := tests()
		return err
	}
	f := &fitting{Suite: s, trust: trust, tests: tests, first: site.confinement}
	site.trying = true
	err := f.run(ctx)
	site.trying = false
	if site.confinement.learning || f.gaveUp {
		site.confine(f.first)
	}
	if isolator := site.session.isolator; isolator.permits(site.confinement) == nil {
		isolator.record(site.confinement)
		// Another step may have found that this suite needs more.
		if !site.confinement.equal(f.first) {
			isolator.settle(site.test, site.confinement)
		}
	}
	return err
}

type fitting struct {
	Suite
	trust Trust
	tests func() (string, error)
	// first is the confinement that the suite came with.
	first          confinement
	tries, lessons int
	// blamed says that the tests are known to pass without a sandbox, and gaveUp that they fail there too.
	blamed, gaveUp bool
}

func (f *fitting) try(ctx context.Context, next confinement) (failure string, err error) {
	if err := f.site.session.isolator.permits(next); err != nil {
		return "", err
	}
	f.site.confine(next)
	// Tests start again from a clean workspace. A fuzzer goes on where it was.
	if f.tries++; f.tries > 1 && f.trust != Never {
		if _, err := f.Workspace.Reset(); err != nil {
			return "", err
		}
	}
	return f.attempt(ctx, lo.Ternary(f.trust == Never, Mutated, Unchanged), f.tests)
}

func (f *fitting) run(ctx context.Context) error {
	for current := f.first; ; {
		failure, err := f.try(ctx, current)
		refusal, refused := errors.AsType[*Refusal](err)
		switch {
		case refused:
			next, possible := f.yieldTo(current, refusal.refusals)
			if !possible {
				return err
			}
			current = next
		case current.learning:
			current.learning = false
		case err == nil && failure == "" && f.blamed && f.trust == OnEvidence && current.equal(f.first):
			return errors.New("the tests failed once, and then passed with nothing changed")
		case err != nil || !f.suspects(current, failure):
			return err
		case f.blamed:
			current = f.weaker(current).because("The tests of %q fail under %s, and pass without it.", f.Dir, current.name())
		default:
			// A flaky test may pass there by chance, so the present confinement gets a second try.
			if failure, err = f.try(ctx, confinement{level: schema.NoIsolation}); failure != "" || err != nil {
				f.gaveUp = true
				return err
			}
			f.blamed = true
		}
	}
}

func (c confinement) name() string {
	return lo.Ternary(c.ownNetwork, "a private network", string(c.level))
}

// suspects reports whether it is worth a run without the sandbox to learn if that caused a failure.
func (f *fitting) suspects(current confinement, failure string) bool {
	return failure != "" && current.level != schema.NoIsolation && f.site.session.isolator.Require == schema.NoIsolation &&
		(f.trust == OnFailure || f.trust == OnEvidence && slices.ContainsFunc(sandboxWords, func(word string) bool { return strings.Contains(failure, word) }))
}

func (f *fitting) weaker(current confinement) confinement {
	switch {
	case current.ownNetwork:
		current.ownNetwork = false
	case current.level == schema.Namespaces && obstacles[schema.Landlock]() == nil:
		current.level = schema.Landlock
	default:
		current.level, current.learnt = schema.NoIsolation, nil
	}
	current.learning = false
	return current
}

// yieldTo returns the strongest confinement that would not give the first of these refusals.
func (f *fitting) yieldTo(current confinement, refusals []sandbox.Refusal) (next confinement, possible bool) {
	first, next := refusals[0], current
	why := fmt.Sprintf("The tests of %q need %s", f.Dir, first)
	switch {
	case first.Need == sandbox.Network:
		return f.weaker(current).because("%s, so they share the host's network.", why), true
	case first.Need == sandbox.Supervisor || f.trust == Never:
		return current, false
	case first.Need == sandbox.Socket:
		next.ownNetwork = false
		return f.weaker(next).because("%s, which an overlay would hide.", why), true
	case first.Need == sandbox.Signal || f.lessons == maxLessons:
		return confinement{level: schema.NoIsolation, notes: current.notes}.because("%s.", why), true
	case !current.learning && f.lessons == 0:
		next = next.because("%s.", why)
		fallthrough
	case !current.learning:
		next.learning = true
	default:
		f.lessons++
		next.learning, next.learnt = false, f.widen(current.learnt, refusals)
	}
	return next, true
}

// widen returns the least that lets a suite write again what it just has.
func (f *fitting) widen(learnt []string, writes []sandbox.Refusal) []string {
	guarded := f.site.guarded()
	for _, write := range writes {
		folder := filepath.Dir(write.What)
		broad := slices.ContainsFunc(guarded, func(path string) bool { return sandbox.Within(path, folder) })
		info, err := os.Lstat(write.What)
		switch {
		case write.Need != sandbox.Write && write.Need != sandbox.Entry:
		case err == nil && f.lessons == 1 && info.IsDir() && write.Need == sandbox.Entry:
			// It is there now, and need not be made again.
		case err == nil && (write.Need == sandbox.Write || broad && f.lessons == 1):
			learnt = append(slices.Clip(learnt), write.What)
		default:
			learnt = append(slices.Clip(learnt), folder)
		}
	}
	learnt = lo.Uniq(learnt)
	return lo.Reject(learnt, func(path string, _ int) bool { return sandbox.Within(path, lo.Without(learnt, path)...) })
}

// Loosened reports whether a later Suite of this Test would get less isolation than this one has.
func (s Suite) Loosened() bool {
	return s.site != nil && !s.site.confinement.equal(s.site.session.isolator.of(s.site.test))
}
