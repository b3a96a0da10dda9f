package slots

import (
	"context"
	"testing"
	"time"
)

func gets(p *Pool, claim Claim) (release func(), ok bool) {
	ctx, cancel := context.WithTimeout(context.Background(), 50*time.Millisecond)
	defer cancel()
	release, err := p.Acquire(ctx, claim)
	return release, err == nil
}

func TestOnlyLoansGetTheSlotsThatIdleCoresAllow(t *testing.T) {
	t.Parallel()
	p := New(1)
	first, _ := gets(p, Core)
	if _, ok := gets(p, Loan); ok {
		t.Fatal("a loan came before the cores were seen to be idle")
	}
	p.adjust(0, 0, 100)
	if _, ok := gets(p, Core); ok {
		t.Fatal("a second core came from a pool of one")
	}
	second, ok := gets(p, Loan)
	if !ok {
		t.Fatal("idle cores gave no loan")
	}
	first()
	first()
	if _, ok := gets(p, All); ok {
		t.Fatal("all slots came while a loan was out")
	}
	second()
	if _, ok := gets(p, All); !ok {
		t.Fatal("all slots did not come back")
	}
}

func TestTheWidthFollowsTheWorkAndTheMemory(t *testing.T) {
	t.Parallel()
	p := New(2)
	for i, step := range []struct {
		held     int
		runnable float64
		resident uint64
		width    int
	}{
		{2, 1.9, 1, 2}, {2, 0.1, 1, 4}, {2, 0.1, 1, 4}, {4, 0.1, 30, 4}, {4, 1, 1, 8},
		{8, 3.5, 1, 7}, {7, 0, 60, 6}, {30, 0, 1, 32},
	} {
		p.held[Loan] = step.held
		if p.adjust(step.runnable, step.resident, 100); p.Width() != step.width {
			t.Errorf("step %d: the width is %d, not %d", i, p.Width(), step.width)
		}
	}
}
