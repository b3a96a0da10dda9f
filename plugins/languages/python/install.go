package python

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"gopkg.in/ini.v1"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/setup"
)

const pyproject = "pyproject.toml"

var pythonReleases = []string{"3.13", "3.12", "3.11", "3.10", "3.14", "3.9"}

func pythonToolchain(version setup.Pin, _ []setup.Folder) engine.Toolchain {
	toolchain := engine.Toolchain{
		Language: "Python", Version: version.Version, Image: "python:" + version.Tag(pythonReleases[0]),
		Complete: []string{"pip install --quiet pipx"}, Debian: []string{"python3-venv", "pipx"},
	}
	toolchain.Action, toolchain.With = version.Action("actions/setup-python@v6", "python")
	return toolchain
}

func installPython(f setup.Folder, above setup.Step) setup.Step {
	extras := testExtras(f)
	groups := testSets(f, "dependency-groups")
	switch {
	case f.Has("uv.lock"):
		line := "pipx run uv sync --frozen" + flags("--extra", extras) + flags("--group", groups)
		return setup.Step{Line: line, Manifests: []string{"uv.lock"}, Downloads: []string{"PIP_CACHE_DIR", "UV_CACHE_DIR"}, Workspace: f.Value(pyproject, "tool", "uv", "workspace") != nil}
	case f.Has("poetry.lock") || f.Value(pyproject, "tool", "poetry", "dependencies") != nil:
		line := "POETRY_VIRTUALENVS_IN_PROJECT=true pipx run poetry install" + flags("--extras", extras) + flags("--with", testSets(f, "tool", "poetry", "group"))
		return setup.Step{Line: line, Manifests: []string{pyproject, "poetry.lock"}, Downloads: []string{"PIP_CACHE_DIR", "POETRY_CACHE_DIR"}}
	case f.Has("pdm.lock"):
		return setup.Step{Line: "pipx run pdm install --frozen-lockfile", Manifests: []string{"pdm.lock"}, Downloads: []string{"PIP_CACHE_DIR", "PDM_CACHE_DIR"}}
	case f.Has("Pipfile.lock"):
		return setup.Step{Line: "PIPENV_VENV_IN_PROJECT=1 pipx run pipenv sync --dev", Manifests: []string{"Pipfile.lock"}, Downloads: []string{"PIP_CACHE_DIR", "PIPENV_CACHE_DIR"}}
	case above.Workspace:
		return setup.Step{}
	}
	return installWithPip(f, extras, groups, above.Line != "")
}

func installWithPip(f setup.Folder, extras, groups []string, rootInstalled bool) setup.Step {
	forTests := testRequirements(f)
	requirements := append(f.Present("requirements.txt"), forTests...)
	// An application lists its needs in files, and often can't be built as a package.
	editable := f.Has("setup.py") || f.Value(pyproject, "build-system") != nil || f.Value(pyproject, "project") != nil && (len(requirements) == 0 || f.Has("src"))
	if !editable && len(requirements) == 0 && (rootInstalled || !f.Tested && !f.Has("pytest.ini")) {
		return setup.Step{}
	}
	line := "python3 -m venv .venv; "
	if len(groups) > 0 {
		line += ".venv/bin/pip install 'pip>=25.1'; "
	}
	line += ".venv/bin/pip install pytest" + flags("--requirement", requirements) + flags("--group", groups)
	if len(forTests)+len(extras)+len(groups) == 0 {
		line += strings.TrimRight(" "+shellquote.Join(toxDependencies(f)...), " ")
	}
	// A copy in site-packages would hide the mutants.
	if editable {
		line += flags("--editable", []string{strings.TrimSuffix(".["+strings.Join(extras, ",")+"]", "[]")})
	}
	return setup.Step{Line: line, Manifests: append(requirements, pyproject, "setup.py", "setup.cfg"), Downloads: []string{"PIP_CACHE_DIR"}}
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

func testSets(f setup.Folder, keys ...string) []string {
	sets, _ := f.Value(pyproject, keys...).(map[string]any)
	return forTests(func(name string) bool { return sets[name] != nil })
}

func testExtras(f setup.Folder) []string {
	if extras := testSets(f, "project", "optional-dependencies"); extras != nil {
		return extras
	}
	_, script, _ := strings.Cut(f.Text("setup.py"), "extras_require")
	return forTests(func(name string) bool {
		return setting(f, "setup.cfg", "options.extras_require", name) != "" || regexp.MustCompile(`["']`+name+`["']\s*:`).MatchString(script)
	})
}

func testRequirements(f setup.Folder) (files []string) {
	named := func(name string) []string {
		return f.Present("requirements-"+name+".txt", "requirements_"+name+".txt", name+"-requirements.txt", name+"_requirements.txt", "requirements/"+name+".txt", name+"/requirements.txt")
	}
	for _, name := range forTests(func(name string) bool { return len(named(name)) > 0 }) {
		files = append(files, named(name)...)
	}
	return files
}

// plainRequirement leaves out tox's conditions and substitutions.
var plainRequirement = regexp.MustCompile(`^\w[\w.\[\]<>=!~, -]*$`)

func toxDependencies(f setup.Folder) (names []string) {
	for line := range strings.Lines(setting(f, "tox.ini", "testenv", "deps")) {
		if line = strings.TrimSpace(line); line != "pytest" && plainRequirement.MatchString(line) {
			names = append(names, line)
		}
	}
	return names
}

func setting(f setup.Folder, name, section, key string) string {
	file, err := ini.LoadSources(ini.LoadOptions{AllowPythonMultilineValues: true, SkipUnrecognizableLines: true}, []byte(f.Text(name)))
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

func pythonVersion(f setup.Folder) setup.Pin {
	allowed := cmp.Or(
		f.Field(pyproject, "project", "requires-python"), f.Field(pyproject, "tool", "poetry", "dependencies", "python"),
		setting(f, "setup.cfg", "options", "python_requires"),
	)
	if found := pythonRequires.FindStringSubmatch(f.Text("setup.py")); allowed == "" && found != nil {
		allowed = found[1]
	}
	if strings.Contains(allowed, "~=") {
		allowed = setup.CompatibleRelease.ReplaceAllString(allowed, "^$1$2")
	}
	return cmp.Or(f.Pinned([]string{"python"}, ".python-version"), setup.InRange(pythonReleases, pep440.Replace(allowed)))
}
