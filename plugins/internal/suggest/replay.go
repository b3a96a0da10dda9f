package suggest

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/cupel/cupel/engine/witness"
)

// How long a driver may take to load the project, and for one case.
const (
	loadLimit = time.Minute
	caseLimit = 2 * time.Second
)

var errStopped = errors.New("a case ended its process, or did not end")

// A reply is a witness.Reply whose outcome is decoded only if it is needed.
type reply struct {
	witness.Reply
	Outcome json.RawMessage `json:"outcome"`
	took    time.Duration
}

func (r *reply) hasOutcome() bool { return len(r.Outcome) > 0 && string(r.Outcome) != "null" }

// A replayer keeps one process of a driver, and starts another when it must.
type replayer struct {
	driver *witness.Driver
	// alive lasts as long as its processes may.
	alive   context.Context
	channel io.ReadWriteCloser
	lines   chan []byte
	// loaded is the mutant that was on when the project was loaded, and used says that cases have run since.
	loaded int
	used   bool
	// restarts says that the driver can't load the project twice. loading is the least time that a new load has taken.
	restarts bool
	loading  time.Duration
	// onReply, if it is set, sees each reply.
	onReply func(*reply)
}

// stop ends the process, and returns its last words.
func (r *replayer) stop() error {
	if r.channel == nil {
		return nil
	}
	said := r.channel.Close()
	for range r.lines {
	}
	r.channel = nil
	return said
}

func (r *replayer) start(ctx context.Context, mutant int) (first *reply, err error) {
	_ = r.stop()
	alive, cancel := context.WithCancel(r.alive)
	defer context.AfterFunc(ctx, cancel)()
	defer time.AfterFunc(loadLimit, cancel).Stop()
	if r.channel, err = r.driver.Start(alive, mutant); err != nil {
		return nil, err
	}
	lines, from := make(chan []byte, 256), bufio.NewReaderSize(r.channel, 64<<10)
	go func() {
		defer cancel()
		defer close(lines)
		for {
			line, err := from.ReadBytes('\n')
			if err != nil {
				return
			}
			lines <- line
		}
	}()
	r.lines, r.loaded, r.used = lines, mutant, false
	return r.next(ctx, loadLimit)
}

func (r *replayer) next(ctx context.Context, limit time.Duration) (*reply, error) {
	began, timer := time.Now(), time.NewTimer(limit)
	defer timer.Stop()
	for {
		select {
		case line, open := <-r.lines:
			got := &reply{took: time.Since(began)}
			if !open {
				return nil, fmt.Errorf("%w: %w", errStopped, r.stop())
			}
			// The project may print as it loads.
			if !bytes.HasPrefix(line, []byte("{")) || json.Unmarshal(line, got) != nil {
				continue
			}
			if r.onReply != nil {
				r.onReply(got)
			}
			return got, nil
		case <-timer.C:
			_ = r.stop()
			return nil, errStopped
		case <-ctx.Done():
			_ = r.stop()
			return nil, context.Cause(ctx)
		}
	}
}

func (r *replayer) ask(ctx context.Context, mutant int, reload bool, cases [][]byte) (*reply, error) {
	request := fmt.Appendf(nil, "{\"mutant\":%d,\"reload\":%t,\"cases\":[%s]}\n", mutant, reload, bytes.Join(cases, []byte(",")))
	// A process that has stopped reading shows as one that gives no reply.
	go r.channel.Write(request) //nolint:errcheck
	return r.next(ctx, loadLimit)
}

// load gives the process a project in which nothing has run, and that was loaded with a mutant on.
func (r *replayer) load(ctx context.Context, mutant int) (err error) {
	began, again := time.Now(), r.channel != nil
	if again && !r.used && r.loaded == mutant {
		return nil
	}
	if again && !r.restarts {
		var got *reply
		if got, err = r.ask(ctx, mutant, true, nil); err != nil {
			return err
		}
		r.restarts, r.loaded, r.used = got.Stale, mutant, false
	}
	if !again || r.restarts {
		_, err = r.start(ctx, mutant)
	}
	if took := time.Since(began); again && (r.loading == 0 || took < r.loading) {
		r.loading = took
	}
	return err
}

// A freshness says when the project is loaded anew before some cases.
type freshness int

const (
	// switched is for a mutant that can be switched on at any time.
	switched freshness = iota
	// loadedWith is for one that must be on from the start.
	loadedWith
	// fresh is for cases that must not see what others left behind.
	fresh
)

// run replays cases. With errStopped, it returns the replies before the case at fault. With errLoad, none.
func (r *replayer) run(ctx context.Context, mutant int, need freshness, cases [][]byte) (replies []*reply, err error) {
	switch other := r.loaded != mutant; {
	case need == fresh, need == loadedWith && (other || r.channel == nil):
		err = r.load(ctx, mutant)
	case r.channel == nil, other && r.loaded != 0:
		err = r.load(ctx, 0)
	}
	if err == nil {
		r.used = true
		_, err = r.ask(ctx, mutant, false, cases)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s", errLoad, err.Error())
	}
	for range cases {
		got, err := r.next(ctx, caseLimit)
		if err != nil {
			return replies, err
		}
		replies = append(replies, got)
	}
	return replies, nil
}

var errLoad = errors.New("the project can't be loaded for a replay")

// loadsQuickly reports whether a new load for each mutant is worth its time. It shows what caches hide.
func (r *replayer) loadsQuickly() bool { return r.loading < 40*time.Millisecond }
