package schema

// A Fuzz is the result of a fuzz block.
type Fuzz struct {
	// Passed says that the block is complete and found nothing.
	Passed bool `json:"passed"`
	// Complete says that every target was fuzzed, to the end of its time or to a finding.
	Complete bool `json:"complete"`
	// Incomplete gives the reasons why it is not.
	Incomplete []string `json:"incomplete,omitempty"`
	// Findings failed again when they were replayed.
	Findings []FuzzFinding `json:"findings"`
	Targets  []FuzzTarget  `json:"targets"`
	// Runs, NewCoverage and Seconds are sums over the targets.
	Runs        int64   `json:"runs"`
	NewCoverage int     `json:"new_coverage"`
	Seconds     float64 `json:"seconds"`
}

// A FuzzTarget says how the fuzzing of one target went.
type FuzzTarget struct {
	// Name is unique in the block.
	Name   string `json:"name"`
	Engine string `json:"engine"`
	File   string `json:"file"`
	// Status is failed after a finding, and errored when Problem says what went wrong.
	Status  StepStatus `json:"status"`
	Problem string     `json:"problem,omitempty"`
	// Unconfirmed is an input that failed while fuzzing and passed when replayed.
	Unconfirmed *FuzzFinding `json:"unconfirmed,omitempty"`

	// Runs counts the inputs that were tried, in so many Seconds.
	Runs          int64   `json:"runs"`
	Seconds       float64 `json:"seconds"`
	RunsPerSecond float64 `json:"runs_per_second"`
	// Coverage is in the fuzzer's own unit. NewCoverage is the part of it that the
	// seeds and the corpus of earlier runs did not reach.
	Coverage    int `json:"coverage"`
	NewCoverage int `json:"new_coverage"`
	// Corpus counts the inputs in the cache, and NewInputs those that this run added.
	Corpus    int `json:"corpus"`
	NewInputs int `json:"new_inputs"`
}

// A FindingKind says how an input broke its target.
type FindingKind string

// The kinds of finding. A failed check counts as a crash.
const (
	FindingCrash   FindingKind = "crash"
	FindingTimeout FindingKind = "timeout"
	FindingMemory  FindingKind = "memory"
)

// A FuzzFinding is an input that broke a target.
type FuzzFinding struct {
	// ID is the same for findings with one cause.
	ID     string      `json:"id"`
	Target string      `json:"target"`
	Kind   FindingKind `json:"kind"`
	// Error is one line, and Output is what the replay printed.
	Error  string `json:"error"`
	Output string `json:"output,omitempty"`
	// File and Line are where it failed in the project, where known.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`

	// Input is what the target was given: its bytes, or the fuzzer's own notation
	// when the target takes anything but one string of bytes.
	Input []byte `json:"input_base64"`
	// Encoded is the fuzzer's file for the input, where that differs from Input.
	Encoded   []byte `json:"encoded_base64,omitempty"`
	Minimized bool   `json:"minimized"`
	// Known says that an earlier run found this input, and it still fails.
	Known bool `json:"known,omitempty"`
	// Saved is the path of the fuzzer's file in the output folder.
	Saved string `json:"saved"`
	// Replay is a command line that runs the target on this input.
	Replay string `json:"replay"`
	// SeedFolder is where in the project the file becomes a seed of its target.
	SeedFolder string `json:"seed_folder,omitempty"`
	// AlsoIn names the other targets that failed from the same cause.
	AlsoIn []string `json:"also_in,omitempty"`
}
