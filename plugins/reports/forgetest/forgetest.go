// Package forgetest is a loopback server for tests. It answers as the documentation
// of GitHub's and GitLab's APIs for issues and comments says that they do.
package forgetest

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// The one repository that a Server has, and the one token that it takes.
const (
	Repository = "acme/shop"
	Token      = "loopback-token"
)

// An Issue is an issue, or with PullRequest a pull or merge request.
type Issue struct {
	Number      int
	Title, Body string
	Open        bool
	Labels      []string
	Comments    []Comment
	PullRequest bool
	// Foreign marks what someone other than the token's owner wrote.
	Foreign bool
}

// A Comment is a comment on an Issue.
type Comment struct {
	ID      int
	Body    string
	Foreign bool
}

// A Fault is an answer that the server gives once, in place of the usual one.
type Fault struct {
	// Method is that of the request to fail.
	Method  string
	Status  int
	Header  map[string]string
	Message string
	// TakesEffect has the request carried out all the same.
	TakesEffect bool
}

// A Server is one forge with one repository. It stops when its test ends.
type Server struct {
	// URL is the root of the API.
	URL string

	dialect  dialect
	mutex    sync.Mutex
	issues   []*Issue
	comments int
	writes   int
	requests int
	faults   []Fault
	readOnly bool
}

// GitHub starts a GitHub Enterprise Server, whose token is a workflow's.
func GitHub(t testing.TB) *Server { return start(t, github) }

// GitLab starts a self-managed GitLab.
func GitLab(t testing.TB) *Server { return start(t, gitlab) }

func start(t testing.TB, dialect dialect) *Server {
	server := &Server{dialect: dialect}
	listener := httptest.NewServer(http.StripPrefix(dialect.root, server.handler()))
	t.Cleanup(listener.Close)
	server.URL = listener.URL + dialect.root
	return server
}

// Env gives the variables that lead cupel's reports to this server, as NAME=value.
func (s *Server) Env() []string {
	return []string{s.dialect.apiVariable + "=" + s.URL, s.dialect.tokenVariable + "=" + Token}
}

// Add stores an issue or a pull request, and returns its number.
func (s *Server) Add(issue Issue) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.add(issue).Number
}

func (s *Server) add(issue Issue) *Issue {
	issue.Number, issue.Comments = len(s.issues)+1, slices.Clone(issue.Comments)
	for i := range issue.Comments {
		s.comments++
		issue.Comments[i].ID = s.comments
	}
	s.issues = append(s.issues, &issue)
	return &issue
}

// Issues returns every issue and pull request, oldest first.
func (s *Server) Issues() []Issue {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	issues := make([]Issue, len(s.issues))
	for i, issue := range s.issues {
		issues[i] = *issue
		issues[i].Comments = slices.Clone(issue.Comments)
	}
	return issues
}

// Writes counts the requests that changed something.
func (s *Server) Writes() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.writes
}

// Requests counts all requests.
func (s *Server) Requests() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests
}

// Fail queues faults, each for the next request with its method.
func (s *Server) Fail(faults ...Fault) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults = append(s.faults, faults...)
}

// DenyWrites makes the token read-only, like that of a fork's pull request.
func (s *Server) DenyWrites() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.readOnly = true
}
