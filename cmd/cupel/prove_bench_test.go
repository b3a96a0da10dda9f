package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/schema"
)

// BenchmarkLargeTree compares a second arm, and a second prove beyond its test
// runs, with one `cp -r` of a tree of 50,000 files. Both ratios should be under 1.
func BenchmarkLargeTree(b *testing.B) {
	const sources, installed = 2_000, 48_000
	scratch := b.TempDir()
	project := filepath.Join(scratch, "project")
	write := func(name, text string) {
		name = filepath.Join(project, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			b.Fatal(err)
		}
	}
	timed := func(args ...string) (seconds float64, output []byte) {
		command := exec.CommandContext(b.Context(), args[0], args[1:]...)
		command.Dir, command.Stderr = project, os.Stderr
		command.Env = append(command.Environ(), "CUPEL_CACHE_DIR="+filepath.Join(scratch, "cache"))
		started := time.Now()
		output, err := command.Output()
		if err != nil {
			b.Fatalf("%s: %v\n%s", args, err, output)
		}
		return time.Since(started).Seconds(), output
	}
	for i := range sources + installed {
		name := fmt.Sprintf("src/part%d/file%d.js", i/20, i)
		if i >= sources {
			name = fmt.Sprintf("node_modules/package%d/lib%d/file%d.js", i/40, i/10%4, i)
		}
		write(name, strings.Repeat(fmt.Sprintf("exports.value = %d;\n", i), 20+i%200))
	}
	write("package.json", `{ "scripts": { "test": "node --test" } }`)

	var copying, arming, proving float64
	rounds := 0
	armAndProve := func() (arm, beyondTests float64) {
		rounds++
		write("count.js", fmt.Sprintf("exports.count = %d;\n", rounds-1))
		arm, _ = timed("cupel", "arm")
		write("count.js", fmt.Sprintf("exports.count = %d;\n", rounds))
		write("test/count.test.js", fmt.Sprintf("const test = require('node:test');\ntest('counts', () => require('node:assert').equal(require('../count').count, %d));\n", rounds))
		whole, output := timed("cupel", "prove", "--json")
		var proof schema.Proof
		if err := json.Unmarshal(output, &proof); err != nil {
			b.Fatal(err)
		}
		return arm, whole - proof.TestSeconds
	}
	timed("sync")
	armAndProve()
	for b.Loop() {
		timed("sync")
		arm, beyondTests := armAndProve()
		copied, _ := timed("cp", "-r", project, filepath.Join(scratch, fmt.Sprint("copy", rounds)))
		copying, arming, proving = copying+copied, arming+arm, proving+beyondTests
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(copying/float64(b.N), "cp-seconds")
	b.ReportMetric(arming/copying, "arm/cp")
	b.ReportMetric(proving/copying, "prove/cp")
}
