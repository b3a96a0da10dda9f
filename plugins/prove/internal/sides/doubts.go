package sides

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// Few products have the first names, and many have the second.
	testingWord = regexp.MustCompile(`\b(tests?|testing|testkit|fixtures?|factories|fakes?|mocks?|stubs?|dummy|golden|expected|seeders?)\b`)
	helperWord  = regexp.MustCompile(`\b(helpers?|support|factory|builders|harness|seeds?|samples?|setup|preload|[a-z]+test)\b`)

	toolFolder   = regexp.MustCompile(`(^|/)(scripts|tools|examples?|docs?|bench(marks?)?)/`)
	toolSettings = regexp.MustCompile(`(^|/)(\.[^/]|[^/]+\.config\.\w+$|[jt]sconfig[^/]*\.json$|(site|user)customize\.py$|[^/]+\.pth$|php\.ini$|` +
		`tox\.ini$|noxfile\.py$|(docker-)?compose[^/]*\.ya?ml$)`)
	dotenv       = regexp.MustCompile(`(^|/)(\.env(rc|[._-][^/]*)?|[^/]+\.env)$`)
	settingsWord = regexp.MustCompile(`\b(settings|config|conf|env|environments?|application|appsettings|parameters)\b`)
	localWord    = regexp.MustCompile(`\b(local|test|tests|testing|ci)\b`)

	dataFormats = strings.Fields(`.json .jsonl .json5 .ndjson .yaml .yml .toml .ini .cfg .conf .properties .xml .csv .tsv .txt .md .out .log .dat .bin
		.db .sqlite .sqlite3 .pkl .pickle .npy .parquet .xlsx .har .eml .pem .png .jpg .pdf .zip .gz`)
	entryNames = strings.Fields(`main index app application cli server wsgi asgi __main__ __init__ manage`)
	homeNames  = strings.Fields(`src lib app`)

	wordBreak = regexp.MustCompile(`([a-z\d])([A-Z])|_`)
	testAffix = regexp.MustCompile(`^tests?[_-]|[._-]?(test|spec)s?$`)
)

// words spells a path so that a pattern can find its words.
func words(name string) string { return strings.ToLower(wordBreak.ReplaceAllString(name, "$1 $2")) }

// stem is a file's name up to its first dot.
func stem(file string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	return name
}

func isLocalSettings(file string) bool {
	nearby := path.Join(path.Base(path.Dir(file)), path.Base(file))
	return dotenv.MatchString(file) || settingsWord.MatchString(words(nearby)) && localWord.MatchString(words(path.Base(file)))
}

// doubt says why a file may serve only tests, unless the product uses it. Without
// wary, only the plainest signs count.
func (s *Sorter) doubt(in *project, file string, wary bool) string {
	language := s.Plugins.LanguageOf(file)
	isCode := language != nil
	switch {
	case in.ships(file):
		return ""
	case isCode && language.Ecosystem.TestingImport != nil && language.Ecosystem.TestingImport.Match(in.text(file)):
		return "it imports a testing library, and the product does not use it"
	case isCode && s.isSubject(in, file):
		return ""
	case testingWord.MatchString(words(file)):
		return "its name is that of a test's helper, and the product does not use it"
	case !wary:
		return ""
	case toolSettings.MatchString(file):
		return "it looks like the settings of a tool"
	case in.isData(file) && s.testsUse(in, file):
		return "only the tests name it"
	case in.isData(file) || slices.ContainsFunc(in.testFiles(), func(test string) bool { return s.isAbout(test, file) }) && !s.hasNamesake(in, file):
		return ""
	case isCode && language.TestCode != nil && len(language.TestCode(in, file).Ranges) > 0 && len(s.subjects) == 0:
		return "" // The only tests that the change can have stand in files like this one.
	case helperWord.MatchString(words(file)) && (isCode || s.testsUse(in, file)):
		return "its name is that of a helper, it has no tests of its own, and the product does not use it"
	case isCode && s.standsAside(in, file):
		return "only the tests' setup, or the tests of other code, use it"
	}
	return ""
}

// isSubject reports whether the change's tests are named after a file and no other.
// In a folder of fixtures or mocks, files are named after what they stand in for.
func (s *Sorter) isSubject(in *project, file string) bool {
	if len(s.subjects) == 0 || !s.sharesFolder(file) && testingWord.MatchString(words(path.Dir(file))) {
		return false
	}
	return !slices.ContainsFunc(s.subjects, func(test string) bool { return !s.isAbout(test, file) }) && !s.hasNamesake(in, file)
}

// hasNamesake reports whether a test that is named after a file may mean another.
func (s *Sorter) hasNamesake(in *project, file string) bool {
	name := moduleName(file)
	return !s.sharesFolder(file) && slices.ContainsFunc(in.files, func(other string) bool {
		return other != file && path.Ext(other) == path.Ext(file) && moduleName(other) == name && !s.ByName(other)
	})
}

// isData is false of templates and SQL, which are a product's logic.
func (p *project) isData(file string) bool {
	return slices.Contains(dataFormats, path.Ext(file)) || path.Ext(file) == "" && !bytes.HasPrefix(p.text(file), []byte("#!"))
}

func (s *Sorter) servesTests(file string) bool { return s.ByName(file) || s.loaded[file] }

func (s *Sorter) testsUse(in *project, file string) bool {
	return slices.ContainsFunc(in.usersOf(file), func(user string) bool { return s.servesTests(user) || in.onlyTestCodeUses(file, user) })
}

// standsAside reports whether the tests use a module that is not what they test: they
// are named after other code, only their setup imports it, or it lies outside the
// product's folders. Being used by tests alone is no sign, since so is a library's public module.
func (s *Sorter) standsAside(in *project, file string) bool {
	byFolder := s.sharesFolder(file)
	hasOwnTests := func(test string) bool { return byFolder && path.Dir(test) == path.Dir(file) }
	if slices.Contains(entryNames, stem(file)) || slices.ContainsFunc(in.testFiles(), hasOwnTests) {
		return false
	}
	testsOtherCode := func(test string) bool {
		return slices.ContainsFunc(in.files, func(other string) bool {
			return path.Ext(other) == path.Ext(file) && (s.isAbout(test, other) || byFolder && path.Dir(other) == path.Dir(test)) && !s.ByName(other)
		})
	}
	elsewhere := len(s.subjects) > 0 && !slices.ContainsFunc(s.subjects, func(test string) bool { return !testsOtherCode(test) })
	users := in.usersOf(file)
	onlySetup := !slices.ContainsFunc(users, func(user string) bool {
		return in.isTestFile(user) || !s.servesTests(user) && !in.onlyTestCodeUses(file, user)
	})
	return len(users) > 0 && (elsewhere || onlySetup || !byFolder && in.outsideHome(file))
}

// isAbout reports whether a test file is named after a file. Where a folder is one
// scope, a folder of helpers is also what its own tests are about.
func (r Rules) isAbout(test, file string) bool {
	if r.sharesFolder(file) {
		isHelper := func(name string) bool {
			return testingWord.MatchString(words(name)) || helperWord.MatchString(words(name))
		}
		return path.Dir(test) == path.Dir(file) && (stem(test) == stem(file)+"_test" || isHelper(path.Dir(file)))
	}
	return testAffix.ReplaceAllString(moduleName(test), "") == moduleName(file)
}

// moduleName is a file's name without its extension, or its folder's if it stands for that.
func moduleName(file string) string {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if name == "__init__" || name == "index" {
		name = path.Base(path.Dir(file))
	}
	return strings.ToLower(strings.TrimPrefix(name, "_"))
}

// sharesFolder reports whether a file's language makes each folder one scope, with tests beside their code.
func (r Rules) sharesFolder(file string) bool {
	language := r.Plugins.LanguageOf(file)
	return language != nil && language.FolderScope
}
