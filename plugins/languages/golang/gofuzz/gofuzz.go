// Package gofuzz drives Go's own fuzzer.
package gofuzz

import (
	"bytes"
	"cmp"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// Engine is the fuzz engine "go". Each target is a Fuzz function of a test file.
var Engine = &fuzz.Engine{
	Name:   "go",
	Usual:  []string{"**/*_test.go"},
	Find:   find,
	Build:  buildTarget,
	Decode: decode,
}

var (
	fuzzFunction = regexp.MustCompile(`(?m)^func (Fuzz(?:[^\p{Ll}(\s][\pL\pN_]*)?)\(\w+ \*testing\.F\)`)
	oneString    = regexp.MustCompile(`^go test fuzz v1\r?\n(?:string|\[\]byte)\((".*")\)\s*$`)
)

func find(test engine.Test, file string, source []byte) []fuzz.Target {
	if gotool.IsHidden(file) || !bytes.Contains(source, []byte("Fuzz")) || !isBuilt(test, file, source) {
		return nil
	}
	var targets []fuzz.Target
	for _, name := range functions(file, source) {
		dir := path.Dir(file)
		targets = append(targets, fuzz.Target{
			ID: path.Join(dir, name), Name: name, File: file, SeedFolder: path.Join(dir, "testdata/fuzz", name),
		})
	}
	return targets
}

func functions(file string, source []byte) []string {
	var names []string
	if _, err := parser.ParseFile(token.NewFileSet(), file, source, parser.SkipObjectResolution); err != nil {
		// A target that a syntax error hides from the parser must still fail to build.
		for _, match := range fuzzFunction.FindAllSubmatch(source, -1) {
			names = append(names, string(match[1]))
		}
		return names
	}
	for _, declared := range gotool.Tests(file, source) {
		if strings.HasPrefix(declared.Name, "Fuzz") {
			names = append(names, declared.Name)
		}
	}
	return names
}

// isBuilt applies a file's name and build constraints.
func isBuilt(test engine.Test, file string, source []byte) bool {
	command, _ := gotool.ParseCommand(test.Command)
	system := build.Default
	for _, flag := range append(strings.Fields(cmp.Or(test.Env["GOFLAGS"], os.Getenv("GOFLAGS"))), command.Build...) {
		if tags, found := strings.CutPrefix(flag, "-tags="); found {
			system.BuildTags = strings.Fields(strings.ReplaceAll(tags, ",", " "))
		}
	}
	system.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(source)), nil }
	matches, err := system.MatchFile(".", path.Base(file))
	return matches || err != nil
}

func decode(file []byte) []byte {
	if match := oneString.FindSubmatch(file); match != nil {
		if text, err := strconv.Unquote(string(match[1])); err == nil {
			return []byte(text)
		}
	}
	return file
}
