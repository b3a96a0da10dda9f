package cli

import (
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/languages/golang"
	"github.com/cupel/cupel/plugins/languages/golang/gofuzz"
	"github.com/cupel/cupel/plugins/languages/golang/gotest"
	"github.com/cupel/cupel/plugins/languages/golang/rapid"
	"github.com/cupel/cupel/plugins/languages/java"
	"github.com/cupel/cupel/plugins/languages/java/gradle"
	javajazzer "github.com/cupel/cupel/plugins/languages/java/jazzer"
	"github.com/cupel/cupel/plugins/languages/java/jqwik"
	"github.com/cupel/cupel/plugins/languages/java/maven"
	"github.com/cupel/cupel/plugins/languages/javascript"
	"github.com/cupel/cupel/plugins/languages/javascript/fastcheck"
	"github.com/cupel/cupel/plugins/languages/javascript/jazzer"
	"github.com/cupel/cupel/plugins/languages/javascript/jest"
	"github.com/cupel/cupel/plugins/languages/javascript/mocha"
	"github.com/cupel/cupel/plugins/languages/javascript/node"
	"github.com/cupel/cupel/plugins/languages/javascript/vitest"
	"github.com/cupel/cupel/plugins/languages/php"
	"github.com/cupel/cupel/plugins/languages/php/infection"
	"github.com/cupel/cupel/plugins/languages/php/phpunit"
	"github.com/cupel/cupel/plugins/languages/python"
	"github.com/cupel/cupel/plugins/languages/python/atheris"
	"github.com/cupel/cupel/plugins/languages/python/hypothesis"
	"github.com/cupel/cupel/plugins/languages/python/mutmut"
	"github.com/cupel/cupel/plugins/languages/python/pytest"
	"github.com/cupel/cupel/plugins/languages/python/unittest"
	"github.com/cupel/cupel/plugins/languages/rust"
	"github.com/cupel/cupel/plugins/languages/rust/cargofuzz"
	"github.com/cupel/cupel/plugins/languages/rust/cargotest"
	"github.com/cupel/cupel/plugins/languages/rust/proptest"
	"github.com/cupel/cupel/plugins/mutation"
	"github.com/cupel/cupel/plugins/property"
	"github.com/cupel/cupel/plugins/prove"
	"github.com/cupel/cupel/plugins/reports/badge"
	execreport "github.com/cupel/cupel/plugins/reports/exec"
	"github.com/cupel/cupel/plugins/reports/github"
	"github.com/cupel/cupel/plugins/reports/gitlab"
	"github.com/cupel/cupel/plugins/reports/junit"
	"github.com/cupel/cupel/plugins/reports/sarif"
	"github.com/cupel/cupel/plugins/reports/store"
	"github.com/cupel/cupel/plugins/runners/command"
	"github.com/cupel/cupel/plugins/verdicts/assert"
	"github.com/cupel/cupel/plugins/verdicts/change"
	"github.com/cupel/cupel/plugins/verdicts/drop"
	execverdict "github.com/cupel/cupel/plugins/verdicts/exec"
)

var (
	fuzzers           = []*fuzz.Engine{gofuzz.Engine, atheris.Engine, jazzer.Engine, cargofuzz.Engine, javajazzer.Engine}
	propertyLibraries = []*property.Engine{hypothesis.Engine, rapid.Engine, fastcheck.Engine, proptest.Engine, jqwik.Engine}
)

// plugins are in the order in which runners are detected and stages are shown.
var plugins = []engine.Plugin{
	mutation.Stage,
	prove.Stage,
	fuzz.Stage(fuzzers...),
	property.Stage(propertyLibraries...),

	golang.Language, gotest.Runner,
	python.Language, unittest.Runner, pytest.Runner, mutmut.Tool,
	javascript.Language, node.Runner, vitest.Runner, jest.Runner, mocha.Runner,
	php.Language, phpunit.Runner, infection.Tool,
	rust.Language, cargotest.Runner,
	java.Language, maven.Runner, gradle.Runner,
	command.Runner,

	assert.Verdict, change.Verdict, drop.Verdict, execverdict.Verdict,

	github.Summary, github.Annotations, github.Comment, github.Issue,
	gitlab.CodeQuality, gitlab.Comment, gitlab.Issue,
	sarif.Report, junit.Report, badge.Report, store.Report, execreport.Report,
}
