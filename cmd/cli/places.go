package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

var (
	// Compilers and grep put a column after the line.
	lineRange    = regexp.MustCompile(`^(\d+)(?:-(\d+)|:\d+)?:?$`)
	functionName = regexp.MustCompile(`^(<module>|[\pL_$#][\pL\pN_$#.\\]*)$`)
)

// sortArguments tells the addresses among the arguments of `run` from the places in the code.
func (a *app) sortArguments(policy *schema.Policy, arguments []string) (addresses []string, places []engine.Place, err error) {
	mutates := slices.ContainsFunc(policy.Blocks, func(block *schema.Block) bool { return block.Type == "mutation" })
	for _, argument := range arguments {
		if isAddress(policy, argument) {
			addresses = append(addresses, argument)
			continue
		}
		place, found, err := a.readPlace(argument)
		first, _, _ := strings.Cut(argument, ".")
		switch {
		case err != nil:
			return nil, nil, err
		case found:
			places = append(places, place)
		case strings.ContainsAny(argument, `/:`) && !strings.Contains(argument, "[") || a.plugins.LanguageOf(argument) != nil:
			return nil, nil, usageError("%s: there is no such file or folder in the project", argument)
		case mutates && functionName.MatchString(argument) && !slices.ContainsFunc(a.plugins.Kinds(), func(kind schema.Kind) bool { return kind.Type == first }):
			places = append(places, engine.Place{Text: argument, Path: ".", Function: argument})
		default:
			// The engine says which addresses there are.
			addresses = append(addresses, argument)
		}
	}
	return addresses, places, nil
}

func isAddress(policy *schema.Policy, text string) bool {
	return slices.ContainsFunc(policy.Blocks, func(block *schema.Block) bool {
		rest, starts := strings.CutPrefix(block.Address, text)
		return starts && block.Role != schema.RoleSetting && (rest == "" || rest[0] == '[' || rest[0] == '.')
	})
}

// readPlace reads PATH, PATH:LINE, PATH:LINE-LINE or PATH:FUNCTION. A path may have colons of its own.
func (a *app) readPlace(text string) (place engine.Place, found bool, err error) {
	place.Text = text
	for end := len(text); end > 0; end = strings.LastIndexByte(text[:end], ':') {
		var isFolder bool
		if place.Path, isFolder, found = a.findPath(text[:end]); !found {
			continue
		}
		rest := strings.TrimLeft(text[end:], ":")
		lines := lineRange.FindStringSubmatch(rest)
		switch {
		case end == len(text):
		case functionName.MatchString(rest):
			place.Function = rest
		case lines == nil:
			err = usageError("%s: after the path, write a line, a range such as 10-20, or a function", text)
		case isFolder:
			err = usageError("%s: a folder has no lines", text)
		default:
			place.From, _ = strconv.Atoi(lines[1])
			place.To, _ = strconv.Atoi(cmp.Or(lines[2], lines[1]))
			if place.From < 1 || place.To < place.From {
				err = usageError("%s: lines count from 1, and a range starts with the lower", text)
			}
		}
		return place, true, err
	}
	return place, false, nil
}

// findPath finds a path from where cupel was started, and else from the project.
func (a *app) findPath(name string) (path string, isFolder, found bool) {
	for _, candidate := range []string{name, filepath.Join(a.options.Root, name)} {
		absolute, err := realPath(candidate)
		if err != nil {
			continue
		}
		info, statErr := os.Stat(absolute)
		if relative, err := filepath.Rel(a.options.Root, absolute); err == nil && statErr == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative), info.IsDir(), true
		}
	}
	return "", false, false
}
