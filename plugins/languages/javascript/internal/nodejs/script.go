package nodejs

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"
)

// A Step is one program that a test script comes down to, without its wrappers.
type Step struct {
	// Program is a name such as "mocha", or else as the script wrote it.
	Program string
	Args    []string
	// NodeFlags are those of a `node` that started the program's file.
	NodeFlags []string
	Env       []string
	// script is the name of the innermost script that has the step.
	script string
}

// A scriptReader follows the scripts of one package.json.
type scriptReader struct {
	project afero.Fs
	dir     string
	getenv  func(string) string
	scripts map[string]string
	// running guards against a script that runs itself.
	running []string
	steps   []Step
	// delegates is set by a step that runs the scripts of other packages.
	delegates bool
}

var (
	assignment    = regexp.MustCompile(`^[A-Za-z_]\w*=`)
	programSuffix = regexp.MustCompile(`\.(exe|cmd|[cm]?js)$`)
	recursive     = regexp.MustCompile(`^(-r|--recursive|-ws?|--workspaces?|--filter|-F|workspaces?|-C|--prefix)(=|$)`)
	wantedVersion = regexp.MustCompile(`^(@?[\w./-]+)@.*`)
	// packaged are the frameworks that are packages, in the order in which a dependency on one decides.
	packaged = []string{"vitest", "jest", "mocha"}
	// wrapped are the programs that a coverage tool is likely to start.
	wrapped = []string{"node", "npm", "npx", "pnpm", "yarn", "cross-env", "tsx", "borp", "glob", "vitest", "jest", "mocha", "ts-mocha"}
)

func programName(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	return strings.TrimPrefix(programSuffix.ReplaceAllString(name, ""), "_")
}

// run follows a script, with those that npm runs before and after it.
func (p *scriptReader) run(name string, extra, env []string) {
	if slices.Contains(p.running, name) {
		return
	}
	p.running = append(p.running, name)
	for _, part := range []string{"pre" + name, name, "post" + name} {
		commands := p.split(p.scripts[part])
		if last := len(commands) - 1; part == name && last >= 0 {
			commands[last] = append(commands[last], extra...)
		}
		exported := env
		for _, words := range commands {
			if startsWith("export")(words) {
				exported = slices.Concat(exported, words[1:])
			} else {
				p.command(words, exported, part)
			}
		}
	}
	p.running = p.running[:len(p.running)-1]
}

// command sees through one command's wrappers.
func (p *scriptReader) command(words, env []string, script string) {
	for len(words) > 0 && assignment.MatchString(words[0]) {
		env, words = slices.Concat(env, words[:1]), words[1:]
	}
	if len(words) == 0 {
		return
	}
	program, args := programName(words[0]), words[1:]
	switch program {
	case "env", "cross-env":
		p.command(afterFlags(args), env, script)
	case "npx", "corepack":
		if args = slices.Clone(afterFlags(args)); len(args) > 0 {
			args[0] = wantedVersion.ReplaceAllString(args[0], "$1")
		}
		p.command(args, env, script)
	case "c8", "nyc", "istanbul":
		p.coverage(args, env, script)
	case "npm", "pnpm", "yarn":
		p.packageManager(args, env, script)
	case "run-s", "run-p", "npm-run-all", "npm-run-all2":
		for _, pattern := range args {
			for _, name := range slices.Sorted(maps.Keys(p.scripts)) {
				if matched, _ := path.Match(pattern, name); matched {
					p.run(name, nil, env)
				}
			}
		}
	case "turbo", "lerna", "nx", "cd":
		// These two only install, which the user has done.
		installs := program == "lerna" && startsWith("bootstrap", "link")(args)
		p.delegates = p.delegates || !installs
	case "glob":
		p.glob(args, env, script)
	case "node":
		p.node(words, env, script)
	case "tsx":
		p.node(slices.Concat([]string{"node", "--import=tsx"}, args), env, script)
	case "ts-mocha":
		project, rest := cutFlag(args, "-p", "--project")
		env = slices.Concat(env, []string{"TS_NODE_TRANSPILE_ONLY=true", "TS_NODE_PROJECT=" + project})
		p.command(slices.Concat([]string{"mocha", "--require=ts-node/register"}, rest), env, script)
	case "vitest", "jest", "mocha", "borp", "tsc", "tsgo":
		p.steps = append(p.steps, Step{Program: program, Args: args, Env: env, script: script})
	default:
		p.steps = append(p.steps, Step{Program: words[0], Args: args, Env: env, script: script})
	}
}

func afterFlags(args []string) []string {
	return lo.DropWhile(args, func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

func (p *scriptReader) coverage(args, env []string, script string) {
	at := slices.IndexFunc(args, func(arg string) bool {
		return slices.Contains(wrapped, programName(arg)) || slices.Contains(otherRunners, programName(arg))
	})
	if at < 0 {
		return
	}
	if preload, _ := cutFlag(args[:at], "--require", "-i"); preload != "" {
		env = slices.Concat(env, []string{"NODE_OPTIONS=" + p.getenv("NODE_OPTIONS") + " --require=" + preload})
	}
	p.command(lo.Without(args[at:], "--"), env, script)
}

func (p *scriptReader) packageManager(args, env []string, script string) {
	own := args
	if at := slices.Index(args, "--"); at >= 0 {
		own = args[:at]
	}
	if args = afterFlags(args); len(args) > 0 && slices.Contains([]string{"run", "run-script", "exec"}, args[0]) {
		args = afterFlags(args[1:])
	}
	switch {
	case len(args) == 0:
	case p.scripts[args[0]] == "" && slices.Contains(slices.Concat(wrapped, otherRunners, typeScripts), args[0]):
		p.command(args, env, script)
	case slices.ContainsFunc(own, recursive.MatchString):
		p.delegates = true
	case len(args[0]) > 2 && strings.HasPrefix(args[0], "/") && strings.HasSuffix(args[0], "/"):
		// pnpm runs every script that a regular expression matches.
		for _, name := range slices.Sorted(maps.Keys(p.scripts)) {
			if matched, _ := regexp.MatchString(args[0][1:len(args[0])-1], name); matched {
				p.run(name, nil, env)
			}
		}
	case p.scripts[args[0]] != "":
		// Flags before a separator are the package manager's own.
		extra := args[1:]
		if at := slices.Index(extra, "--"); at >= 0 {
			extra = extra[at+1:]
		}
		p.run(args[0], lo.Without(extra, "--silent", "--if-present"), env)
	}
}

// glob is how scripts gave patterns to Node before it could read them.
func (p *scriptReader) glob(args, env []string, script string) {
	command, patterns := cutFlag(args, "-c", "--cmd")
	p.command(slices.Concat(lo.FirstOrEmpty(p.split(command)), glob(p.project, p.dir, patterns)), env, script)
}

func (p *scriptReader) node(words, env []string, script string) {
	flags, rest := SplitNodeArgs(words[1:])
	if name, _ := cutFlag(flags, "--run"); name != "" {
		p.run(name, rest, env)
		return
	}
	if len(rest) > 0 && strings.Contains(rest[0], "node_modules") && slices.Contains(packaged, programName(rest[0])) {
		p.steps = append(p.steps, Step{Program: programName(rest[0]), Args: rest[1:], NodeFlags: flags, Env: env, script: script})
		return
	}
	// A file of node:test tests also runs without --test.
	if len(rest) == 1 && !slices.Contains(flags, "--test") && usesNodeTest(p.project, path.Join(p.dir, rest[0])) {
		flags = append(flags, "--test")
	}
	p.steps = append(p.steps, Step{Program: words[0], Args: slices.Concat(flags, rest), Env: env, script: script})
}
