package pipeline

import (
	"bytes"
	"fmt"
	"io/fs"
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

// header is the first line of every file that is written for a project.
func header(service, folder string) string {
	command := []string{service}
	if folder != "." {
		command = append(command, "-C", folder)
	}
	return headerStart + shellquote.Join(command...) + "`. Change the policy and run that again."
}

// Written returns the files that were generated earlier for the project in a
// folder, with plain line ends. It fails if a wanted file would replace any other.
func Written(repository fs.FS, service, folder string, wanted map[string][]byte) (map[string][]byte, error) {
	names, err := fs.Glob(repository, patterns[service])
	files := map[string][]byte{}
	for _, name := range names {
		text, err := fs.ReadFile(repository, name)
		switch {
		case err != nil:
			return nil, err
		case bytes.HasPrefix(text, []byte(header(service, folder))):
			files[name] = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		case wanted[name] != nil:
			return nil, fmt.Errorf("%s was not written by this command: move it away first", name)
		}
	}
	return files, err
}
