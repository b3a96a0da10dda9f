// Package mutate finds a world's mutants and judges them. It knows no language: a language
// finds and weaves mutants, a runner runs the tests that it is given, and every decision about
// what a run of tests means is made here, once.
//
// # The truth, and the way round it
//
// The reference path defines each result: write the mutant into a copy of the project, and run
// the whole suite. The fast path must come to the same answer with less work. It builds once
// with every mutant behind a switch (mutant schemata; here, weaving), and runs trials in a warm
// worker. Whenever it can't be sure, it hands the mutant to the reference path.
//
//	Find ──► Analysis ──► for each target (one language, one suite), an execution:
//
//	  weave and trace the suite once                           weave.go, trace.go
//	        │                       │ the weaving fails, or leaves a mutant out
//	        ▼                       └──────────────────────────────────────────┐
//	  coverage.Map: which tests reach which mutant                             │
//	        │                                                                  │
//	        ├─ no test reaches it ───────────────► uncovered                   │
//	        ├─ its value never differs ──────────► survived                    │
//	        ├─ an earlier result still holds ────► as before   remember.go     │
//	        ▼                                                                  │
//	  search for a killer                                      search.go       │
//	    1. the likeliest test                                                  │
//	    2. the other tests that reach it                                       │
//	    3. each group (process) as a whole, unless it left no state            │
//	        │                 │                   │ the worker can't tell      │
//	        │ all pass        │ a test fails      └────────────────────────────┤
//	        ▼                 ▼                                                ▼
//	  did its code run   is that the mutant's doing?   blame.go        reference path
//	  again?  reach.go     needs other tests first?    order.go        reference.go
//	        │              flaky, or a collision?      flaky/
//	        ▼              a busy machine?             trial/
//	    survived              │ yes: killed, or timed out. No: the search goes on.
//
// A mutant that the fast path misses also takes the reference path if some test can only see it
// there: one that reads the source as text, or that the weaving breaks.
//
// # Jobs
//
// A job owns a workspace with the weaving and a worker in it, and a plain workspace for the reference
// path (workspaces.go). Jobs take their work from one agenda (agenda.go), and an execution takes on another
// whenever the run has a seat for one (dispatch.go, crew.go). If their tests turn out to collide, the
// execution starts again with one job (collision.go).
//
// # Changes
//
// Analysis.Since pairs the mutants with those of a base (follow/). Change.Test adds the mutants
// whose killers the change may have weakened (affected.go, impact/), and Change.Blame tells
// which missed mutants the base missed too.
//
// The tests run all of this against toy/, a language in which a thousand awkward suites take seconds.
package mutate
