package schema

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"
)

// A DropState is what a drop verdict carries from run to run.
type DropState struct {
	// Of is the address of the mutation block.
	Of string `json:"of"`
	// Last is the latest complete run of the default branch.
	Last *Measurement `json:"last,omitempty"`
	// Before is the run before the fall. It is set until the scores are back.
	Before *Measurement `json:"before,omitempty"`
	// Cause says why the scores are under those of Before. It is empty where that is unknown.
	Cause string `json:"cause,omitempty"`
	// IssueUnread says that this run could not ask the issue for an earlier drop.
	IssueUnread bool `json:"issue_unread,omitempty"`
}

// A Measurement is what a drop verdict keeps of one run.
type Measurement struct {
	Method     string    `json:"method"`
	Score      *float64  `json:"score"`
	LogicScore *float64  `json:"logic_score"`
	TotalScore *float64  `json:"total_score,omitempty"`
	Commit     string    `json:"commit,omitempty"`
	Started    time.Time `json:"started"`
	// LogicSurvivors counts them by file and function. It is null where unknown.
	LogicSurvivors map[string]map[string]int `json:"logic_survivors"`
	// Mutants counts them by file and function. It is left out where unknown.
	Mutants map[string]map[string]Catch `json:"mutants,omitempty"`
}

// A Catch counts the mutants that the tests detected, and those that survived or were uncovered.
type Catch struct {
	Caught int `json:"caught,omitempty"`
	Missed int `json:"missed,omitempty"`
}

// ID names the open drop for as long as it lasts. It is empty when there is none.
func (s DropState) ID() string {
	if s.Before == nil {
		return ""
	}
	hash := sha256.Sum256(fmt.Appendln(nil, s.Of, s.Before.Commit, s.Before.Started.UnixNano()))
	return fmt.Sprintf("%x", hash[:4])
}

// Drop decodes the state of a drop verdict. It is empty when the verdict has none.
func (v Verdict) Drop() (DropState, error) {
	var state DropState
	if len(v.State) == 0 {
		return state, nil
	}
	if err := json.Unmarshal(v.State, &state); err != nil {
		return DropState{}, fmt.Errorf("the state of the drop verdict is damaged: %w", err)
	}
	return state, nil
}

// OnDefaultBranch reports whether a run is of the default branch itself. A project
// without git has no other.
func (r Run) OnDefaultBranch() bool {
	return r.Branch == r.DefaultBranch && r.PullRequest == 0 && r.Event != "pull_request"
}
