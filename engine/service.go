package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"path/filepath"
	"sync"
	"time"

	"github.com/cupel/cupel/engine/internal/folder"
	"github.com/cupel/cupel/engine/internal/port"
	"github.com/cupel/cupel/engine/process"
)

// A service is one worker's server.
type service struct {
	serviceSettings
	address string
	site    *site
	// pristine is a copy of dir as setup left it.
	dir, pristine string
	// owner is nil where the server runs as cupel's own user.
	owner *process.User
	port  int
	// problem keeps it from starting, for good.
	problem error

	// alive is the context of the latest tests, for the reset that follows them.
	alive  context.Context
	server *process.Process
	log    *serviceLog
	// prepared says that pristine is filled, and used that tests have run since the last reset.
	prepared, used bool
}

func newService(site *site, address string) *service {
	s := &service{address: address, site: site}
	s.problem = site.session.Policy.Block(address).Decode(&s.serviceSettings)
	if s.problem == nil {
		s.problem = s.makeFolder()
	}
	if s.problem == nil {
		s.port, s.problem = port.Take()
	}
	return s
}

func (s *service) makeFolder() error {
	parent := ""
	if s.User != "" && os.Geteuid() == 0 {
		account, err := user.Lookup(s.User)
		if err != nil {
			return fmt.Errorf("%s: %w", s.address, err)
		}
		// Root's own temporary folder may be closed to that user.
		s.owner, parent = new(process.User), "/tmp"
		if _, err := fmt.Sscan(account.Uid+" "+account.Gid, &s.owner.UID, &s.owner.GID); err != nil {
			return err
		}
	}
	temp, err := s.site.workspace.MakeTemp(parent)
	if err != nil {
		return err
	}
	s.dir, s.pristine = filepath.Join(temp, "data"), filepath.Join(temp, "pristine")
	if err := errors.Join(os.Chmod(temp, 0o711), os.Mkdir(s.dir, 0o700), os.Mkdir(s.pristine, 0o700)); err != nil || s.owner == nil {
		return err
	}
	return os.Chown(s.dir, int(s.owner.UID), int(s.owner.GID))
}

func (s *service) isUp() bool {
	if s.server == nil {
		return false
	}
	select {
	case <-s.server.Ended():
		return false
	default:
		return true
	}
}

// start starts the server anew, from the folder as setup left it.
func (s *service) start(ctx context.Context) error {
	s.stop()
	s.log, s.used = new(serviceLog), false
	if err := s.prepare(ctx); err != nil {
		return err
	}
	spec := s.serverSide(s.Command)
	spec.Timeout, spec.Tee = 0, s.log
	server, err := process.Start(context.WithoutCancel(ctx), spec)
	if err != nil {
		return err
	}
	s.server = server
	go io.Copy(s.log, server.Stdout) //nolint:errcheck // It ends with the server.
	if err := s.await(ctx); err != nil {
		return err
	}
	return s.each(ctx, "seed", s.Seed, s.client)
}

func (s *service) prepare(ctx context.Context) error {
	if s.prepared {
		return folder.Sync(s.pristine, s.dir)
	}
	if err := folder.Empty(s.dir); err != nil {
		return err
	}
	if err := s.each(ctx, "setup", s.Setup, s.serverSide); err != nil || len(s.Reset) > 0 {
		return err
	}
	s.prepared = true
	return folder.Sync(s.dir, s.pristine)
}

func (s *service) await(ctx context.Context) error {
	deadline := time.After(s.Timeout.Duration)
	for pause := 5 * time.Millisecond; ; pause = min(pause*5/4, 250*time.Millisecond) {
		why := s.probe(ctx)
		if why == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.server.Ended():
			return fmt.Errorf("it exited %d before it was ready", s.server.Stop().ExitCode)
		case <-deadline:
			return fmt.Errorf("it was not ready within %s: %w", s.Timeout, why)
		case <-time.After(pause):
		}
	}
}

func (s *service) probe(ctx context.Context) error {
	if s.Ready != nil {
		_, err := process.Output(ctx, s.client(s.Ready))
		return err
	}
	if box := s.site.box; box != nil && box.Answers(s.port) || box == nil && port.Dial(s.port) == nil {
		return nil
	}
	return errors.New("nothing listens on $CUPEL_SERVICE_PORT. If it has another port, give it a `ready` command")
}

// stop lets the server clear up what it has outside its folder, such as shared memory.
func (s *service) stop() {
	if s.server != nil {
		s.server.Interrupt(3 * time.Second)
		s.server = nil
	}
}

// restore makes sure that the server is up, and has nothing of any tests.
func (s *service) restore() (err error) {
	if s.problem != nil {
		return s.problem
	}
	if s.isUp() && len(s.Reset) > 0 {
		s.used = false
		if err = s.each(s.alive, "reset", s.Reset, s.client); err == nil {
			return nil
		}
	}
	// A mutant may have broken what the reset needs. If it fails on a new server too, it never works.
	failedReset := err != nil
	if err = s.start(s.alive); err == nil && failedReset {
		err = s.each(s.alive, "reset", s.Reset, s.client)
	}
	if err == nil || s.alive.Err() != nil {
		return context.Cause(s.alive)
	}
	s.stop()
	s.problem = fmt.Errorf("%s: %w\nIts log:\n%s", s.address, err, cmp.Or(process.Tail(s.log.String(), 30), "(empty)"))
	return s.problem
}

func (s *site) startServices(ctx context.Context) error {
	for _, service := range s.services {
		if service.alive = ctx; service.used || !service.isUp() {
			if err := service.restore(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *site) resetServices() error {
	for _, service := range s.services {
		// The next run of tests will see to one whose context has ended.
		if service.used = true; service.isUp() && service.alive.Err() == nil {
			if err := service.restore(); err != nil {
				return err
			}
		}
	}
	return nil
}

// A serviceLog takes both of a server's streams.
type serviceLog struct {
	mutex  sync.Mutex
	window process.Window
}

func (l *serviceLog) Write(chunk []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.window.Write(chunk)
}

func (l *serviceLog) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.window.String()
}
