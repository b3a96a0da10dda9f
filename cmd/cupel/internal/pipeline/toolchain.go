package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/afero"
)

// An installer installs the dependencies of a project that has its marker file.
type installer struct{ marker, command string }

const pip = "python3 -m venv .venv; .venv/bin/pip install pytest"

// ecosystems has each language's installers, of which the first that fits is
// used, and the Debian packages that they need.
var ecosystems = []struct {
	installers []installer
	packages   string
}{
	{[]installer{{"go.mod", "go mod download"}}, ""},
	{[]installer{
		{"uv.lock", "pipx run uv sync --frozen"},
		{"poetry.lock", "POETRY_VIRTUALENVS_IN_PROJECT=true pipx run poetry install"},
		{"requirements-dev.txt", pip + " --requirement requirements-dev.txt"},
		{"requirements.txt", pip + " --requirement requirements.txt"},
		{"pyproject.toml", pip + " --editable ."},
		{"setup.py", pip + " --editable ."},
		{"pytest.ini", pip},
	}, "python3-venv pipx"},
	{[]installer{
		{"pnpm-lock.yaml", "npx --yes pnpm install --frozen-lockfile"},
		{"yarn.lock", "npx --yes corepack yarn install"},
		{"package-lock.json", "npm ci"},
		{"package.json", "npm install --no-package-lock"},
	}, "nodejs npm"},
	{[]installer{{"composer.json", "composer install --no-interaction"}}, "php-cli php-xml php-mbstring composer"},
}

// folders lists the root, and then the folders that have tests.
func (p Project) folders() []string {
	folders := slices.Clone(p.TestFolders)
	for _, block := range p.Policy.Blocks {
		if block.Type == "test" {
			folders = append(folders, path.Clean(block.Values["dir"].AsString()))
		}
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == "." })
	return append([]string{"."}, slices.Compact(slices.Sorted(slices.Values(folders)))...)
}

// detectSetup gives the shell lines that install the dependencies of the
// folders, and the Debian packages that those lines need.
func detectSetup(project afero.Fs, folders []string) (lines, packages []string) {
	for _, ecosystem := range ecosystems {
		var done []string
		for _, folder := range folders {
			index := slices.IndexFunc(ecosystem.installers, func(i installer) bool { return exists(project, path.Join(folder, i.marker)) })
			// A workspace at the root installs its members.
			if index < 0 || slices.Contains(done, ".") && !strings.Contains(ecosystem.installers[index].marker, "lock") {
				continue
			}
			line := ecosystem.installers[index].command
			if folder != "." {
				line = "(cd " + shellquote.Join("./"+folder) + "; " + line + ")"
			}
			lines, done = append(lines, line), append(done, folder)
		}
		if len(done) > 0 {
			packages = append(packages, strings.Fields(ecosystem.packages)...)
		}
	}
	return lines, packages
}

func exists(project afero.Fs, name string) bool {
	found, _ := afero.Exists(project, name)
	return found
}
