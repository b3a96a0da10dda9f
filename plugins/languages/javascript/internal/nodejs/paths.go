package nodejs

import (
	"path"
	"regexp"
	"slices"
)

// Extensions are those of JavaScript and TypeScript source files.
var Extensions = []string{".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx"}

var (
	testFolder   = regexp.MustCompile(`(^|/)(tests?|spec|e2e|cypress|test-d|__(tests|mocks|snapshots|fixtures)__)/`)
	testName     = regexp.MustCompile(`(^|/)(tests?|test-[^/]*|[^/]*([._-]test|\.spec|\.test-d|\.cy|[.-]e2e(-spec)?))\.[cm]?[jt]sx?$`)
	plainlyTest  = regexp.MustCompile(`\.(test|spec)\.\w+$`)
	testSettings = regexp.MustCompile(`(^|/)((jest|vitest)[.-](config|setup|workspace)[^/]*|\.mocharc[^/]*|\.borp\.ya?ml|setupTests\.[jt]sx?|[^/]*\.(snap|snapshot))$`)
	dataFolder   = regexp.MustCompile(`(^|/)(node_modules|testdata|_*(fixtures?|mocks|snapshots)_*)/`)
	declaresTest = regexp.MustCompile("(?m)(^|[^.\\w$])(describe|suite|it|test|specify)(\\.\\w+)*\\s*[(`]")
	exportsNames = regexp.MustCompile(`(?m)^(export\s|module\.exports\b|exports\.)`)
)

// IsTestSide reports whether a file is a test, or serves only tests.
func IsTestSide(file string) bool {
	return testFolder.MatchString(file) || testName.MatchString(file) || testSettings.MatchString(file)
}

func isTestFile(file string, text []byte) bool {
	if !slices.Contains(Extensions, path.Ext(file)) || dataFolder.MatchString(file) || testSettings.MatchString(file) {
		return false
	}
	if plainlyTest.MatchString(file) {
		return true
	}
	// In a folder of tests, a file that exports something is a helper.
	return (declaresTest.Match(text) || importsNodeTest.Match(text)) && (testName.MatchString(file) || testFolder.MatchString(file) && !exportsNames.Match(text))
}
