// Package worker is the kit from which a runner builds its engine.Worker. The runner knows its
// framework. The kit has what is the same for every framework:
//
//	Request      what a trial asks of the helper inside the tests' process        request.go
//	Server       a helper that stays, and runs one trial after another            server.go
//	Pool         the servers of one worker, and which of them takes a trial       pool.go
//	Baseline     where a trial may start, and its budget of steps and time        baseline.go
//	Rehearsals   the shortcuts that have been seen to work without a mutant       rehearsal.go
//
// # A trial
//
//	Baseline.StartPoint    the latest point that comes before the mutant's first use
//	        ▼
//	Pool.Latest            a server that waits there or earlier, started if need be
//	        ▼
//	write the Request to its file, and empty the event log
//	        ▼
//	Server.Run, or process.Run if there is no server: both give a process.Result
//	        ▼
//	read the event log, and let the Result explain what the log does not
//
// The request and the events are files, and the same with a server or without. So the child
// processes of a test find them too, and the events outlast a process that dies.
//
// # The protocol
//
// cupel writes one line, and the server answers with one:
//
//	{"timeout": SECONDS}
//	\x00cupel {"exit": CODE}
//
// The server answers the first line when it is ready, and never unasked. For each further line it reads the request's
// file and runs that trial. Whatever comes before an answer's tag is the tests' output. The type
// reply has the other fields of an answer, all of which may be left out.
//
// A server that dies, passes its time limit or says that it is spent is started again for the next
// trial. One that never gets ready is given up, with a note to the user.
//
// # The budget
//
// The judge asks for a trial with the steps that its tests took without a mutant, and with a time
// limit (see trial.TimeLimit). Steps find most endless loops, and a busy machine does not change
// them. The clock is for what counts no steps. A sandbox ends a stuck trial before it (see process.Watcher).
//
//	steps   50 × (those of the tests + those outside any test)
//	        + 2 × those of the largest group, whose caches a test that runs alone has to fill
//	        + the runner's spare steps, which are more where a step takes less time
//
//	time    the judge's limit
//	        + 3 × a group's share of the start-up, if the trial has to load its tests
//	        + 2 × the whole start-up, up to a minute, if it is a new process
//
// Package conformance checks a runner, with its real tool, for the faults of fast workers.
package worker
