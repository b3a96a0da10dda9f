package sides

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// A reference tells whether a file, with its text, uses one certain other file.
type reference func(user string, text []byte) bool

// usersOf returns the files that import a module, or that name any other file.
func (p *project) usersOf(file string) []string {
	if users, known := p.users[file]; known {
		return users
	}
	language, uses := p.Plugins.LanguageOf(file), mention(file)
	if language != nil {
		switch language.Name {
		case "python":
			uses = p.pythonImport(file)
		case "javascript":
			uses = scriptImport(file)
		case "go":
			uses = p.goImport(file)
		case "php":
			uses = phpUse(file)
		}
	}
	p.users[file] = slices.DeleteFunc(slices.Clone(p.files), func(user string) bool {
		if user == file || language != nil && p.Plugins.LanguageOf(user) != language || !mayUseFiles(user) {
			return true
		}
		return !uses(user, p.text(user))
	})
	return p.users[file]
}

var passive = regexp.MustCompile(`\.(rst|adoc|lock|in|map|png|jpe?g|gif|ico|svg|pdf|zip|gz|woff2?)$|(^|/)\.`)

// mayUseFiles is false of data and documents, in which a name loads nothing.
func mayUseFiles(file string) bool { return !isData(file) && !passive.MatchString(file) }

// mention finds a file by its name, by its stem or folder in quotes, or by a pattern for its kind.
func mention(file string) reference {
	pattern := `(^|[^\w.-])` + regexp.QuoteMeta(path.Base(file)) + `\b|["'/]` + regexp.QuoteMeta(stem(file)) + `["']`
	clues := []string{stem(file)}
	if extension := path.Ext(file); extension != "" && path.Dir(file) != "." {
		folder := path.Base(path.Dir(file))
		pattern += "|(?:[\"'`/]|go:embed )" + regexp.QuoteMeta(folder) + "([\"'`\\n]|/([^\\w]|$))|go:embed .*\\*" + regexp.QuoteMeta(extension)
		clues = append(clues, folder, "go:embed")
	}
	named := regexp.MustCompile(strings.ToValidUTF8(pattern, "."))
	return func(_ string, text []byte) bool {
		return slices.ContainsFunc(clues, func(clue string) bool { return bytes.Contains(text, []byte(clue)) }) && named.Match(text)
	}
}

var (
	// Frameworks also import by a dotted name in quotes.
	pythonStatement = regexp.MustCompile(`(?m)^\s*(?:from\s+(\.*)([\w.]*)\s+)?import\s+(\([^)]*\)|(?:.*\\\n)*.*)|["'](\w+(?:\.\w+)+)["':]`)
	pythonName      = regexp.MustCompile(`#.*|\bas\s+\w+|[\w.]+`)
)

func (p *project) pythonImport(file string) reference {
	module := strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/__init__")
	is := func(from, dots, name string) bool {
		name = strings.ReplaceAll(name, ".", "/")
		if dots != "" {
			return path.Join(from, strings.Repeat("../", len(dots)), name) == module
		}
		root, fits := strings.CutSuffix("/"+module, "/"+name)
		return fits && (root == "" || !p.has(root[1:]+"/__init__.py"))
	}
	return func(user string, text []byte) bool {
		if !bytes.Contains(text, []byte(path.Base(module))) {
			return false
		}
		for _, match := range pythonStatement.FindAllStringSubmatch(string(text), -1) {
			names := []string{match[2], match[4], strings.TrimSuffix(match[4], path.Ext(match[4]))}
			for _, name := range pythonName.FindAllString(match[3], -1) {
				names = append(names, strings.TrimPrefix(match[2]+"."+name, "."))
			}
			if slices.ContainsFunc(names, func(name string) bool { return name != "" && is(user, match[1], name) }) {
				return true
			}
		}
		return false
	}
}

var (
	specifier    = regexp.MustCompile("\\b(?:from|import|require|URL)\\s*\\(?\\s*[\"'`]([^\"'`\\n]+)")
	scriptEnding = regexp.MustCompile(`(/index)?(\.[cm]?[jt]sx?)?$`)
	alias        = regexp.MustCompile(`^([@~#$][^/]*/|#)`)
)

func scriptImport(file string) reference {
	module := scriptEnding.ReplaceAllString("/"+file, "")
	return func(user string, text []byte) bool {
		if stem(file) != "index" && !bytes.Contains(text, []byte(stem(file))) {
			return false
		}
		return slices.ContainsFunc(specifier.FindAllStringSubmatch(string(text), -1), func(match []string) bool {
			name := match[1]
			if strings.HasPrefix(name, ".") {
				return scriptEnding.ReplaceAllString(strings.TrimSuffix(path.Join("/", path.Dir(user), name), "/"), "") == module
			}
			return strings.ContainsAny(name, "/#") && strings.HasSuffix(module, "/"+scriptEnding.ReplaceAllString(alias.ReplaceAllString(name, ""), ""))
		})
	}
}

// goImport finds the importers of a file's package, and its neighbours that use what it declares.
func (p *project) goImport(file string) reference {
	dir, importPath := path.Dir(file), ""
	for root := dir; importPath == ""; root = path.Dir(root) {
		if module := modfile.ModulePath(p.text(path.Join(root, "go.mod"))); module != "" || root == "." {
			importPath = `"` + path.Join(module, strings.TrimPrefix(dir+"/", root+"/")) + `"`
		}
	}
	names := goNames(p.text(file))
	declared := regexp.MustCompile(`\b(` + strings.Join(names, "|") + `)\b`)
	// Methods and init functions run without being named.
	unnamed := len(names) == 0 || slices.Contains(names, "init")
	return func(user string, text []byte) bool {
		if path.Dir(user) == dir {
			return unnamed || declared.Match(goComment.ReplaceAll(text, nil))
		}
		return bytes.Contains(text, []byte(importPath)) && (unnamed || declared.Match(text))
	}
}

var goComment = regexp.MustCompile(`(?m)^\s*//.*`)

// goNames returns what a file declares at its top level, without methods.
func goNames(source []byte) []string {
	parsed, err := parser.ParseFile(token.NewFileSet(), "", string(source), parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	var names []string
	ast.Inspect(parsed, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if node.Recv == nil {
				names = append(names, node.Name.Name)
			}
		case *ast.TypeSpec:
			names = append(names, node.Name.Name)
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names = append(names, name.Name)
			}
		}
		return false
	})
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

var phpComment = regexp.MustCompile(`(?s)/\*.*?\*/|(?m)^\s*//[^\n]*`)

// phpUse finds a class by its name, which autoloading makes its file's, and other files by theirs.
func phpUse(file string) reference {
	name := stem(file)
	if name == strings.ToLower(name) {
		name = path.Base(file)
	}
	named := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `\b`)
	return func(_ string, text []byte) bool {
		return bytes.Contains(text, []byte(name)) && named.Match(phpComment.ReplaceAll(text, nil))
	}
}
