package engine

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/internal/sandbox"
	"github.com/cupel/cupel/schema"
)

// A Subject is what a run of tests executes.
type Subject int

// The subjects.
const (
	// Mutated code, or code on a fuzzer's inputs, may do anything.
	Mutated Subject = iota
	// Unchanged code may fill the user's caches, as the user's own runs do.
	Unchanged
	// Switched is Mutated code that is built already, so that its tests can have a budget of processor time.
	Switched
)

// A Refusal is the error of a run that the sandbox kept from something. How its tests ended
// says nothing of how they would without the sandbox.
type Refusal struct{ refusals []sandbox.Refusal }

func (r *Refusal) Error() string {
	return "the sandbox refused " + strings.Join(lo.Map(lo.Slice(r.refusals, 0, 3), func(one sandbox.Refusal, _ int) string { return one.String() }), " and ")
}

// Ready starts the suite's services, or says why its tests can't run. Guard does so too: Ready is
// for a process that starts ahead of its tests.
func (s Suite) Ready(ctx context.Context) error {
	if s.site == nil {
		return nil
	}
	if err := s.site.session.isolator.permits(s.site.confinement); err != nil {
		return err
	}
	if _, err := s.site.open(); err != nil {
		return err
	}
	return s.site.startServices(ctx)
}

// Guard runs some tests, with the services as they were at the start. tests returns what they said if they
// failed. If the sandbox may have changed the outcome, the error is a *Refusal.
func (s Suite) Guard(ctx context.Context, subject Subject, tests func() (failure string, err error)) error {
	_, err := s.attempt(ctx, subject, tests)
	return err
}

// refusedWords are those of the errors that only an overlay, or a folder without one, gives.
// They leave out a first letter that some languages capitalise.
var refusedWords = []string{"ead-only file system", "EROFS", "cross-device link", "EXDEV", "alue too large for defined", "EOVERFLOW", "or resource busy", "EBUSY"}

// readsRefused reports whether a failure has such words, and they are not the project's own.
func (s Suite) readsRefused(failure string) bool {
	return slices.ContainsFunc(refusedWords, func(words string) bool {
		if !strings.Contains(failure, words) {
			return false
		}
		tree := s.Workspace.Snapshot
		mentioned, _ := s.site.session.isolator.mentioned.LoadOrStore(words, sync.OnceValue(func() bool {
			return slices.ContainsFunc(tree.Files(), func(file string) bool {
				if s.site.session.Plugins.LanguageOf(file) == nil {
					return false
				}
				text, _ := tree.ReadFile(file) // A file that can't be read mentions nothing.
				return bytes.Contains(text, []byte(words))
			})
		}))
		return !mentioned.(func() bool)()
	})
}

func (s Suite) attempt(ctx context.Context, subject Subject, tests func() (string, error)) (failure string, err error) {
	site := s.site
	if site == nil {
		return tests()
	}
	if err := s.Ready(ctx); err != nil {
		return "", err
	}
	box := site.box
	if box != nil {
		// To share costs some mounts, so it waits until tests have shown a use for it.
		share := subject == Unchanged && (site.cachesFilled || box.Sharing())
		if err := box.ShareCaches(share); err != nil {
			return "", err
		}
		site.cachesFilled = site.cachesFilled && !share
		box.Refusals()
	}
	if !site.trying {
		site.session.isolator.record(site.confinement)
	}
	for _, service := range site.services {
		service.used = true
	}
	site.attend(subject)
	failure, err = tests()
	site.attend(Unchanged)
	// A runner that starts its processes by itself has them outside the sandbox.
	if box != nil && (!box.Sealed() || !box.Used() && failure == "" && err == nil) {
		site.session.isolator.exposed.Store(suiteKey(site.test), true)
	}
	if box == nil || ctx.Err() != nil {
		return failure, err
	}
	refusals := box.Refusals()
	if site.confinement.level == schema.Namespaces && subject != Unchanged && s.readsRefused(failure) {
		refusals = append(refusals, sandbox.Refusal{Need: sandbox.Write, What: "a place without an overlay, to go by the error"})
	}
	if len(refusals) > 0 {
		return failure, &Refusal{refusals}
	}
	return failure, err
}

// Sealed reports whether a suite's tests can meet those of no other workspace: they have files
// and a network of their own, and have so far reached for none of the host's sockets.
func (s *Session) Sealed(test Test) bool {
	_, exposed := s.isolator.exposed.Load(suiteKey(test))
	return s.isolator.of(test).ownNetwork && len(s.isolator.Writable) == 0 && !exposed
}

// Allow lets the suite's processes really change a folder. It ends those that are running.
func (s Suite) Allow(folder string) {
	if s.site != nil && s.site.allowed != folder {
		s.site.stop()
		s.site.allowed = folder
	}
}

// Complaint is what Guard wants to know of a run of tests, which may be nil.
func (r *TestRun) Complaint() string {
	if r == nil {
		return ""
	}
	if _, failure := r.FirstFailure(); failure != nil {
		return string(failure.Kind) + ": " + failure.Message + "\n" + r.Output
	}
	return ""
}
