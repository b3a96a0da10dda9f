package pyenv

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"
)

var (
	namesPytest = regexp.MustCompile(`(?m)^.*\bpy\.?test([ \t].*|\r?)$`)
	isNoCommand = regexp.MustCompile(`^\s*(#|(- )?name:)|\binstall\b`)
)

// UsualFolders returns the folder to which the project's workflows and Makefile
// keep pytest, if it has no settings and would by itself collect tests elsewhere too.
func (t *Tests) UsualFolders() []string {
	if ConfiguresPytest(t.project, t.dir) {
		return nil
	}
	commands := lo.FlatMap(t.glob(".github/workflows/*", "Makefile"), func(file string, _ int) []string {
		text, _ := afero.ReadFile(t.project, file)
		return slices.DeleteFunc(namesPytest.FindAllString(string(text), -1), isNoCommand.MatchString)
	})
	for _, folder := range []string{"tests", "test"} {
		inside, others := lo.FilterReject(t.Files, func(file string, _ int) bool { return strings.HasPrefix(file, folder+"/") })
		if len(commands) > 0 && len(inside) > 0 && len(others) > 0 && lo.EveryBy(commands, func(command string) bool { return keepsTo(command, folder, others) }) {
			return []string{folder}
		}
	}
	return nil
}

// keepsTo reports whether a command names a folder, and none of the other files.
func keepsTo(command, folder string, others []string) bool {
	named, words := false, strings.Fields(command)
	for i, word := range words {
		if i > 0 && words[i-1] == "--cov" {
			continue
		}
		word = path.Clean(word)
		if word == "." || strings.ContainsAny(word, `$*\`) || slices.ContainsFunc(others, func(file string) bool { return strings.HasPrefix(file+"/", word+"/") }) {
			return false
		}
		named = named || word == folder
	}
	return named
}
