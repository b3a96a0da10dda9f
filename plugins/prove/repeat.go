package prove

import (
	"context"
	"slices"
	"time"
)

// worthSparing is the time of a run's other tests above which they are not repeated.
const worthSparing = 500 * time.Millisecond

// repeatSuspects runs the further rounds with only the tests that can matter: those that failed
// in the first, or were edited. It returns nil if the rounds have to be whole ones.
func (p *proof) repeatSuspects(ctx context.Context, first *rounds) (*rounds, error) {
	tests := collate(first.before, first.after)
	suspects := p.suspects(tests)
	if len(suspects) == 0 || first.after[0].timeWithout(suspects) < worthSparing {
		return nil, nil
	}
	later, err := p.runRounds(ctx, 1, p.Repeat, nil, func(ctx context.Context) (*run, error) {
		some, err := p.lab.runSome(ctx, p.suites, suspects)
		if err == nil {
			some.only = suspects
		}
		return some, err
	})
	if err != nil || later.hung() {
		// The whole rounds will show whether that was for want of the other tests.
		return nil, context.Cause(ctx)
	}
	p.wavering = map[key]*pair{}
	for _, test := range tests {
		for round := range later.before {
			if _, repeated := suspects[test.rootKey()]; !repeated {
				break
			}
			now := pair{later.before[round].outcomeOf(test), later.after[round].outcomeOf(test)}
			if !steady([]outcome{test.before[0], now.before}) || !steady([]outcome{test.after[0], now.after}) {
				// It is flaky or needs its neighbours, and so can't prove anything.
				p.wavering[test.key()] = &pair{outcome{status: notRun}, now.after}
			}
		}
	}
	if len(p.wavering) > 0 {
		return nil, nil
	}
	return later, nil
}

// suspects returns the files of the outermost tests to repeat. It is empty if they can't be run apart.
func (p *proof) suspects(tests []*history) map[key]string {
	suspects, texts := map[key]string{}, p.change.testTexts()
	for _, test := range tests {
		if test.root == "" || p.suites[test.suite].runsAll() || some(test.before, absent) || some(test.after, absent) {
			return nil
		}
		p.locate(test, texts)
		_, failed := firstFailure(slices.Concat(test.before, test.after))
		if edit, changed := texts[test.file]; failed || changed && edit.hasNew(test) {
			suspects[test.rootKey()] = test.file
		}
	}
	return suspects
}
