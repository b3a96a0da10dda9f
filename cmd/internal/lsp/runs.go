package lsp

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"
	"go.lsp.dev/protocol"

	"github.com/cupel/cupel/cmd/internal/watch"
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

// lookEvery is how soon the results of a run in a terminal show in the editor.
const lookEvery = 500 * time.Millisecond

// followOutput shows the results in the output folder, whoever writes them.
func (s *server) followOutput() {
	var seen time.Time
	for ticks := time.Tick(lookEvery); ; {
		var written time.Time
		for _, name := range []string{engine.ResultFile, engine.MutantsFile} {
			if info, err := os.Stat(filepath.Join(s.project.Out, name)); err == nil {
				written = lo.Latest(written, info.ModTime())
			}
		}
		if !written.Equal(seen) {
			seen = written
			results, err := s.project.Results()
			if err != nil {
				s.log(err.Error())
			}
			if s.show(results) && results != nil {
				s.progress.say(s.alive, "Getting ready for the next test")
				offer(s.requests, watch.Request{Known: results.Mutants})
			}
		}
		select {
		case <-s.alive.Done():
			return
		case <-ticks:
		}
	}
}

func (s *server) serveLoop() {
	loop := watch.Loop{Open: s.project.Open, Display: &display{server: s}, OnlySurvivors: true}
	// It returns no error to an editor.
	_ = loop.Serve(s.alive, s.requests)
}

func (s *server) log(text string) {
	_ = s.client.LogMessage(s.alive, &protocol.LogMessageParams{Type: protocol.MessageTypeInfo, Message: valid(text)})
}

// A display is the editor's watch.Display.
type display struct {
	*server
	// asked says that the user asked for the run, and so waits for an answer.
	asked bool
	// failure is the last that was shown. Each save would repeat it.
	failure string
}

func (d *display) Began(changed []string) {
	d.asked = len(changed) == 0
	d.progress.say(d.alive, "Testing mutants")
}

func (d *display) Killed(_ *schema.Mutants, mutant schema.Mutant, killer schema.TestName) {
	d.progress.say(d.alive, fmt.Sprintf("%s kills %s", killer.Name, mutant.ID))
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.findings.previewed[mutant.ID] = true
	d.publish(d.absolute(mutant.File))
}

func (d *display) Warn(err error) { d.log("No preview: " + err.Error()) }

func (d *display) Ended(results *engine.Results, err error) {
	failure, news := "", ""
	if err != nil {
		failure = err.Error()
	}
	if results != nil {
		d.show(results)
		news = fmt.Sprintf("The tests miss %s.", english.Plural(len(summary.Remaining(results)), "mutant", ""))
		if own := cmp.Or(results.Own, results).Mutants; own == nil || !lo.SomeBy(own.List, func(m schema.Mutant) bool { return m.Status != schema.Pending }) {
			step, _ := lo.Find(results.Steps, func(step schema.Step) bool { return step.Status == schema.StepErrored })
			failure = cmp.Or(failure, step.Reason)
		}
	} else {
		d.dropPreview()
	}
	switch d.progress.say(d.alive, cmp.Or(failure, news)); {
	case failure != "" && (d.asked || failure != d.failure):
		d.tell(protocol.MessageTypeWarning, failure)
	case d.asked:
		d.tell(protocol.MessageTypeInfo, news)
	}
	d.failure, d.asked = failure, false
}

// dropPreview shows again what no run has confirmed as killed.
func (s *server) dropPreview() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	clear(s.findings.previewed)
	for file := range s.findings.byFile {
		s.publish(s.absolute(file))
	}
}

func (d *display) Ready() { d.progress.end(d.alive) }

// A progress is a line in the editor's status bar. It waits for the editor, so no handler may use it in its turn.
type progress struct {
	client protocol.Client
	wanted bool

	mutex sync.Mutex
	token protocol.ProgressToken
}

func (p *progress) say(ctx context.Context, text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	text = valid(text)
	if p.token != nil {
		p.send(ctx, protocol.WorkDoneProgressReport{Kind: "report", Message: &text})
		return
	}
	token := protocol.String(lo.RandomString(16, lo.LettersCharset))
	if p.wanted && p.client.WorkDoneProgressCreate(ctx, &protocol.WorkDoneProgressCreateParams{Token: token}) == nil {
		p.token = token
		p.send(ctx, protocol.WorkDoneProgressBegin{Kind: "begin", Title: "cupel", Message: &text})
	}
}

func (p *progress) end(ctx context.Context) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.token != nil {
		p.send(ctx, protocol.WorkDoneProgressEnd{Kind: "end"})
	}
	p.token = nil
}

func (p *progress) send(ctx context.Context, value any) {
	// Nothing depends on the display.
	_ = p.client.Progress(ctx, &protocol.ProgressParams{Token: p.token, Value: lo.Must(protocol.Marshal(value))})
}
