package javascript

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/setup"
)

var nodeReleases = []string{"24", "22", "20", "26"}

func nodeToolchain(version setup.Pin, _ []setup.Folder) engine.Toolchain {
	toolchain := engine.Toolchain{Language: "Node.js", Version: version.Version, Image: "node:" + version.Tag(nodeReleases[0]), Debian: []string{"nodejs", "npm"}}
	if name, isAlias := strings.CutPrefix(version.Version, "lts/"); isAlias {
		toolchain.Image = "node:" + strings.Replace(strings.ToLower(name), "*", "lts", 1)
	}
	if toolchain.Action, toolchain.With = version.Action("actions/setup-node@v6", "node"); toolchain.With != nil {
		toolchain.With["package-manager-cache"] = "false" // It fails without a lockfile at the top.
	}
	return toolchain
}

func installNode(f setup.Folder, above setup.Step) setup.Step {
	how := setup.Step{Downloads: []string{"npm_config_cache"}, Workspace: f.Has("pnpm-workspace.yaml") || f.Value("package.json", "workspaces") != nil}
	locks := f.Present("pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "package-lock.json", "npm-shrinkwrap.json")
	if len(locks) == 0 && (above.Workspace || !f.Has("package.json")) {
		return setup.Step{}
	}
	how.Manifests = append([]string{"package.json"}, locks...)
	manager, version, _ := strings.Cut(f.Field("package.json", "packageManager"), "@")
	if manager == "" {
		manager, version = f.Field("package.json", "devEngines", "packageManager", "name"), f.Field("package.json", "devEngines", "packageManager", "version")
	}
	if manager == "" && len(locks) > 0 {
		manager = locks[0][:strings.IndexAny(locks[0], "-.")]
	}
	switch manager {
	case "pnpm":
		// Each folder is installed by its own version. The one on the PATH is for the tests' scripts.
		pnpm := "pnpm@" + cmp.Or(setup.Number.FindString(version), setup.Number.FindString(f.Pinned([]string{"pnpm"}).Version), pnpmMajor(f))
		how.Tool, how.Line = "npm install --global "+pnpm, "npx --yes "+pnpm+" install"+ifHas(f, "pnpm-lock.yaml", " --frozen-lockfile")
		how.Downloads = append(how.Downloads, "XDG_DATA_HOME")
	case "yarn":
		// Corepack reads the version itself. Yarn 2 and later freeze the lockfile in CI unasked.
		how.Tool, how.Line = "npm install --global --force corepack; corepack enable yarn", "npx --yes corepack yarn install"
		if how.Downloads = append(how.Downloads, "XDG_DATA_HOME"); strings.Contains(f.Text("yarn.lock"), "yarn lockfile v1") {
			how.Line, how.Downloads = how.Line+" --frozen-lockfile", append(how.Downloads, "YARN_CACHE_FOLDER")
		}
	case "bun":
		bun := "bun@" + cmp.Or(setup.Number.FindString(version), "1")
		how.Tool, how.Line = "npm install --global "+bun, "npx --yes "+bun+" install --frozen-lockfile"
		how.Downloads = append(how.Downloads, "BUN_INSTALL_CACHE_DIR")
	default:
		if how.Line = "npm install --no-package-lock"; f.Has("package-lock.json", "npm-shrinkwrap.json") {
			how.Line = "npm ci"
		}
	}
	return how
}

func ifHas(f setup.Folder, name, text string) string {
	if f.Has(name) {
		return text
	}
	return ""
}

var (
	lockfileVersion = regexp.MustCompile(`(?m)^lockfileVersion: *['"]?([\d.]+)`)
	// pnpm 9 and 10 write the same lockfile. Only 10 has these settings in pnpm-workspace.yaml.
	pnpm10Setting = regexp.MustCompile(`(?m)^(\w+BuiltDependencies|allowBuilds|overrides|patchedDependencies|packageExtensions|peerDependencyRules|minimumReleaseAge|autoInstallPeers|nodeLinker|shamefullyHoist|linkWorkspacePackages):`)
)

// pnpmMajor is the pnpm that wrote the lockfile. A later one may refuse the
// lockfile, or the dependencies' build scripts.
func pnpmMajor(f setup.Folder) string {
	major := 9
	if found := lockfileVersion.FindStringSubmatch(f.Text("pnpm-lock.yaml")); found != nil {
		major = cmp.Or(map[string]int{"5.3": 6, "5.4": 7, "6.0": 8, "6.1": 8}[found[1]], major)
	}
	if major == 9 && pnpm10Setting.MatchString(f.Text("pnpm-workspace.yaml")) {
		major = 10
	}
	least, _, _ := strings.Cut(setup.Number.FindString(f.Field("package.json", "engines", "pnpm")), ".")
	required, _ := strconv.Atoi(least)
	return strconv.Itoa(max(major, required))
}

func nodeVersion(f setup.Folder) setup.Pin {
	return cmp.Or(
		f.Pinned([]string{"nodejs", "node"}, ".nvmrc", ".node-version"),
		setup.Pin{Version: setup.Number.FindString(f.Field("package.json", "volta", "node"))},
		setup.InRange(nodeReleases, cmp.Or(f.Field("package.json", "devEngines", "runtime", "version"), f.Field("package.json", "engines", "node"))),
	)
}
