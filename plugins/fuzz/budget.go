package fuzz

import "time"

// shortestRound is the least time that is worth starting a fuzzer for.
const shortestRound = time.Second

// A budget is the fuzzing time of one part. Building, loading, replaying and minimising
// are not charged to it.
type budget struct {
	// perTarget and total are zero when they set no limit.
	perTarget, total time.Duration
}

// newBudget gives a part that has so many of all targets its share of the total.
func newBudget(given settings, targets, all int) budget {
	b := budget{given.PerTarget.Duration, given.Total.Duration / time.Duration(all) * time.Duration(targets)}
	if b == (budget{}) {
		b.perTarget = defaultPerTarget
	}
	return b
}

// first is the time that each of so many targets starts with.
func (b budget) first(targets int) time.Duration {
	share := max(b.total/time.Duration(targets), shortestRound)
	if b.total == 0 || b.perTarget != 0 && b.perTarget < share {
		return b.perTarget
	}
	return share
}

// further is the extra time for each of so many targets that are still going,
// when all have spent so much and the busiest of these has had so much. It is
// zero when nothing is left.
func (b budget) further(going int, spent, busiest time.Duration) time.Duration {
	if going == 0 {
		return 0
	}
	share := (b.total - spent) / time.Duration(going)
	if b.perTarget != 0 {
		share = min(share, b.perTarget-busiest)
	}
	if share < shortestRound {
		return 0
	}
	return share
}
