//go:build linux && (amd64 || arm64)

package activity

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const forever = time.Duration(math.MaxInt64)

// Asleep reports whether nothing will wake any descendant of a process for some time: each thread waits
// for another, or for a later timer. Unless sealed says that no peer can be outside, a socket might.
func Asleep(root int, span time.Duration, sealed bool) bool {
	// Two looks between which no thread ran show one moment.
	first, asleep := look(root, span, sealed)
	if !asleep || len(first) == 0 {
		return false
	}
	second, asleep := look(root, span, sealed)
	return asleep && maps.Equal(first, second)
}

// look returns what the scheduler has given each thread so far, unless one may wake.
func look(root int, span time.Duration, sealed bool) (turns map[thread]string, asleep bool) {
	turns = map[thread]string{}
	for next := range threads(root) {
		if stat := next.read("stat"); next.process == root || len(stat) > 0 && stat[stateField] == "Z" {
			continue
		}
		turns[next] = strings.Join(next.read("schedstat"), " ")
		if turns[next] == "" || next.wait() < span || next.id == next.process && next.mayBeWoken(sealed) {
			return nil, false
		}
	}
	return turns, true
}

// A timeout says how long a system call waits, by its arguments.
type timeout func(t thread, args []uint64) time.Duration

var waits = map[uint64]timeout{
	unix.SYS_FUTEX:           futexWait,
	unix.SYS_CLOCK_NANOSLEEP: clockSleep,
	unix.SYS_READ:            pipeRead,
	unix.SYS_NANOSLEEP:       pointedTo(0, time.Nanosecond),
	unix.SYS_EPOLL_PWAIT:     milliseconds(3),
	unix.SYS_EPOLL_PWAIT2:    pointedTo(3, time.Nanosecond),
	unix.SYS_PPOLL:           pointedTo(2, time.Nanosecond),
	unix.SYS_PSELECT6:        pointedTo(4, time.Nanosecond),
	unix.SYS_RT_SIGTIMEDWAIT: pointedTo(2, time.Nanosecond),
	unix.SYS_WAIT4:           untimed,
	unix.SYS_WAITID:          untimed,
	unix.SYS_RT_SIGSUSPEND:   untimed,
}

// wait returns the timeout of the call that a thread is in. It is zero for any that is not known to wait.
func (t thread) wait() time.Duration {
	words := t.read("syscall")
	if len(words) < 7 {
		return 0
	}
	numbers := make([]uint64, len(words))
	for i, word := range words {
		numbers[i] = number(word)
	}
	for _, known := range []map[uint64]timeout{waits, olderWaits} {
		if length := known[numbers[0]]; length != nil {
			return length(t, numbers[1:])
		}
	}
	return 0
}

func untimed(thread, []uint64) time.Duration { return forever }

func milliseconds(place int) timeout {
	return func(_ thread, args []uint64) time.Duration {
		if given := int32(args[place]); given >= 0 {
			return time.Duration(given) * time.Millisecond
		}
		return forever
	}
}

// pointedTo reads a timespec or a timeval, whose second field counts some unit.
func pointedTo(place int, unit time.Duration) timeout {
	return func(t thread, args []uint64) time.Duration {
		if args[place] == 0 {
			return forever
		}
		var value [16]byte
		local := unix.Iovec{Base: &value[0], Len: uint64(len(value))}
		// What can't be read stays zero.
		_, _ = unix.ProcessVMReadv(t.id, []unix.Iovec{local}, []unix.RemoteIovec{{Base: uintptr(args[place]), Len: len(value)}}, 0)
		seconds, rest := binary.NativeEndian.Uint64(value[:]), binary.NativeEndian.Uint64(value[8:])
		if seconds >= uint64(forever/time.Second) {
			return forever
		}
		return time.Duration(seconds)*time.Second + time.Duration(rest)*unit
	}
}

// until turns a time on a clock into the wait that is left.
func until(deadline time.Duration, clock int32) time.Duration {
	var now unix.Timespec
	if unix.ClockGettime(clock, &now) != nil {
		return 0
	}
	return deadline - time.Duration(now.Nano())
}

func futexWait(t thread, args []uint64) time.Duration {
	const wait, waitBitset, operation, realtime = 0, 9, 0x7f, 0x100
	length := pointedTo(3, time.Nanosecond)(t, args)
	switch {
	case args[1]&operation == wait:
		return length
	case args[1]&operation != waitBitset:
		return 0
	case args[1]&realtime != 0:
		return until(length, unix.CLOCK_REALTIME)
	}
	return until(length, unix.CLOCK_MONOTONIC)
}

func clockSleep(t thread, args []uint64) time.Duration {
	length := pointedTo(2, time.Nanosecond)(t, args)
	if args[1]&unix.TIMER_ABSTIME != 0 {
		return until(length, int32(args[0]))
	}
	return length
}

// pipeRead leaves out sockets, whose timeouts are no argument.
func pipeRead(t thread, args []uint64) time.Duration {
	if target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", t.process, args[0])); strings.HasPrefix(target, "pipe:") {
		return forever
	}
	return 0
}

// mayBeWoken reports whether a process has a timer that no argument shows, or a peer out of sight.
func (t thread) mayBeWoken(sealed bool) bool {
	// A runtime that catches every signal has no use for an alarm.
	status := t.read("status")
	if at := slices.Index(status, "SigCgt:"); at < 0 || catches(status[at+1], unix.SIGALRM) && !catches(status[at+1], unix.SIGVTALRM) {
		return true
	}
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", t.process))
	return slices.ContainsFunc(files, func(file string) bool {
		target, _ := os.Readlink(file)
		return target == "anon_inode:[timerfd]" || !sealed && strings.HasPrefix(target, "socket:")
	})
}

func catches(mask string, signal unix.Signal) bool { return number("0x"+mask)>>(signal-1)&1 != 0 }
