package main

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

// TestProofCases runs each proof's project. Its plain files and before/ are
// committed, `setup` runs, and cupel arms unless `prove` has --base. Then after/
// is written, `then` runs, and `cupel prove` must give the `verdict` and print
// what each `says` has, without changing a byte of the project.
func TestProofCases(t *testing.T) {
	eachCase(t, "prove", func(t *testing.T, file string) {
		project := newProofCase(t, file)
		project.write("", "before/")
		project.must("git init -q -b main && git add -A && git commit -qm start")
		project.must(project.field("setup"))
		if !strings.Contains(project.field("prove"), "--base") {
			if output, code := project.cupel("arm"); code != 0 {
				t.Fatal(output)
			}
		}
		project.write("after/")
		project.must(project.field("then"))

		output, code := project.cupel("prove " + project.field("prove"))
		verdict := project.field("verdict")
		said := regexp.MustCompile(`(?m)^CUPEL: \w+`).FindAllString(output, -1)
		if !slices.Equal(said, []string{"CUPEL: " + verdict}) || code != map[string]int{"NOT_PROVEN": 1, "INCONCLUSIVE": 3}[verdict] {
			t.Fatalf("want %s, got exit %d:\n%s", verdict, code, output)
		}
		for _, text := range project.fields["says"] {
			if !strings.Contains(output, text) {
				t.Errorf("the output lacks %q:\n%s", text, output)
			}
		}
	})
}

type proofCase struct {
	*testing.T
	archive      *txtar.Archive
	fields       map[string][]string
	scratch, dir string
}

func newProofCase(t *testing.T, file string) *proofCase {
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	project := &proofCase{T: t, archive: archive, fields: map[string][]string{}, scratch: t.TempDir()}
	project.dir = filepath.Join(project.scratch, "a prøject")
	for _, match := range regexp.MustCompile(`(?m)^([a-z]+): (.*)$`).FindAllStringSubmatch(string(archive.Comment), -1) {
		project.fields[match[1]] = append(project.fields[match[1]], match[2])
	}
	return project
}

func (c *proofCase) field(name string) string { return strings.Join(c.fields[name], "\n") }

func (c *proofCase) write(layers ...string) {
	for _, file := range c.archive.Files {
		if layer := regexp.MustCompile(`^(before|after)/`).FindString(file.Name); slices.Contains(layers, layer) {
			name := filepath.Join(c.dir, strings.TrimPrefix(file.Name, layer))
			if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, file.Data, 0o644)); err != nil {
				c.Fatal(err)
			}
		}
	}
}

func (c *proofCase) shell(line string) (output string, code int) {
	command := exec.CommandContext(c.Context(), "sh", "-c", line)
	command.Dir = c.dir
	command.Env = slices.Concat(command.Environ(), gitIdentity, []string{"CASE_SCRATCH=" + c.scratch, "CUPEL_CACHE_DIR=" + filepath.Join(c.scratch, "cache")})
	printed, err := command.CombinedOutput()
	if command.ProcessState == nil {
		c.Fatal(err)
	}
	return string(printed), command.ProcessState.ExitCode()
}

func (c *proofCase) must(line string) {
	if output, code := c.shell(line); code != 0 {
		c.Fatalf("%s: %s", line, output)
	}
}

func (c *proofCase) cupel(arguments string) (output string, code int) {
	before := c.hashes()
	output, code = c.shell("cupel " + arguments)
	if diff := cmp.Diff(before, c.hashes()); diff != "" {
		c.Errorf("cupel %s wrote in the project:\n%s", arguments, diff)
	}
	return output, code
}

func (c *proofCase) hashes() map[string][sha256.Size]byte {
	hashes := map[string][sha256.Size]byte{}
	err := filepath.WalkDir(c.dir, func(name string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = os.ReadFile(name)
		}
		hashes[name] = sha256.Sum256(content)
		return err
	})
	if err != nil {
		c.Fatal(err)
	}
	return hashes
}
