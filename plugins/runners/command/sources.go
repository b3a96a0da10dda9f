package command

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
)

// sources finds the project's files by the names that reports have for them.
type sources struct {
	languages []*engine.Language
	// root is the workspace's folder, with forward slashes and one at the end.
	root string
	dir  string
	// byStem has the files by their name without folder and extension.
	byStem map[string][]string
}

func newSources(languages []*engine.Language, root, dir string, files []string) sources {
	project := sources{languages: languages, root: filepath.ToSlash(root) + "/", dir: dir, byStem: map[string][]string{}}
	for _, file := range files {
		stem := path.Base(withoutExtension(file))
		project.byStem[stem] = append(project.byStem[stem], file)
	}
	return project
}

func withoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// portable takes the workspace's path out of a text.
func (s sources) portable(text string) string {
	return strings.NewReplacer("file://"+s.root, "", s.root, "", filepath.FromSlash(s.root), "").Replace(text)
}

// find takes a path that is absolute, relative to the suite, or the end of one file's path.
func (s sources) find(name string) (string, bool) {
	relative := filepath.ToSlash(s.portable(name))
	files := s.byStem[path.Base(withoutExtension(relative))]
	if relative == filepath.ToSlash(name) {
		if inSuite := path.Join(s.dir, relative); slices.Contains(files, inSuite) {
			return inSuite, true
		}
		return only(files, func(file string) bool { return strings.HasSuffix("/"+file, "/"+relative) })
	}
	return only(files, func(file string) bool { return file == relative })
}

func only(files []string, matches func(string) bool) (string, bool) {
	first := slices.IndexFunc(files, matches)
	if first < 0 || slices.ContainsFunc(files[first+1:], matches) {
		return "", false
	}
	return files[first], true
}

// fileOf gives a test's file, if the report names it or its class is named after it.
func (s sources) fileOf(testCase element) string {
	for _, name := range []string{testCase.File, testCase.Class, testCase.suite} {
		if file, ok := s.find(name); ok {
			return file
		}
	}
	words := strings.FieldsFunc(testCase.Class, func(r rune) bool { return strings.ContainsRune(`.\$:`, r) })
	for ; len(words) > 0; words = words[:len(words)-1] {
		file, ok := only(s.byStem[words[len(words)-1]], func(file string) bool {
			return isTestFile(file, nil) && strings.HasSuffix("/"+withoutExtension(file), "/"+strings.Join(words, "/"))
		})
		if ok {
			return file
		}
	}
	return ""
}

// A frame is Java's, Python's, or a path with a line number.
var frame = regexp.MustCompile(`at (?:\S*/)?((?:\w+\.)*)[\w$]+\.[\w$<>]+\((\w+\.\w+):(\d+)\)|File "(.+)", line (\d+)|([^\s():'"]+\.\w+):(\d+)`)

// frames reads a stack trace, and returns the project's frames, innermost first.
func (s sources) frames(trace string) []engine.Frame {
	if _, stack, panicked := strings.Cut(trace, "\npanic: "); panicked {
		trace = stack
	}
	// A short stand-in for the root, which may have spaces.
	const root = "/<root>/"
	trace = strings.NewReplacer(s.root, root, filepath.FromSlash(s.root), root).Replace(trace)
	var stack []engine.Frame
	for _, match := range frame.FindAllStringSubmatch(trace, -1) {
		name := strings.ReplaceAll(match[1], ".", "/") + match[2] + match[4] + match[6]
		if _, relative, inside := strings.Cut(name, root); inside {
			name = s.root + relative
		}
		line, _ := strconv.Atoi(match[3] + match[5] + match[7])
		if file, ok := s.find(name); ok {
			stack = append(stack, engine.Frame{File: file, Line: line})
		}
	}
	if len(stack) > 0 && path.Ext(stack[0].File) == ".py" {
		slices.Reverse(stack)
	}
	return stack
}
