package lsp

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"
	"go.lsp.dev/protocol"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// typingPause is how long a policy is left alone after a key.
const typingPause = 100 * time.Millisecond

// isPolicy tells policies from other programs' HCL. It needs the mutex.
func (s *server) isPolicy(path string) bool { return s.isRootPolicy(path) || s.policies[path] != nil }

func (s *server) isRootPolicy(path string) bool {
	return path == s.project.Policy || filepath.Base(path) == "policy.hcl"
}

func (s *server) checkPolicies() {
	var due <-chan time.Time
	for fetch := false; ; {
		select {
		case <-s.alive.Done():
			return
		case mayFetch := <-s.checks:
			fetch, due = fetch || mayFetch, time.After(typingPause)
		case <-due:
			if _, err := engine.Guarded(func() (any, error) { s.check(fetch); return nil, nil }); err != nil {
				s.log(err.Error())
			}
			fetch, due = false, nil
		}
	}
}

// check loads the project's policy and the others that are open, as the editor has them.
func (s *server) check(fetch bool) {
	s.mutex.Lock()
	edited, roots := map[string][]byte{}, map[string]bool{}
	for path, open := range s.open {
		if filepath.Ext(path) == ".hcl" || s.isPolicy(path) {
			edited[path], roots[path] = []byte(open.text), s.isRootPolicy(path)
		}
	}
	s.mutex.Unlock()
	if _, err := os.Stat(s.project.Policy); err == nil {
		roots[s.project.Policy] = true
	}

	read, found := map[string]*hcl.File{}, map[string]hcl.Diagnostics{}
	for root := range lo.PickByValues(roots, []bool{true}) {
		files, faults := s.project.Check(s.alive, root, edited, fetch)
		for name, file := range files {
			read[pathOf(name)] = file
		}
		for _, fault := range faults {
			path := root
			if fault.Subject != nil && filepath.IsAbs(fault.Subject.Filename) {
				path = pathOf(fault.Subject.Filename)
			} else if fault.Subject != nil {
				// No editor has a file from git.
				fault = &hcl.Diagnostic{Severity: fault.Severity, Summary: fault.Summary, Detail: fault.Detail + " It is at " + schema.Place(*fault.Subject) + "."}
			}
			found[path] = append(found[path], fault)
		}
	}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	old := s.faults
	s.faults = map[string][]protocol.Diagnostic{}
	for path, faults := range found {
		checked := newDocument("", "")
		if read[path] != nil {
			checked = newDocument("", string(read[path].Bytes))
		}
		checked.marked = s.open[path] != nil && s.open[path].marked
		s.faults[path] = lo.Map(lo.UniqBy(faults, (*hcl.Diagnostic).Error), func(fault *hcl.Diagnostic, _ int) protocol.Diagnostic { return checked.fault(fault) })
	}
	// A syntax error hides the imports, whose names are still wanted.
	s.policies = lo.Ternary(len(found) > 0, lo.Assign(s.policies, read), read)
	for _, path := range lo.UniqKeys(old, s.faults) {
		s.publish(path)
	}
	if len(found[s.project.Policy]) == 0 || !found[s.project.Policy].HasErrors() {
		s.hideAccepted(acceptedIn(read[s.project.Policy]))
	}
}

// pathOf takes the name of a policy file, which for one from git is no path.
func pathOf(name string) string {
	if filepath.IsAbs(name) {
		return realPath(name)
	}
	return name
}

func (d *document) fault(fault *hcl.Diagnostic) protocol.Diagnostic {
	at := lo.FromPtr(fault.Subject)
	return protocol.Diagnostic{
		Range: d.span(at.Start.Byte, at.End.Byte), Source: protocol.NewOptional("cupel"),
		Severity: lo.Ternary(fault.Severity == hcl.DiagError, protocol.DiagnosticSeverityError, protocol.DiagnosticSeverityWarning),
		Message:  protocol.String(valid(strings.TrimSuffix(fault.Summary+": "+fault.Detail, ": "))),
	}
}

// acceptedIn returns the ids that a policy file, which may be nil, accepts today. A run knows of more.
func acceptedIn(file *hcl.File) map[string]bool {
	ids := map[string]bool{}
	body, parsed := lo.FromPtr(file).Body.(*hclsyntax.Body)
	if !parsed {
		return ids
	}
	for _, entry := range lo.FlatMap(body.Blocks, func(block *hclsyntax.Block, _ int) []*hclsyntax.Block { return block.Body.Blocks }) {
		if entry.Type != "accept" || len(entry.Labels) != 1 {
			continue
		}
		ids[entry.Labels[0]] = true
		if expires := entry.Body.Attributes["expires"]; expires != nil {
			day, faults := expires.Expr.Value(nil)
			ids[entry.Labels[0]] = !faults.HasErrors() && day.Type() == cty.String && !day.IsNull() && day.AsString() >= time.Now().Format(time.DateOnly)
		}
	}
	return ids
}

// policyAt returns an open policy, or nil. It needs the mutex.
func (s *server) policyAt(name protocol.TextDocumentIdentifier) *document {
	if path := realPath(name.URI.FsPath()); s.isPolicy(path) {
		return s.open[path]
	}
	return nil
}

// declarations returns those of a policy, and then those of the others that were read. It needs the mutex.
func (s *server) declarations(in *document) []declaration {
	own := realPath(in.uri.FsPath())
	all := declarationsIn(in)
	for _, path := range slices.Sorted(maps.Keys(s.policies)) {
		other := newDocument("", string(lo.FromPtr(s.policies[path]).Bytes))
		if filepath.IsAbs(path) {
			other = s.document(path)
		}
		// Locals are private to their file, and another project's policy is no import.
		if other != nil && path != own && (!s.isRootPolicy(path) || !s.isRootPolicy(own)) {
			all = append(all, lo.Reject(declarationsIn(other), func(d declaration, _ int) bool { return strings.HasPrefix(d.address, "local.") })...)
		}
	}
	return all
}

func (s *server) Formatting(_ context.Context, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	policy := s.policyAt(params.TextDocument)
	if policy == nil {
		return nil, nil
	}
	if _, faults := schema.Parse([]byte(policy.text), ""); faults.HasErrors() {
		return nil, nil
	}
	return policy.editsTo(string(schema.FormatPolicy([]byte(policy.text)))), nil
}
