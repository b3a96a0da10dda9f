package phpunit

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

//go:embed helper/*.php
var helper embed.FS

var testFolders = []string{"tests", "test", "Tests"}

// A request tells the helper what to do.
type request struct {
	worker.Request

	Root             string   `json:"root"`
	Bootstrap        string   `json:"bootstrap"`
	DefaultBootstrap string   `json:"defaultBootstrap"`
	Mutating         bool     `json:"mutating"`
	Unsafe           []string `json:"unsafe"`

	// DepthLimit bounds the stack, as StepLimit does the steps.
	DepthLimit int64 `json:"depthLimit"`
	// File and Except narrow the run.
	File   string   `json:"file"`
	Except []string `json:"except"`
	// ListLoaded asks for the files and the classes of PHPUnit's that were loaded.
	ListLoaded bool `json:"listLoaded"`
	// Preload has the classes that a server loads before it forks.
	Preload []string `json:"preload"`
}

// A launcher starts PHPUnit, with the helper, in one workspace.
type launcher struct {
	engine.Suite
	// words start PHPUnit with its options, and paths are the tests that it is given.
	words, paths []string
	// bootstrap is the one on the command line, and fallback serves where the configuration has none.
	bootstrap, fallback string
	// root is the workspace as PHP names it, with links resolved.
	root string
}

func newLauncher(suite engine.Suite) (*launcher, error) {
	files := suite.Workspace.Fs()
	settings, err := phpproject.ReadSettings(files, suite.Dir)
	if err != nil {
		return nil, err
	}
	l := &launcher{Suite: suite}
	if l.root, err = filepath.EvalSymlinks(suite.Workspace.Dir); err != nil {
		return nil, err
	}
	if len(suite.Command) > 0 {
		l.split(suite.Command)
		return l, nil
	}

	if script := firstOf(files, suite.Dir, settings.PHPUnit.CustomPath, "vendor/bin/phpunit", "vendor/phpunit/phpunit/phpunit"); script != "" {
		l.words = []string{"php", script}
	} else if _, err := process.LookPath("phpunit", suite.Path(), suite.Environ); err == nil {
		l.words = []string{"phpunit"}
	} else {
		return nil, errors.New("PHPUnit is neither in vendor/bin nor on the PATH: run `composer install`, or set `command` in a test block")
	}
	if file := configuration(files, suite.Dir, settings.PHPUnit.ConfigDir); file != "" {
		l.words = append(l.words, "--configuration", file)
		if text, _ := afero.ReadFile(files, path.Join(suite.Dir, file)); !strings.Contains(string(text), "<testsuite") {
			l.paths = []string{cmp.Or(firstOf(files, suite.Dir, testFolders...), ".")}
		}
		// A PHPUnit from the PATH does not load Composer's autoloader by itself.
		l.fallback = firstOf(files, suite.Dir, "vendor/autoload.php")
		return l, nil
	}
	folder := cmp.Or(firstOf(files, suite.Dir, testFolders...), ".")
	l.paths = []string{folder}
	l.fallback = firstOf(files, suite.Dir, settings.Bootstrap, folder+"/bootstrap.php", "vendor/autoload.php")
	return l, nil
}

// split takes the bootstrap and the paths of tests out of a policy's command.
func (l *launcher) split(command []string) {
	l.words = []string{command[0]}
	for i := 1; i < len(command); i++ {
		word, previous := command[i], command[i-1]
		script, joined := strings.CutPrefix(word, "--bootstrap=")
		switch {
		case joined:
			l.bootstrap = script
		case previous == "--bootstrap":
			l.bootstrap = word
		case word == "--bootstrap":
		case !takesValue(previous) && l.holdsTests(word):
			l.paths = append(l.paths, word)
		default:
			l.words = append(l.words, word)
		}
	}
}

func takesValue(option string) bool {
	return slices.Contains([]string{
		"-c", "--configuration", "--testsuite", "--exclude-testsuite", "--group", "--exclude-group", "--filter", "--test-suffix",
		"--include-path", "--cache-directory", "--coverage-filter", "--coverage-html", "--coverage-xml", "--coverage-cache",
		"composer", "run", "run-script",
	}, option)
}

func (l *launcher) holdsTests(word string) bool {
	info, err := os.Stat(filepath.Join(l.Path(), word))
	return err == nil && (info.IsDir() || strings.HasSuffix(word, "Test.php"))
}

// configuration returns PHPUnit's, relative to dir, or "".
func configuration(project afero.Fs, dir, preferred string) string {
	var names []string
	for _, folder := range []string{preferred, ".", "tests", "test"} {
		for _, name := range []string{"phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"} {
			names = append(names, path.Join(folder, name))
		}
	}
	return firstOf(project, dir, names...)
}

func firstOf(project afero.Fs, dir string, names ...string) string {
	for _, name := range names {
		if exists, _ := afero.Exists(project, path.Join(dir, name)); exists && name != "" {
			return name
		}
	}
	return ""
}

// scratch returns the path of a file in the helper's folder.
func (l *launcher) scratch(name string) string {
	return filepath.Join(l.Workspace.Scratch, "phpunit", "helper", name)
}

// post writes a request where the helper reads it, and empties the event log.
func (l *launcher) post(r request) error {
	if _, err := os.Stat(l.scratch("bootstrap.php")); errors.Is(err, fs.ErrNotExist) {
		folder := filepath.Dir(l.scratch(""))
		if err := errors.Join(os.CopyFS(folder, helper), os.CopyFS(folder, phpweave.Runtime)); err != nil {
			return err
		}
	}
	r.File = cmp.Or(r.File, l.OnlyFile)
	r.Root, r.Bootstrap, r.DefaultBootstrap, r.Mutating, r.Unsafe = l.root, l.bootstrap, l.fallback, l.Mutating, l.Unsafe
	text, err := json.Marshal(r)
	return errors.Join(err, worker.Overwrite(l.scratch("request.json"), text), worker.Overwrite(l.scratch("events.jsonl"), nil))
}

// command returns the arguments for a request. PHPUnit warns of an option that
// is given twice, so those of the policy's command are not added.
func (l *launcher) command(r request) []string {
	args := append(slices.Clone(l.words), "--bootstrap", l.scratch("bootstrap.php"))
	add := func(option string, unless ...string) {
		if !slices.ContainsFunc(l.words, func(word string) bool {
			name, _, _ := strings.Cut(word, "=")
			return word == option || slices.Contains(unless, name)
		}) {
			args = append(args, option)
		}
	}
	add("--no-coverage")
	add("--no-logging")
	add("--order-by=default", "--order-by", "--random-order", "--reverse-order")
	if r.FailFast {
		add("--stop-on-failure")
		add("--stop-on-error")
	}
	if file := cmp.Or(r.File, l.OnlyFile); file != "" {
		return append(args, l.absolute(file))
	}
	return append(args, l.paths...)
}
