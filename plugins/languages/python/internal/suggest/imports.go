package suggest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

var (
	importLine = regexp.MustCompile(`(?m)^(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|(?:.*\\\n)*[^#\n]*).*\n`)
	importItem = regexp.MustCompile(`#.*|([\w.]+)(?:\s+as\s+(\w+))?`)
	// firstCode matches the start of what comes after a file's imports.
	firstCode = regexp.MustCompile(`(?m)^(?:def|class|async def) |^@`)
)

// imports knows what a test file has imported, and what more it needs.
type imports struct {
	source string
	// known has the file's name for each dotted path.
	known map[string]string
	// needed has the names to import from each module. An empty name is the module itself.
	needed map[string][]string
}

func readImports(source string) *imports {
	i := &imports{source: source, known: map[string]string{}, needed: map[string][]string{}}
	for _, line := range importLine.FindAllStringSubmatch(source, -1) {
		for _, item := range importItem.FindAllStringSubmatch(line[2], -1) {
			if item[1] != "" {
				i.known[strings.TrimPrefix(line[1]+"."+item[1], ".")] = lo.CoalesceOrEmpty(item[2], item[1])
			}
		}
	}
	return i
}

// module returns the file's name for a module, which it imports if need be.
func (i *imports) module(name string) string {
	if i.known[name] == "" {
		i.known[name], i.needed[name] = name, append(i.needed[name], "")
	}
	return i.known[name]
}

// use returns the file's expression for a name of a module.
func (i *imports) use(module, name string) string {
	head, _, _ := strings.Cut(name, ".")
	// A package may export what the file takes from one of its modules, or by a relative path.
	for _, path := range slices.Sorted(maps.Keys(i.known)) {
		if strings.HasSuffix(path, "."+head) && (strings.HasPrefix(path, module+".") || strings.HasPrefix(path, ".")) {
			return i.known[path] + name[len(head):]
		}
	}
	if i.known[module] != "" || regexp.MustCompile(`(?m)^(def |class )?`+regexp.QuoteMeta(head)+`\b`).MatchString(i.source) || slices.Contains(lo.Values(i.known), head) {
		return i.module(module) + "." + name
	}
	i.known[module+"."+head], i.needed[module] = head, append(i.needed[module], head)
	return name
}

// addTo puts the imports that are needed among those at the top of a file: into a line that takes
// names from the same module, or else on a line of their own.
func (i *imports) addTo(source string) string {
	for _, module := range slices.Sorted(maps.Keys(i.needed)) {
		names := slices.Sorted(slices.Values(i.needed[module]))
		if names[0] == "" {
			source, names = addImport(source, "import "+module+"\n"), names[1:]
		}
		if len(names) == 0 {
			continue
		}
		same := regexp.MustCompile(`(?m)^from ` + regexp.QuoteMeta(module) + ` import (?:(\w+(?:, \w+)*)|\(\n[ \t]+(\w+(?:,\n[ \t]+\w+)*),\n\))$`)
		if at := same.FindStringSubmatchIndex(source); at != nil {
			from, to, separator := at[2], at[3], ", "
			if from < 0 {
				from, to, separator = at[4], at[5], ","+source[strings.LastIndex(source[:at[4]], "\n"):at[4]]
			}
			all := slices.Sorted(slices.Values(append(names, strings.Split(source[from:to], separator)...)))
			source = source[:from] + strings.Join(all, separator) + source[to:]
		} else {
			source = addImport(source, fmt.Sprintf("from %s import %s\n", module, strings.Join(names, ", ")))
		}
	}
	return source
}

// addImport adds a line after the imports at the top of a file, or one for a tool of testing before them.
func addImport(source, line string) string {
	top := source
	if code := firstCode.FindStringIndex(source); code != nil {
		top = source[:code[0]]
	}
	lines := importLine.FindAllStringIndex(top, -1)
	own := lo.Reject(lines, func(at []int, _ int) bool { return strings.HasPrefix(top[at[0]:], "from __future__") })
	switch {
	case len(lines) == 0:
		return top + line + "\n\n" + source[len(top):]
	case len(own) > 0 && slices.Contains([]string{"import asyncio\n", "import pytest\n", "import unittest\n"}, line):
		return source[:own[0][0]] + line + lo.Ternary(strings.HasPrefix(top[own[0][0]:], "from "), "\n", "") + source[own[0][0]:]
	}
	end := lines[len(lines)-1][1]
	return source[:end] + line + source[end:]
}
