package setup

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"gopkg.in/ini.v1"
)

const pyproject = "pyproject.toml"

var (
	python         = ecosystem{[]string{"pytest"}, installPython, pythonVersion, pythonToolchain}
	pythonReleases = []string{"3.13", "3.12", "3.11", "3.10", "3.14", "3.9"}
)

func pythonToolchain(version pin, _ []folder) Toolchain {
	toolchain := Toolchain{
		Language: "Python", Version: version.version, Image: "python:" + version.tag(pythonReleases[0]),
		Complete: []string{"pip install --quiet pipx"}, Debian: []string{"python3-venv", "pipx"},
	}
	toolchain.Action, toolchain.With = version.action("actions/setup-python@v6", "python")
	return toolchain
}

func installPython(f folder, above install) install {
	extras := f.testExtras()
	groups := f.testSets("dependency-groups")
	switch {
	case f.has("uv.lock"):
		line := "pipx run uv sync --frozen" + flags("--extra", extras) + flags("--group", groups)
		return install{line: line, manifests: []string{"uv.lock"}, downloads: []string{"PIP_CACHE_DIR", "UV_CACHE_DIR"}, workspace: f.value(pyproject, "tool", "uv", "workspace") != nil}
	case f.has("poetry.lock") || f.value(pyproject, "tool", "poetry", "dependencies") != nil:
		line := "POETRY_VIRTUALENVS_IN_PROJECT=true pipx run poetry install" + flags("--extras", extras) + flags("--with", f.testSets("tool", "poetry", "group"))
		return install{line: line, manifests: []string{pyproject, "poetry.lock"}, downloads: []string{"PIP_CACHE_DIR", "POETRY_CACHE_DIR"}}
	case f.has("pdm.lock"):
		return install{line: "pipx run pdm install --frozen-lockfile", manifests: []string{"pdm.lock"}, downloads: []string{"PIP_CACHE_DIR", "PDM_CACHE_DIR"}}
	case f.has("Pipfile.lock"):
		return install{line: "PIPENV_VENV_IN_PROJECT=1 pipx run pipenv sync --dev", manifests: []string{"Pipfile.lock"}, downloads: []string{"PIP_CACHE_DIR", "PIPENV_CACHE_DIR"}}
	case above.workspace:
		return install{}
	}
	return installWithPip(f, extras, groups, above.line != "")
}

func installWithPip(f folder, extras, groups []string, rootInstalled bool) install {
	forTests := f.testRequirements()
	requirements := append(f.present("requirements.txt"), forTests...)
	// An application lists its needs in files, and often can't be built as a package.
	editable := f.has("setup.py") || f.value(pyproject, "build-system") != nil || f.value(pyproject, "project") != nil && (len(requirements) == 0 || f.has("src"))
	if !editable && len(requirements) == 0 && (rootInstalled || !f.tested && !f.has("pytest.ini")) {
		return install{}
	}
	line := "python3 -m venv .venv; "
	if len(groups) > 0 {
		line += ".venv/bin/pip install 'pip>=25.1'; "
	}
	line += ".venv/bin/pip install pytest" + flags("--requirement", requirements) + flags("--group", groups)
	if len(forTests)+len(extras)+len(groups) == 0 {
		line += strings.TrimRight(" "+shellquote.Join(f.toxDependencies()...), " ")
	}
	// A copy in site-packages would hide the mutants.
	if editable {
		line += flags("--editable", []string{strings.TrimSuffix(".["+strings.Join(extras, ",")+"]", "[]")})
	}
	return install{line: line, manifests: append(requirements, pyproject, "setup.py", "setup.cfg"), downloads: []string{"PIP_CACHE_DIR"}}
}

func flags(flag string, values []string) (text string) {
	for _, value := range values {
		text += " " + flag + " " + shellquote.Join(value)
	}
	return text
}

// forTests returns the names that projects give to what their tests need.
// "dev" has linters and more, so it counts only where there is no other.
func forTests(exists func(name string) bool) []string {
	for _, names := range [][]string{{"test", "tests", "testing"}, {"dev"}} {
		if names = slices.DeleteFunc(names, func(name string) bool { return !exists(name) }); len(names) > 0 {
			return names
		}
	}
	return nil
}

func (f folder) testSets(keys ...string) []string {
	sets, _ := f.value(pyproject, keys...).(map[string]any)
	return forTests(func(name string) bool { return sets[name] != nil })
}

func (f folder) testExtras() []string {
	if extras := f.testSets("project", "optional-dependencies"); extras != nil {
		return extras
	}
	_, script, _ := strings.Cut(f.text("setup.py"), "extras_require")
	return forTests(func(name string) bool {
		return f.setting("setup.cfg", "options.extras_require", name) != "" || regexp.MustCompile(`["']`+name+`["']\s*:`).MatchString(script)
	})
}

func (f folder) testRequirements() (files []string) {
	named := func(name string) []string {
		return f.present("requirements-"+name+".txt", "requirements_"+name+".txt", name+"-requirements.txt", name+"_requirements.txt", "requirements/"+name+".txt", name+"/requirements.txt")
	}
	for _, name := range forTests(func(name string) bool { return len(named(name)) > 0 }) {
		files = append(files, named(name)...)
	}
	return files
}

// plainRequirement leaves out tox's conditions and substitutions.
var plainRequirement = regexp.MustCompile(`^\w[\w.\[\]<>=!~, -]*$`)

func (f folder) toxDependencies() (names []string) {
	for line := range strings.Lines(f.setting("tox.ini", "testenv", "deps")) {
		if line = strings.TrimSpace(line); line != "pytest" && plainRequirement.MatchString(line) {
			names = append(names, line)
		}
	}
	return names
}

func (f folder) setting(name, section, key string) string {
	file, err := ini.LoadSources(ini.LoadOptions{AllowPythonMultilineValues: true, SkipUnrecognizableLines: true}, []byte(f.text(name)))
	if err != nil {
		return ""
	}
	return file.Section(section).Key(key).Value()
}

var (
	pythonRequires = regexp.MustCompile(`python_requires\s*=\s*["']([^"']+)`)
	// To pip, 3.12.1 is more than 3.12.
	pep440 = strings.NewReplacer("==", "=", "~=", "~", "<=", "<")
)

func pythonVersion(f folder) pin {
	allowed := cmp.Or(
		f.field(pyproject, "project", "requires-python"), f.field(pyproject, "tool", "poetry", "dependencies", "python"),
		f.setting("setup.cfg", "options", "python_requires"),
	)
	if found := pythonRequires.FindStringSubmatch(f.text("setup.py")); allowed == "" && found != nil {
		allowed = found[1]
	}
	if strings.Contains(allowed, "~=") {
		allowed = compatibleRelease.ReplaceAllString(allowed, "^$1$2")
	}
	return cmp.Or(f.pinned([]string{"python"}, ".python-version"), inRange(pythonReleases, pep440.Replace(allowed)))
}
