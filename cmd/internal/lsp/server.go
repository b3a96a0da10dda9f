// Package lsp is `cupel lsp`: a language server for policies, and for the mutants in source files.
//
//	server.go, text.go          the connection, and the editor's texts
//	policy.go                   a policy's faults, as it is typed
//	outline.go, reference.go    where the cursor is in a policy, and what each name there means
//	assist.go                   completion, hover and definitions
//	mutants.go, follow.go       diagnostics for missed mutants, which follow edits
//	actions.go, accept.go       retest, accept, apply the suggested test
//	runs.go                     results from the output folder, and from package watch
package lsp

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/samber/lo"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/cupel/cupel/cmd/internal/watch"
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// A Host is what the command line lends the server.
type Host struct {
	Version string
	Plugins *engine.Registry
	// Kinds are all blocks that a policy can have.
	Kinds []schema.Kind
	// Project opens the one in the editor's folder, which may be empty.
	Project func(folder string) (*Project, error)
}

// A Project has absolute paths without links.
type Project struct {
	Root, Out, Policy string
	// Check loads a policy file, with some texts in place of the files at their paths. It returns the
	// files that it read. Unless fetch is set, it asks no other repository for an import.
	Check func(ctx context.Context, path string, edited map[string][]byte, fetch bool) (map[string]*hcl.File, hcl.Diagnostics)
	// Results reads the output folder.
	Results func() (*engine.Results, error)
	Open    func(context.Context, watch.Pick) (*watch.Run, error)
	// Suggest returns the whole new texts, by path from the root, of the files that a test for a mutant changes.
	Suggest func(ctx context.Context, id string) (map[string]string, error)
}

// A server handles messages one at a time, in order. What takes long goes on in the background.
type server struct {
	protocol.UnimplementedServer
	Host
	client protocol.Client
	// alive ends with the connection, and background has what must end before Serve does.
	alive      context.Context
	stop       context.CancelFunc
	background sync.WaitGroup

	// These are set by Initialize. folder is the root as the editor names it.
	project  *Project
	folder   string
	progress progress
	// requests go to the loop, and checks to the checker of policies, where true lets it fetch.
	requests chan watch.Request
	checks   chan bool

	mutex sync.Mutex
	// open has the editor's documents, by path.
	open     map[string]*document
	shutDown bool
	// policies has the files that the last check read, and faults what it found, by path.
	policies map[string]*hcl.File
	faults   map[string][]protocol.Diagnostic
	findings findings
}

// Serve speaks with one editor. It reports whether the editor asked it to shut down before it left.
func Serve(ctx context.Context, stream io.ReadWriteCloser, host Host) (orderly bool) {
	s := &server{Host: host, open: map[string]*document{}, requests: make(chan watch.Request, 64), checks: make(chan bool, 64)}
	s.alive, s.stop = context.WithCancel(ctx)
	connection := jsonrpc2.NewConn(jsonrpc2.NewStream(stream), jsonrpc2.WithCodec(codec{}))
	s.client = protocol.ClientDispatcher(connection)
	connection.Go(s.alive, s.handle)
	select {
	case <-connection.Done():
	case <-s.alive.Done():
	}
	s.stop()
	s.background.Wait()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.shutDown
}

// codec is the one of protocol.NewServer, which would handle edits out of their order.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error)     { return protocol.Marshal(value) }
func (codec) Unmarshal(data []byte, into any) error { return protocol.Unmarshal(data, into) }

const notInitialized = -32002

func (s *server) handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	isCall, method := request.IsCall(), request.Method()
	answer, err := engine.Guarded(func() (any, error) {
		if s.project == nil && method != protocol.MethodInitialize && method != protocol.MethodExit {
			return nil, jsonrpc2.NewError(notInitialized, "the server has not been initialized")
		}
		return protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)(ctx, request)
	})
	if !isCall {
		// The error of a notification would end the connection.
		return nil, nil
	}
	return answer, err
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (_ *protocol.InitializeResult, err error) {
	if s.project != nil {
		return nil, errors.New("the server has been initialized already")
	}
	//nolint:staticcheck // Some editors send only the older field.
	root := lo.FromPtr(params.RootURI)
	if folders, _ := params.WorkspaceFolders.Get(); len(folders) > 0 {
		root = folders[0].URI
	}
	if root.IsFile() {
		s.folder = root.FsPath()
	}
	if s.project, err = s.Project(s.folder); err != nil {
		return nil, err
	}
	if s.folder == "" || realPath(s.folder) != s.project.Root {
		s.folder = s.project.Root
	}
	s.progress.client = s.client
	s.progress.wanted = lo.FromPtr(lo.FromPtr(params.Capabilities.Window).WorkDoneProgress)
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "cupel", Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:   &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: yes},
			CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: []string{".", `"`}},
			HoverProvider:      yes, DefinitionProvider: yes, DocumentFormattingProvider: yes, CodeActionProvider: yes,
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{runCommand, retestCommand, suggestCommand}},
		},
	}, nil
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	s.background.Go(s.checkPolicies)
	s.background.Go(s.followOutput)
	s.background.Go(s.serveLoop)
	offer(s.checks, true)
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.shutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	s.stop()
	return nil
}

// offer never waits. A queue that is full has work enough.
func offer[T any](queue chan<- T, item T) {
	select {
	case queue <- item:
	default:
	}
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.setText(params.TextDocument.URI, params.TextDocument.Version, params.TextDocument.Text, true)
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
			s.setText(params.TextDocument.URI, params.TextDocument.Version, whole.Text, false)
		}
	}
	return nil
}

func (s *server) setText(name uri.URI, version int32, text string, opened bool) {
	if !name.IsFile() {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	path := realPath(name.FsPath())
	s.open[path] = newDocument(name, text)
	s.open[path].version = &version
	s.changed(path, opened)
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	path := realPath(params.TextDocument.URI.FsPath())
	delete(s.open, path)
	s.changed(path, false)
	return nil
}

// changed needs the mutex.
func (s *server) changed(path string, mayFetch bool) {
	if s.isPolicy(path) {
		offer(s.checks, mayFetch)
	} else if s.findings.byFile[s.relative(path)] != nil {
		s.publish(path)
	}
}

func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.isPolicy(realPath(params.TextDocument.URI.FsPath())) {
		offer(s.checks, true)
	}
	// No test runs in a project in which nobody has run cupel.
	if s.findings.all != nil {
		offer(s.requests, watch.Request{})
	}
	return nil
}

// document returns the editor's text of a file, or else the saved one, or nil. It needs the mutex.
func (s *server) document(path string) *document {
	if open := s.open[path]; open != nil {
		return open
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	saved := newDocument(s.uriOf(path), string(text))
	// An editor that opens it will hide the mark.
	saved.marked = false
	return saved
}

// uriOf names a file as the editor would. It needs the mutex.
func (s *server) uriOf(path string) uri.URI {
	if open := s.open[path]; open != nil {
		return open.uri
	}
	if inside := s.relative(path); inside != "" {
		return uri.File(filepath.Join(s.folder, inside))
	}
	return uri.File(path)
}

// relative is empty for a path outside the project.
func (s *server) relative(path string) string {
	inside, err := filepath.Rel(s.project.Root, path)
	if err != nil || !filepath.IsLocal(inside) {
		return ""
	}
	return filepath.ToSlash(inside)
}

func (s *server) absolute(file string) string { return filepath.Join(s.project.Root, file) }

// publish sends a file's diagnostics. It needs the mutex, which keeps them in order.
func (s *server) publish(path string) {
	params := &protocol.PublishDiagnosticsParams{URI: s.uriOf(path), Diagnostics: append([]protocol.Diagnostic{}, s.faults[path]...)}
	for _, mark := range s.marksIn(path) {
		params.Diagnostics = append(params.Diagnostics, mark.diagnostic)
	}
	// A broken connection ends the server by itself.
	_ = s.client.PublishDiagnostics(s.alive, params)
}

func (s *server) tell(kind protocol.MessageType, text string) {
	_ = s.client.ShowMessage(s.alive, &protocol.ShowMessageParams{Type: kind, Message: "cupel: " + valid(text)})
}

// realPath resolves the links of as much of a path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}
