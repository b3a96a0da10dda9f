package schema

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/afero"
)

// Load reads and checks a policy file. The policy is never nil: after errors
// it still has the Files to print them with.
func Load(fsys afero.Fs, path string, options Options) (*Policy, hcl.Diagnostics) {
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	reader := newReader(fsys, options)
	reader.readRoot(path)
	policy := &Policy{Files: reader.parsed, Imports: reader.imports, files: reader.files}
	if reader.HasErrors() {
		// Whatever the unread text declares would be reported as missing.
		return policy, reader.sorted()
	}

	e := newEvaluator(options)
	for _, file := range reader.files {
		e.declare(file)
	}
	e.spreadLocks()
	e.checkGivenVariables()
	for _, declaration := range e.declared {
		e.evaluate(declaration, declaration.place())
	}
	policy.Blocks, policy.Variables, policy.planned = e.blocks, e.sortedVariables(), e
	policy.Digest = digest(reader.files, options.Variables)
	if !e.HasErrors() {
		e.checkAdditions(policy)
	}
	return policy, e.sorted()
}

func digest(files []*file, variables map[string]string) string {
	hash := sha256.New()
	for _, file := range files {
		fmt.Fprintln(hash, Checksum(file.text))
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		fmt.Fprintf(hash, "%q=%q\n", name, variables[name])
	}
	return hex.EncodeToString(hash.Sum(nil))
}
