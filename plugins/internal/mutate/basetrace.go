package mutate

import (
	"context"
	"slices"
	"sync"
)

// A baseTrace is the trace of a base's suite. It stays open until the head's is there to compare it with.
type baseTrace struct {
	head   chan *execution
	cancel func()
	ended  chan struct{}
	rule   lossRule
	err    error
}

func (c *Change) traceBase(ctx context.Context, base *target, like Method) *baseTrace {
	t := &baseTrace{}
	t.start(ctx, c, base, like)
	return t
}

func (t *baseTrace) start(ctx context.Context, c *Change, base *target, like Method) {
	ctx, t.cancel = context.WithCancel(ctx)
	t.head, t.ended = make(chan *execution), make(chan struct{})
	method := like.atBase()
	method.traceOnly = true
	var head *execution
	method.pick = func(ctx context.Context, traced *execution) (func(*Mutant) bool, error) {
		// An execution that starts again asks a second time.
		if head == nil {
			select {
			case head = <-t.head:
			case <-ctx.Done():
				return nil, context.Cause(ctx)
			}
		}
		t.rule = c.compareTraces(ctx, traced, head)
		return func(*Mutant) bool { return false }, context.Cause(ctx)
	}
	go func() {
		defer close(t.ended)
		t.err = guarded(func() error { return c.base.execute(ctx, base, base.pending(c.base.Mutants), method) })
	}()
}

// traceAhead has the base traced beside the head, once that has a seat, where the two can't collide.
// A change to no code seldom needs it. Its result may be nil.
func (c *Change) traceAhead(ctx context.Context, head *target, method *Method) *baseTrace {
	base := c.baseOf(head)
	if base == nil || head.runner.Language == "" || head.session.Jobs < 2 || !head.session.Sealed(head.test) || !slices.ContainsFunc(c.files, head.isCode) {
		return nil
	}
	t, like, admitted := &baseTrace{}, *method, method.admitted
	method.admitted = sync.OnceFunc(func() {
		t.start(ctx, c, base, like)
		admitted()
	})
	return t
}

// compare waits for the trace. The rule is nil if there is none.
func (t *baseTrace) compare(head *execution) (lossRule, error) {
	if t == nil {
		return nil, nil
	}
	select {
	case t.head <- head:
	case <-t.ended:
	}
	t.wait()
	return t.rule, t.err
}

func (t *baseTrace) wait() {
	<-t.ended
	t.cancel()
}

// end gives the trace up, if it has started.
func (t *baseTrace) end() {
	if t != nil && t.cancel != nil {
		t.cancel()
		t.wait()
	}
}
