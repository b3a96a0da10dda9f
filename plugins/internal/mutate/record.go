package mutate

import (
	"strings"
	"sync"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// settle records a mutant's status. killer may be nil.
func (c *campaign) settle(mutant *Mutant, status schema.MutantStatus, reason string, killer *engine.TestResult) {
	mutant.Status, mutant.Reason = status, brief(c.Secrets.Text(reason))
	if killer != nil {
		mutant.KilledBy = []int32{c.tests.index(killer)}
	}
	c.tally.add(1)
}

// brief keeps a reason from growing with what a mutant makes a test print.
func brief(reason string) string {
	const limit = 400
	if reason = strings.TrimSpace(reason); len(reason) > limit {
		reason = reason[:limit] + "…"
	}
	return strings.Clone(strings.ToValidUTF8(reason, ""))
}

// A tally shows progress across areas.
type tally struct {
	survey      *Survey
	mutex       sync.Mutex
	done, total int
}

func (t *tally) add(count int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.done += count
	t.survey.Observer.Progress(t.survey.Address, t.done, t.total, "mutants")
}

func (t *tally) finish() { t.add(t.total - t.done) }

// testNames numbers the tests that mutants refer to.
type testNames struct {
	mutex   sync.Mutex
	list    []schema.TestName
	indexes map[schema.TestName]int32
}

func (n *testNames) index(test *engine.TestResult) int32 {
	return n.indexOf(schema.TestName{File: test.File, Name: nameOf(test)})
}

func (n *testNames) indexOf(name schema.TestName) int32 {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if _, known := n.indexes[name]; !known {
		if n.indexes == nil {
			n.indexes = map[schema.TestName]int32{}
		}
		n.indexes[name], n.list = int32(len(n.list)), append(n.list, name)
	}
	return n.indexes[name]
}

func (n *testNames) at(index int32) schema.TestName {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.list[index]
}

func nameOf(test *engine.TestResult) string {
	if test.Name == "" {
		return test.ID
	}
	return test.Name
}
