// Package cargofuzz runs the targets of a cargo-fuzz package. They are programs with libFuzzer inside, and cupel
// builds them with cargo-fuzz's own flags (build.go), so it needs neither that tool nor a nightly compiler.
package cargofuzz

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
	"github.com/cupel/cupel/schema"
)

// Engine is the fuzz engine "cargo-fuzz". A target's ID is the folder of its package and the name of its program.
var Engine = &fuzz.Engine{
	Name:  "cargo-fuzz",
	Usual: []string{"**/" + cargo.ManifestName},
	Find:  find,
	Build: build,
}

var (
	saysFuzz    = regexp.MustCompile(`cargo-fuzz"?\s*=\s*true`)
	outOfMemory = regexp.MustCompile(`memory allocation of \d+ bytes failed`)
	// badAccess is what helper/signals.c prints.
	badAccess = regexp.MustCompile(`cupel: (a stack overflow .*)`)
)

func find(_ engine.Test, file string, source []byte) []fuzz.Target {
	dir := path.Dir(file)
	manifest, err := cargo.ReadManifest(func(string) ([]byte, error) { return source, nil }, dir)
	if err != nil && saysFuzz.Match(source) {
		// Its build says what is wrong. Without a target, the others could pass for all.
		return []fuzz.Target{{ID: file, Name: file, File: file}}
	}
	if err != nil || manifest.Package == nil || manifest.Package.Metadata["cargo-fuzz"] != true {
		return nil
	}
	return lo.Map(manifest.Bin, func(program cargo.Declared, _ int) fuzz.Target {
		return fuzz.Target{
			ID: path.Join(dir, program.Name), Name: program.Name,
			File:       path.Join(dir, cmp.Or(program.Path, "src/bin/"+program.Name+".rs")),
			SeedFolder: path.Join(dir, "corpus", program.Name),
		}
	})
}

// explain reads the output of a target that ran in a folder.
func explain(project *cargo.Project, dir, output string) *fuzz.Failure {
	if panicked := project.LastPanic(dir, output); panicked != nil {
		message, _, _ := strings.Cut(panicked.Message, "\n")
		return &fuzz.Failure{
			Kind: schema.FindingCrash, Type: "panic", Message: "panic: " + message, Output: output[panicked.Offset:],
			Frame: lo.FirstOrEmpty(panicked.Stack()),
		}
	}
	if said := outOfMemory.FindString(output); said != "" {
		return &fuzz.Failure{Kind: schema.FindingMemory, Message: said}
	}
	if said := badAccess.FindStringSubmatch(output); said != nil {
		return &fuzz.Failure{Kind: schema.FindingCrash, Type: "signal", Message: said[1]}
	}
	return nil
}
