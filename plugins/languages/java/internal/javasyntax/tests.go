package javasyntax

import (
	"path"
	"regexp"
	"strings"
)

var (
	testSet  = regexp.MustCompile(`(^|/)src/(test\w*|\w+Tests?|\w+-tests?|it|jmh)/(java\w*|resources|kotlin|groovy|scala)/`)
	testName = regexp.MustCompile(`(^|/)tests?/.*\.java$|(Tests?|TestCase|IT)\.java$`)

	// TestDeclaration matches a method with an annotation such as @Test, and passes over comments and text blocks.
	TestDeclaration = regexp.MustCompile(`(?m)^[ \t]*/\*(?s:.*?)\*/|"""(?s:.*?)"""|` +
		`^[ \t]*@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|Property|Example)\b(?:[^{}/]|\{[^{}]*\}|/[^*])*?\bvoid\s+([\w$]+)\s*\(`)
	hasTests = regexp.MustCompile(`@(\w+\.)*(\w*Test|Test(Factory|Template)|Property|Example|Theory|RunWith|Suite)\b|\bvoid\s+test\w*\s*\(|\bclass\s+\w*Test\w*\s+extends\b`)
)

// IsTestSide reports whether a file is in a source set of tests or, outside the usual layout, is named like a test.
func IsTestSide(file string) bool {
	return testSet.MatchString(file) || !strings.Contains("/"+file, "/src/main/") && testName.MatchString(file)
}

// IsTestFile reports whether a file has tests.
func IsTestFile(file string, text []byte) bool {
	return path.Ext(file) == ".java" && IsTestSide(file) && hasTests.Match(text)
}
