package schema

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/spf13/afero"
	"github.com/zclconf/go-cty/cty"
)

// A file is one parsed policy file.
type file struct {
	// name is its path, or its source if it came from git.
	name string
	git  *GitSource
	text []byte
	body *hclsyntax.Body
	// imported has the files that it imports, directly or not.
	imported map[*file]bool
}

// A reader parses a policy file and all that it imports.
type reader struct {
	faults
	fsys    afero.Fs
	options Options
	// files has each file after those that it imports.
	files   []*file
	parsed  map[string]*hcl.File
	imports []Import
	// open is the chain of imports that leads to the file being read.
	open []string
}

func newReader(fsys afero.Fs, options Options) *reader {
	return &reader{fsys: fsys, options: options, parsed: map[string]*hcl.File{}}
}

func (r *reader) readRoot(path string) {
	text, err := ReadFile(r.fsys, path)
	if err != nil {
		r.failOutside("Can't read the policy", "%s. `cupel init` writes a first one.", err)
		return
	}
	r.read(&file{name: filepath.Clean(path), text: text})
}

// ReadFile reads a policy file, up to just beyond MaxFileSize. It refuses a pipe or
// a device, which may never open or never end.
func ReadFile(fsys afero.Fs, path string) ([]byte, error) {
	if info, err := fsys.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the path %s is not a regular file", path)
	}
	opened, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return io.ReadAll(io.LimitReader(opened, MaxFileSize+1))
}

func (r *reader) read(f *file) {
	parsed, diagnostics := Parse(f.text, f.name)
	r.parsed[f.name] = parsed
	if r.add(diagnostics...); diagnostics.HasErrors() {
		return
	}
	f.body, f.imported = parsed.Body.(*hclsyntax.Body), map[*file]bool{}
	guardLoops(f.body)
	r.checkVersion(f.body.Attributes["required_version"])
	r.open = append(r.open, f.name)
	r.readImports(f)
	r.open = r.open[:len(r.open)-1]
	r.files = append(r.files, f)
}

// Parse checks the syntax of one policy file, and nothing else.
func Parse(text []byte, name string) (*hcl.File, hcl.Diagnostics) {
	var found faults
	if len(text) > MaxFileSize {
		found.failOutside("Policy file too large", "%s is over the limit of 1 MiB. Split it, and import the pieces.", name)
		return &hcl.File{}, found.Diagnostics
	}
	text = plainText(text)
	tokens, _ := hclsyntax.LexConfig(text, name, hcl.InitialPos)
	if at := tooDeep(tokens); at != nil {
		found.fail(*at, "Nested too deeply", "A policy may nest %d levels deep, try and can %d, and an expression may chain %d operators. "+
			"Give the inner parts names in a locals block.", maxNesting, maxAttempts, maxChain)
		return &hcl.File{Bytes: text}, found.Diagnostics
	}
	if at := tooLarge(tokens); at != nil {
		found.fail(*at, "Number out of bounds", "An exponent may have three digits.")
		return &hcl.File{Bytes: text}, found.Diagnostics
	}
	return hclsyntax.ParseConfig(text, name, hcl.InitialPos)
}

func (r *reader) checkVersion(attribute *hclsyntax.Attribute) {
	text := r.literal(attribute)
	if text == "" {
		return
	}
	wanted, err := version.NewConstraint(text)
	if err != nil {
		r.fail(attribute.Expr.Range(), "Invalid required_version", `Write a constraint such as ">= 0.1" or "~> 1.2".`)
		return
	}
	// A build from source may have no version, and then meets every constraint.
	if running, err := version.NewVersion(r.options.Version); err == nil && !wanted.Check(running.Core()) {
		r.fail(attribute.Expr.Range(), "Wrong version of cupel", "This is cupel %s, and the policy needs %s. Install a version that fits.", r.options.Version, text)
	}
}

// literal reads text that is needed before anything can be evaluated.
func (f *faults) literal(attribute *hclsyntax.Attribute) string {
	if attribute == nil {
		return ""
	}
	value, diagnostics := attribute.Expr.Value(nil)
	if diagnostics.HasErrors() || value.Type() != cty.String || value.IsNull() || value.AsString() == "" {
		f.fail(attribute.Expr.Range(), "Invalid "+attribute.Name, "Write plain text in quotes here, with no references or functions.")
		return ""
	}
	return value.AsString()
}
