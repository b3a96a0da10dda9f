package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"
	"golang.org/x/tools/txtar"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// A mutationCase is a small project in a txtar file. Its header has these fields:
//
//	test, build  plain shell commands that give the truth about a mutant
//	setup        a shell command to run first
//	isolation    "none" where tests must share something outside the project
//	folder       the name of the project's folder
//	args         further arguments of `cupel run`
//	exit, says   the exit code if not 0; text that the run must print
//	recheck      how many mutants to check with `test`: a number, or "all"
//	quick        "yes" if it runs under -short too
//	fallbacks    the most mutants that may leave the fast path
//
// Comments in its files say what a line must have: want:killed, want:survivor,
// want:uncovered, want:none; want:detected for only detected mutants, want:missed
// for only survivors.
type mutationCase struct {
	*testing.T
	fields  map[string]string
	archive *txtar.Archive
	project string
	env     []string
}

// defaultRechecks keeps the suite quick. CUPEL_TEST_RECHECK=all checks every mutant.
const defaultRechecks = 2

func TestMutationCases(t *testing.T) {
	eachCase(t, "mutation", func(t *testing.T, path string) {
		c := unpackCase(t, path)
		if results := c.run(); results != nil {
			c.checkWants(results.Mutants)
			c.recheck(results.Mutants)
		}
	})
}

func unpackCase(t *testing.T, path string) *mutationCase {
	archive, err := txtar.ParseFile(path)
	must(t, err)
	c := &mutationCase{T: t, archive: archive, fields: map[string]string{"folder": "project", "exit": "0"}}
	for _, field := range regexp.MustCompile(`(?m)^([a-z]+): (.*)$`).FindAllStringSubmatch(string(archive.Comment), -1) {
		c.fields[field[1]] = field[2]
	}
	scratch := t.TempDir()
	c.project = filepath.Join(scratch, c.fields["folder"])
	c.env = slices.Concat(os.Environ(), gitIdentity, []string{
		"CUPEL_CACHE_DIR=" + filepath.Join(scratch, "cache"), "CASE_SCRATCH=" + scratch, "REPO=" + repository, "CUPEL_ISOLATION=" + c.fields["isolation"],
		"PATH=" + filepath.Join(c.project, ".venv", "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
	})
	files, err := txtar.FS(archive)
	must(t, err)
	must(t, os.CopyFS(c.project, files))
	if setup := c.shell(c.fields["setup"], 0); setup.ExitCode != 0 {
		t.Fatalf("setup: %s", setup.Output)
	}
	return c
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c *mutationCase) shell(command string, limit time.Duration) process.Result {
	result, err := process.Run(context.Background(), process.Spec{Args: []string{"sh", "-c", command}, Dir: c.project, Env: c.env, Timeout: limit})
	must(c, err)
	return result
}

func hashTree(t testing.TB, root string) map[string][sha256.Size]byte {
	hashes := map[string][sha256.Size]byte{}
	must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		hashes[path] = sha256.Sum256(content)
		return err
	}))
	return hashes
}

func (c *mutationCase) run() *engine.Results {
	before, out := hashTree(c, c.project), filepath.Join(filepath.Dir(c.project), "out")
	command := exec.Command("cupel", append([]string{"run", "--out", out}, strings.Fields(c.fields["args"])...)...)
	command.Dir, command.Env = c.project, c.env
	output, _ := command.CombinedOutput()
	if diff := cmp.Diff(before, hashTree(c, c.project)); diff != "" {
		c.Errorf("cupel wrote into the project:\n%s", diff)
	}
	if code := strconv.Itoa(command.ProcessState.ExitCode()); code != c.fields["exit"] || !bytes.Contains(output, []byte(c.fields["says"])) {
		c.Fatalf("exit %s, want %s and %q:\n%s", code, c.fields["exit"], c.fields["says"], output)
	}
	if c.fields["exit"] != "0" {
		return nil
	}
	c.Logf("%s", output)
	results, err := engine.ReadResults(afero.NewOsFs(), out)
	must(c, err)
	result := c.result(results)
	if most, err := strconv.Atoi(c.fields["fallbacks"]); err == nil && result.Fallbacks > most {
		c.Errorf("%d mutants left the fast path, want at most %d", result.Fallbacks, most)
	}
	if bytes.Contains(output, []byte("The fast path does not work")) && !strings.Contains(c.fields["says"], "fast path") {
		c.Error("the whole run left the fast path")
	}
	return results
}

func (c *mutationCase) result(results *engine.Results) (result schema.Mutation) {
	_, err := results.Stage("mutation", results.Names("mutation")[0], &result)
	must(c, err)
	return result
}

func (c *mutationCase) checkWants(mutants *schema.Mutants) {
	for _, file := range c.archive.Files {
		for index, line := range strings.Split(string(file.Data), "\n") {
			for _, want := range regexp.MustCompile(`want:([a-z]+)`).FindAllStringSubmatch(line, -1) {
				seen := map[schema.MutantStatus]int{}
				for _, mutant := range mutants.List {
					if mutant.File == file.Name && mutant.Status != schema.Ignored && mutants.Line(mutant) == index+1 {
						seen[mutant.Status]++
					}
				}
				detected, survived, uncovered := seen[schema.Killed]+seen[schema.Timeout] > 0, seen[schema.Survived] > 0, seen[schema.NoCoverage] > 0
				if !map[string]bool{
					"killed": detected, "survivor": survived, "none": len(seen) == 0,
					"uncovered": uncovered && !detected && !survived, "detected": detected && !survived && !uncovered, "missed": survived && !detected,
				}[want[1]] {
					c.Errorf("%s:%d: want %s, got %v", file.Name, index+1, want[1], seen)
				}
			}
		}
	}
}

// recheck writes a sample of mutants into the project, and runs the plain commands.
func (c *mutationCase) recheck(mutants *schema.Mutants) {
	sample := c.sample(mutants.List)
	if len(sample) == 0 {
		return
	}
	plain := c.shell(c.fields["test"], 0)
	if plain.ExitCode != 0 {
		c.Fatalf("the tests fail without any mutant:\n%s", plain.Output)
	}
	for serial, mutant := range sample {
		path, text := filepath.Join(c.project, mutant.File), mutants.Sources[mutant.File].Text
		must(c, os.WriteFile(path, []byte(text[:mutant.Start]+mutant.Replacement+text[mutant.End:]), 0o644))
		// Bytecode caches key on size and whole seconds.
		must(c, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Duration(serial+1)*time.Minute)))
		label := strconv.Quote(text[mutant.Start:mutant.End]) + " -> " + strconv.Quote(mutant.Replacement)
		if build := c.shell(c.fields["build"], 0); build.ExitCode != 0 {
			c.Errorf("%s:%d: %s does not compile:\n%s", mutant.File, mutants.Line(mutant), label, build.Output)
		} else if truth := c.shell(c.fields["test"], 10*time.Second+4*plain.Duration); (truth.ExitCode != 0) != mutant.Status.Detected() {
			c.Errorf("%s:%d: %s is %s, but the tests exit %d", mutant.File, mutants.Line(mutant), label, mutant.Status, truth.ExitCode)
		}
		must(c, os.WriteFile(path, []byte(text), 0o644))
	}
}

// sample picks as many survivors as killed mutants. A timeout keeps a core busy for over ten
// seconds, so only every fourth case checks one, and under -short only with a seed.
// CI gives each commit its own CUPEL_TEST_SEED, so that in time all mutants are checked.
func (c *mutationCase) sample(mutants []schema.Mutant) []schema.Mutant {
	seed := os.Getenv("CUPEL_TEST_SEED")
	c.Logf("CUPEL_TEST_SEED=%s", seed)
	having := func(statuses ...schema.MutantStatus) []schema.Mutant {
		list := slices.DeleteFunc(slices.Clone(mutants), func(m schema.Mutant) bool { return !slices.Contains(statuses, m.Status) })
		rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed)))).Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		return list
	}
	size, err := strconv.Atoi(c.fields["recheck"])
	switch {
	case c.fields["test"] == "":
		return nil
	case c.fields["recheck"] == "all" || os.Getenv("CUPEL_TEST_RECHECK") == "all":
		return having(schema.Killed, schema.Timeout, schema.Survived, schema.NoCoverage)
	case err != nil:
		size = defaultRechecks
	}
	missed, killed := having(schema.Survived, schema.NoCoverage), having(schema.Killed)
	missed = missed[:min(len(missed), (size+1)/2)]
	chosen := append(missed, killed[:min(len(killed), size-len(missed))]...)
	hasTurn := sha256.Sum256([]byte(seed + c.Name()))[0]%4 == 0 && (seed != "" || !testing.Short())
	if timeouts := having(schema.Timeout); len(timeouts) > 0 && hasTurn {
		chosen = append(chosen, timeouts[0])
	}
	return chosen
}
