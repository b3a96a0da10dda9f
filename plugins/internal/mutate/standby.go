package mutate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

// A Standby keeps some missed mutants found, woven and built, so that a test which was just saved can be
// tried on them at once. It is a preview: the saved tests run apart from their suite, so only a run
// gives a mutant its status. It is not safe for concurrent use.
type Standby struct {
	analysis *Analysis
	suites   []*readySuite
	// ids are those that it was made for, and held is what its workspaces have.
	ids  map[string]struct{}
	held *world.Snapshot
}

// A readySuite is one target's share of a standby.
type readySuite struct {
	*execution
	// tracer runs the tests without a mutant, and job with one. They are two where the start of a worker is
	// slow, and can go on beside the trace.
	tracer, job *job
}

// A Kill is a saved test's failure with a mutant.
type Kill func(id string, killer schema.TestName)

// NewStandby prepares the mutants that some results miss. Close it after use.
func NewStandby(ctx context.Context, request Request, known *schema.Mutants) (_ *Standby, err error) {
	missed := lo.Filter(known.List, func(mutant schema.Mutant, _ int) bool { return mutant.Status.Missed() })
	files := lo.Keyify(lo.Map(missed, func(mutant schema.Mutant, _ int) string { return mutant.File }))
	request.Only = func(file string) bool { return lo.HasKey(files, file) }
	s := &Standby{held: request.World.Snapshot, ids: lo.Keyify(lo.Map(missed, func(mutant schema.Mutant, _ int) string { return mutant.ID }))}
	if s.analysis, err = Find(ctx, request); err != nil {
		return nil, err
	}
	for _, target := range s.analysis.targets {
		x := &execution{analysis: s.analysis, target: target}
		x.mutants = where(target.pending(s.analysis.Mutants), func(mutant *Mutant) bool { return lo.HasKey(s.ids, mutant.ID) })
		// A plain command can't be told which tests to run.
		if len(x.mutants) == 0 || !x.hasFastPath() || target.runner.Language == "" {
			continue
		}
		first := newJob(target, &x.notes, false)
		next := &readySuite{x, first, first}
		s.suites = append(s.suites, next)
		if err = x.weave(ctx, &first.woven, x.mutants); err == nil {
			err = next.warmUp(ctx, known.Tests)
		}
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// warmUp runs one test, which fills the caches of compilers and frameworks.
func (b *readySuite) warmUp(ctx context.Context, tests []schema.TestName) (err error) {
	test, found := lo.Find(tests, func(test schema.TestName) bool { return b.runs(test.File) })
	if !found || b.weaving.WeaveTest != nil {
		return nil
	}
	defer func() { err = errors.Join(err, b.stopWorkers()) }()
	text, _ := b.target.world.Snapshot.ReadFile(test.File) // runs has read it.
	all := lo.Map(declaredTests(b.target.language, string(text)), func(test declaredTest, _ int) string { return test.name })
	// Some frameworks fail without a test, and would then teach the runner nothing.
	leftOut := lo.Drop(all, 1)
	// Whatever is wrong shows again when a test is saved.
	_, failure := b.traceFile(ctx, test.File, leftOut)
	session := b.target.session
	if _, slow := b.job.woven.worker.(engine.SlowStarter); !slow || failure != nil || session.Jobs < 2 || !session.Sealed(b.target.test) {
		return nil
	}
	b.job = newJob(b.target, &b.notes, true)
	if b.job.woven.suite, err = b.target.openSuite(ctx); err != nil {
		return err
	}
	if err := b.job.woven.write(b.weaving, b.wovenFiles); err != nil {
		return err
	}
	return b.startAhead(ctx, test.File, leftOut)
}

func (b *readySuite) ownJobs() []*job { return lo.Uniq([]*job{b.tracer, b.job}) }

func (b *readySuite) stopWorkers() error {
	return errors.Join(b.tracer.woven.stopWorker(), b.job.woven.stopWorker())
}

// runs reports whether a file has tests of the suite.
func (b *readySuite) runs(file string) bool {
	return b.target.isCode(file) && !lo.HasKey(b.analysis.Sources, file) && b.analysis.expects(b.target, file) && b.target.holdsTests(file)
}

// Close gives back its workspaces.
func (s *Standby) Close() error {
	return errors.Join(closeJobs(lo.FlatMap(s.suites, func(b *readySuite, _ int) []*job { return b.ownJobs() })), s.analysis.Close())
}

// Serves reports whether the standby can try the missed mutants of some results in a world. It can't
// once the product's code or its dependencies have changed.
func (s *Standby) Serves(now *engine.World, known *schema.Mutants) bool {
	return len(now.Snapshot.Changed(s.held, true)) == 0 &&
		!slices.ContainsFunc(known.List, func(mutant schema.Mutant) bool { return mutant.Status.Missed() && !lo.HasKey(s.ids, mutant.ID) }) &&
		!slices.ContainsFunc(now.Snapshot.Changed(s.held, false), func(file string) bool {
			_, isThere := now.Snapshot.Entry(file)
			if language := s.analysis.Session.Plugins.LanguageOf(file); language != nil {
				return !isThere || lo.HasKey(s.analysis.Sources, file) || language.IsTestSide == nil || !language.IsTestSide(file)
			}
			return slices.ContainsFunc(s.suites, func(b *readySuite) bool { return lo.HasKey(b.weaving.Files, file) })
		})
}

// Try runs the tests that differ between two states of the project on the mutants that some results miss.
// The standby must serve those. Tests that fail without any mutant give a *RedBaseline.
func (s *Standby) Try(ctx context.Context, before *world.Snapshot, now *engine.World, known *schema.Mutants, killed Kill) error {
	for _, b := range s.suites {
		if err := b.update(now, now.Snapshot.Changed(s.held, false)); err != nil {
			return err
		}
	}
	s.held = now.Snapshot
	for _, b := range s.suites {
		for _, file := range where(now.Snapshot.Changed(before, false), b.runs) {
			if err := errors.Join(b.tryFile(ctx, file, before, known, killed), b.stopWorkers()); err != nil {
				return err
			}
		}
	}
	return nil
}

// update brings some files of its workspaces up to date.
func (b *readySuite) update(now *engine.World, changed []string) error {
	texts := map[string][]byte{}
	for _, file := range changed {
		// What is gone or a link is no code, and the run that follows has it right.
		if entry, exists := now.Snapshot.Entry(file); !exists || !entry.Mode.IsRegular() {
			continue
		}
		text, err := now.Snapshot.ReadFile(file)
		if err != nil {
			return err
		}
		if texts[file] = text; b.weaving.WeaveTest != nil && b.target.isCode(file) {
			// A test that can't be woven goes in as it is, and its build says what is wrong.
			if woven, err := b.weaving.WeaveTest(file, text); err == nil {
				texts[file] = woven
			}
		}
	}
	b.target.world = now
	for _, job := range b.ownJobs() {
		if _, err := job.woven.suite.Workspace.Reset(); err != nil {
			return err
		}
		job.woven.suite.Workspace.Snapshot = now.Snapshot
		if err := errors.Join(job.woven.write(&engine.Weaving{Files: texts}, nil), closeSuite(&job.plain.suite)); err != nil {
			return err
		}
	}
	return nil
}
