package engine

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/internal/port"
	"github.com/cupel/cupel/engine/internal/sandbox"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

// toolCaches are where package managers and build tools keep what they would otherwise fetch for each mutant.
var toolCaches = []string{"~/.npm", "~/.m2", "~/.gradle", "~/.cargo", "~/.nuget", "~/.ivy2", "~/.ccache"}

// A site is what one suite has in one workspace beside the files: its sandbox and its services.
// It is the suite's process.Launcher, and opens the sandbox for the first process.
type site struct {
	session   *Session
	workspace *world.Workspace
	test      Test
	environ   []string
	services  []*service

	// mutex guards the box, as a runner may start processes side by side.
	mutex       sync.Mutex
	confinement confinement
	box         *sandbox.Box
	// subject is that of the tests under way, else Unchanged.
	subject Subject
	// allowed is a folder that a stage lets its processes change, or empty.
	allowed string
	// cachesFilled says that tests have used the caches' layers since the caches were last shared.
	cachesFilled bool
	// mutating guards the installed dependencies too. Other stages switch or edit them.
	mutating bool
	// trying says that Fit is at work, so the confinement is not yet the suite's.
	trying bool
}

func (s *Session) newSite(test Test, workspace *world.Workspace) *site {
	place := &site{session: s, workspace: workspace, test: test, environ: s.Environ(workspace), subject: Unchanged}
	for _, address := range test.Services {
		next := newService(place, address)
		place.services, place.environ = append(place.services, next), append(place.environ, next.environ()...)
	}
	place.environ = append(place.environ, entries(test.Env)...)
	return place
}

// guarded returns the folders that hold most of what the user would miss.
func (s *site) guarded() []string { return realPaths("~/", s.workspace.Origin, os.TempDir()) }

func (s *site) plan() sandbox.Plan {
	w, isolator := s.workspace, s.session.isolator
	plan := sandbox.Plan{
		Level: s.confinement.level, OwnNetwork: s.confinement.ownNetwork, Learn: s.confinement.learning, Servers: len(s.services) > 0,
		Own:      realPaths(filepath.Dir(w.Dir), w.Scratch, w.Cache, w.Temp, s.allowed),
		Writable: realPaths(slices.Concat(isolator.Writable, s.confinement.learnt)...),
		Guarded:  s.guarded(),
		Caches:   isolator.Caches,
	}
	if s.mutating {
		folders, spared := w.Shared()
		plan.Installed, plan.Spared, plan.Project = realPaths(folders...), spared, lo.FirstOrEmpty(realPaths(w.Dir))
	}
	for _, service := range s.services {
		plan.Own = append(plan.Own, realPaths(service.dir)...)
	}
	plan.Repository = lo.FirstOrEmpty(realPaths(w.Repository()))
	for _, language := range s.session.Plugins.Languages {
		if language.Ecosystem.Caches != nil {
			plan.Caches = slices.Concat(plan.Caches, language.Ecosystem.Caches(s.environ))
		}
	}
	// Landlock can't take back what a mutant adds, which only a compiler's cache is proof against.
	if own, err := os.UserCacheDir(); err == nil && plan.Level == schema.Namespaces {
		plan.Caches = slices.Concat(plan.Caches, toolCaches, []string{own})
	}
	plan.Caches = realPaths(plan.Caches...)
	return plan
}

// open returns nil where there is no isolation.
func (s *site) open() (_ *sandbox.Box, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.box != nil && !s.box.Broken() || s.confinement.level == schema.NoIsolation {
		return s.box, nil
	}
	s.closeBox()
	for _, folder := range slices.Concat(s.session.isolator.Writable, s.session.isolator.Caches) {
		err = errors.Join(err, os.MkdirAll(expandHome(folder), 0o755))
	}
	if err == nil {
		s.box, err = sandbox.Open(s.plan())
	}
	if err != nil {
		return nil, fmt.Errorf("can't isolate the tests (%s sets a lower level): %w", ceilingVariable, err)
	}
	s.cachesFilled = true
	return s.box, nil
}

func (s *site) closeBox() {
	if s.box != nil {
		s.box.Close()
		s.box = nil
	}
}

func (s *site) launcher() (process.Launcher, error) {
	box, err := s.open()
	if box == nil {
		return process.Direct, err
	}
	return box, nil
}

func (s *site) Launch(command process.Command) (process.Child, error) {
	launcher, err := s.launcher()
	if err != nil {
		return nil, err
	}
	return launcher.Launch(command)
}

func (s *site) Listen() (net.Listener, error) {
	launcher, err := s.launcher()
	if err != nil {
		return nil, err
	}
	return launcher.Listen()
}

// confine ends all of the site's processes, unless that is the confinement that they have.
func (s *site) confine(next confinement) {
	if !next.equal(s.confinement) {
		s.stop()
	}
	s.confinement = next
}

func (s *site) stop() {
	for _, service := range slices.Backward(s.services) {
		service.stop()
	}
	s.closeBox()
}

// Reset drops what tests wrote outside the workspace, and puts the services back.
func (s *site) Reset() (changed bool, err error) {
	if changed, err = s.dropWrites(); err != nil || !slices.ContainsFunc(s.services, (*service).isUp) {
		return changed, err
	}
	if err := s.resetServices(); err != nil {
		return changed, err
	}
	_, err = s.dropWrites()
	return changed, err
}

func (s *site) dropWrites() (bool, error) {
	if s.box == nil || s.box.Broken() {
		return false, nil
	}
	files, caches, err := s.box.Reset()
	s.cachesFilled = s.cachesFilled || caches
	return files || caches, err
}

// Close leaves no process.
func (s *site) Close() error {
	s.stop()
	for _, service := range s.services {
		port.Release(service.port)
	}
	return nil
}
