package nodejs

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/afero"
)

// cutFlag removes every use of a flag that takes a value, and returns the last value.
func cutFlag(args []string, names ...string) (value string, rest []string) {
	for i := 0; i < len(args); i++ {
		name, attached, hasValue := strings.Cut(args[i], "=")
		switch {
		case !slices.Contains(names, name):
			rest = append(rest, args[i])
		case hasValue:
			value = attached
		case i+1 < len(args):
			i++
			value = args[i]
		}
	}
	return value, rest
}

// Without removes flags: the switches, and the options with their values.
func Without(args, switches, options []string) []string {
	_, rest := cutFlag(args, options...)
	return slices.DeleteFunc(rest, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(switches, name)
	})
}

// nodeOption matches those of Node's flags whose value may be the next argument.
var nodeOption = regexp.MustCompile(`^(-[rCep]|--(require|import|(experimental-)?loader|conditions|env-file(-if-exists)?|run|eval|print|disable-warning|` +
	`unhandled-rejections|experimental-(default-type|config-file|test-isolation|specifier-resolution)|` +
	`test-(reporter(-destination)?|(name|skip)-pattern|concurrency|timeout|shard|isolation|global-setup|rerun-failures|coverage-\w+)))$`)

// SplitNodeArgs parts Node's own flags from the files and what follows them, or from what follows "--".
func SplitNodeArgs(args []string) (flags, rest []string) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		flag := args[0]
		if args = args[1:]; flag == "--" {
			break
		}
		if nodeOption.MatchString(flag) && len(args) > 0 {
			flags, args = append(flags, flag, args[0]), args[1:]
		} else {
			flags = append(flags, flag)
		}
	}
	return flags, args
}

// glob returns the files outside node_modules that match patterns, relative to dir.
func glob(project afero.Fs, dir string, patterns []string) []string {
	var files []string
	for _, pattern := range patterns {
		matches, _ := doublestar.Glob(afero.NewIOFS(project), path.Join(dir, pattern), doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		for _, match := range matches {
			if !strings.Contains(match, "node_modules/") {
				files = append(files, strings.TrimPrefix(match, dir+"/"))
			}
		}
	}
	return sorted(files)
}
