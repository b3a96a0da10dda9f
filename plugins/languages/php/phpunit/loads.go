package phpunit

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/loads"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
)

var (
	loadedFile  = regexp.MustCompile(`\b(?:bootstrap|file|printerFile|testSuiteLoaderFile|auto_prepend_file["']\s+value)\s*=\s*["']([^"']+)`)
	loadedClass = regexp.MustCompile(`\b(?:class|printerClass|testSuiteLoaderClass)\s*=\s*["']\\?([\w\\]+)`)
)

// loaded returns the bootstrap, the extensions, and what Composer autoloads only for development.
func loaded(tree engine.Tree, test engine.Test) []string {
	set := loads.New(tree, test)
	words := set.Words()
	for _, name := range loads.Values(words, "--bootstrap", "--prepend", "auto_prepend_file") {
		set.Add(name)
	}
	classes := loads.Values(words, "--extension")
	for _, name := range append(loads.Values(words, "-c", "--configuration"), "phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist") {
		text := set.Read(name)
		if !strings.Contains(text, "<phpunit") {
			continue
		}
		dir := path.Dir(set.Add(name))
		for _, match := range loadedFile.FindAllStringSubmatch(text, -1) {
			set.AddFrom(dir, match[1])
		}
		for _, match := range loadedClass.FindAllStringSubmatch(text, -1) {
			classes = append(classes, match[1])
		}
	}
	var composer struct {
		Autoload any
		Dev      any `json:"autoload-dev"`
	}
	_ = json.Unmarshal([]byte(set.Read("composer.json")), &composer) // The run reports a broken one.
	shipped, dev := phpproject.Autoloaded(test.Dir, composer.Autoload), phpproject.Autoloaded(test.Dir, composer.Dev)
	for _, file := range set.All {
		// The longer path decides, as tests may lie among the code.
		if longestRoot(file, dev) > longestRoot(file, shipped) || slices.ContainsFunc(classes, func(class string) bool { return declares(set, file, class) }) {
			set.Take(file)
		}
	}
	return set.Files()
}

func longestRoot(file string, roots []string) int {
	longest := 0
	for _, root := range roots {
		if file == root || strings.HasPrefix(file, root+"/") {
			longest = max(longest, len(root))
		}
	}
	return longest
}

func declares(set *loads.Set, file, class string) bool {
	split := strings.LastIndex(class, `\`)
	return path.Base(file) == class[split+1:]+".php" && (split < 0 || strings.Contains(set.Text(file), "namespace "+class[:split]))
}
