package pipeline

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// patterns match the files of each service, among others.
var patterns = map[string]string{"github": ".github/workflows/*.yml", "gitlab": ".gitlab/*.yml", "kubernetes": ".kubernetes/*.yaml"}

// fileOf names the file that holds a job. Only GitHub has one for each.
func fileOf(service, folder string, j job) string {
	name := slug("cupel/" + folder)
	if service == "github" {
		name = j.ID
	}
	return strings.Replace(patterns[service], "*", name, 1)
}

const headerStart = "# Written by `cupel ci "

// Header is the first line of every file that is written for a project.
func Header(service, folder string) string {
	if folder != "." {
		return headerOf(service, "-C", folder)
	}
	return headerOf(service)
}

// SharedHeader is that of the reusable files of a policy, by its path in its repository.
func SharedHeader(service, policy string) string {
	return headerOf(service, "--shared", "--policy", policy)
}

func headerOf(command ...string) string {
	return headerStart + shellquote.Join(command...) + "`. Change the policy and run that again."
}

// Written returns the files that were generated earlier under a
// header, with plain line ends. It fails if a wanted file would replace any other.
func Written(repository fs.FS, service, header string, wanted map[string][]byte) (map[string][]byte, error) {
	names, err := fs.Glob(repository, patterns[service])
	files := map[string][]byte{}
	for _, name := range names {
		text, err := fs.ReadFile(repository, name)
		switch {
		case err != nil:
			return nil, err
		case bytes.HasPrefix(text, []byte(header)):
			files[name] = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		case wanted[name] != nil:
			return nil, fmt.Errorf("%s was not written by this command: move it away first", name)
		}
	}
	return files, err
}

// Flags are what `cupel ci` was given to pass on.
type Flags struct {
	Policy              string
	Variables, Required []string
}

var reportCommand = regexp.MustCompile(`(?m)cupel report (--trigger .*?) --(?:previous|out) `)

// WrittenFlags reads the flags back from generated files, so that they outlive an update.
func WrittenFlags(files map[string][]byte) (flags Flags) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		match := reportCommand.FindSubmatch(files[name])
		if match == nil {
			continue
		}
		words, _ := shellquote.Split(string(match[1])) // A line that was edited by hand is written anew.
		for i := 1; i < len(words); i += 2 {
			switch words[i-1] {
			case "--policy":
				flags.Policy = words[i]
			case "--var":
				flags.Variables = append(flags.Variables, words[i])
			case "--require-policy":
				flags.Required = append(flags.Required, words[i])
			}
		}
		break
	}
	return flags
}
