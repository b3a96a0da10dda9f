package nodejs

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/loads"
)

var (
	preloadFlags = strings.Fields(`-r --require --import --loader --experimental-loader --env-file --env-file-if-exists --file --test-global-setup
		--test-reporter --reporter --setupFiles --setupFilesAfterEnv --globalSetup --globalTeardown --env --testEnvironment --environment
		--experimental-config-file DOTENV_CONFIG_PATH dotenv_config_path -e -f`)
	settingsFile = regexp.MustCompile(`(^|/)((jest|vitest)[.-](\w+\.)?(config|workspace)[^/]*|\.mocharc[^/]*|node\.config\.json)$`)
	viteFile     = regexp.MustCompile(`(^|/)vite\.config\.\w+$`)

	viteTests = regexp.MustCompile(`\btest["']?\s*:`)
	// These keys name the code under test.
	productKey = regexp.MustCompile(`\b(collectCoverageFrom|coverage\w*|include\w*|exclude|ignore|entry|input|watch-?[fF]iles|build|\w+Patterns)["']?\s*:`)
	// A path may be joined from pieces.
	joinedPath = regexp.MustCompile("[\"'`]\\s*,\\s*[\"'`]")
	joinCall   = regexp.MustCompile(`\b(join|resolve)\([^()]*\)`)
	pathWord   = regexp.MustCompile(`[\w@.+/-]+`)
	entryFile  = regexp.MustCompile(`(^|/)(src|lib)(/index(\.\w+)?)?/?$`)
)

// loaded returns the preloads, setup files, environments and stand-ins of all four frameworks.
func loaded(tree engine.Tree, test engine.Test) []string {
	set := loads.New(tree, test)
	endings := append(slices.Clone(Extensions), ".json")
	for _, extension := range Extensions {
		endings = append(endings, "/index"+extension)
	}
	var declared struct {
		Scripts     map[string]string
		Jest, Mocha json.RawMessage
	}
	_ = json.Unmarshal([]byte(strings.TrimPrefix(set.Read("package.json"), "\ufeff")), &declared) // The run reports a broken one.
	words := withScripts(set.Words("NODE_OPTIONS", "MOCHA_OPTIONS"), declared.Scripts)
	for _, name := range append(loads.Values(words, preloadFlags...), test.Env["DOTENV_CONFIG_PATH"]) {
		set.Add(name, endings...)
	}

	// settings has the text that configures tests, by its file.
	settings := map[string]string{path.Join(test.Dir, "package.json"): string(declared.Jest) + string(declared.Mocha)}
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(packaged, path.Base(word)) }) {
		for _, name := range loads.Values(words, "-c", "--config") {
			if file := set.Add(name); file != "" {
				settings[file] = set.Text(file)
			}
		}
	}
	for _, file := range set.All {
		if settingsFile.MatchString(file) {
			settings[file] = set.Text(file)
		} else if viteFile.MatchString(file) {
			_, settings[file] = cutValues(set.Text(file), viteTests)
		}
	}
	for file, text := range settings {
		for _, name := range pathsIn(text) {
			// The root folder of a framework may be that of its settings or of its command.
			set.AddFrom(path.Dir(file), name, endings...)
			set.Add(name, endings...)
		}
	}
	return set.Files()
}

// withScripts adds the words of the test script, and of the scripts that it or the command names.
func withScripts(words []string, scripts map[string]string) []string {
	words, scripts = append(words, "test", "test:unit"), maps.Clone(scripts)
	for i := 0; i < len(words); i++ {
		name := strings.TrimPrefix(words[i], "npm:")
		words = append(words, loads.Split(scripts[name])...)
		delete(scripts, name)
	}
	return words
}

// pathsIn returns each word of some settings that may be a path, but for those of the code under test.
func pathsIn(settings string) []string {
	settings, _ = cutValues(strings.ReplaceAll(settings, "<rootDir>", "."), productKey)
	settings = joinCall.ReplaceAllStringFunc(settings, func(call string) string { return joinedPath.ReplaceAllString(call, "/") })
	return slices.DeleteFunc(pathWord.FindAllString(settings, -1), func(word string) bool {
		// An alias may lead to the product itself.
		return !strings.ContainsAny(word, "./") || strings.Trim(word, "./") == "" || entryFile.MatchString(word)
	})
}

// cutValues splits JavaScript, JSON or YAML into the values of some keys and the rest.
func cutValues(text string, key *regexp.Regexp) (rest, values string) {
	for at := key.FindStringIndex(text); at != nil; at = key.FindStringIndex(text) {
		end := at[1]
		for depth := 0; end < len(text) && (depth > 0 || !strings.ContainsRune(",\n)]}", rune(text[end]))); end++ {
			switch text[end] {
			case '(', '[', '{':
				depth++
			case ')', ']', '}':
				depth--
			}
		}
		rest, values, text = rest+text[:at[0]], values+text[at[1]:end]+"\n", text[end:]
	}
	return rest + text, values
}
