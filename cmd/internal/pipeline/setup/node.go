package setup

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

var (
	node         = ecosystem{[]string{"node", "vitest", "jest", "mocha"}, installNode, nodeVersion, nodeToolchain}
	nodeReleases = []string{"24", "22", "20", "26"}
)

func nodeToolchain(version pin, _ []folder) Toolchain {
	toolchain := Toolchain{Language: "Node.js", Version: version.version, Image: "node:" + version.tag(nodeReleases[0]), Debian: []string{"nodejs", "npm"}}
	if name, isAlias := strings.CutPrefix(version.version, "lts/"); isAlias {
		toolchain.Image = "node:" + strings.Replace(strings.ToLower(name), "*", "lts", 1)
	}
	if toolchain.Action, toolchain.With = version.action("actions/setup-node@v6", "node"); toolchain.With != nil {
		toolchain.With["package-manager-cache"] = "false" // It fails without a lockfile at the top.
	}
	return toolchain
}

func installNode(f folder, above install) install {
	how := install{downloads: []string{"npm_config_cache"}, workspace: f.has("pnpm-workspace.yaml") || f.value("package.json", "workspaces") != nil}
	locks := f.present("pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "package-lock.json", "npm-shrinkwrap.json")
	if len(locks) == 0 && (above.workspace || !f.has("package.json")) {
		return install{}
	}
	how.manifests = append([]string{"package.json"}, locks...)
	manager, version, _ := strings.Cut(f.field("package.json", "packageManager"), "@")
	if manager == "" {
		manager, version = f.field("package.json", "devEngines", "packageManager", "name"), f.field("package.json", "devEngines", "packageManager", "version")
	}
	if manager == "" && len(locks) > 0 {
		manager = locks[0][:strings.IndexAny(locks[0], "-.")]
	}
	switch manager {
	case "pnpm":
		// Each folder is installed by its own version. The one on the PATH is for the tests' scripts.
		pnpm := "pnpm@" + cmp.Or(number.FindString(version), number.FindString(f.pinned([]string{"pnpm"}).version), pnpmMajor(f))
		how.tool, how.line = "npm install --global "+pnpm, "npx --yes "+pnpm+" install"+f.ifHas("pnpm-lock.yaml", " --frozen-lockfile")
		how.downloads = append(how.downloads, "XDG_DATA_HOME")
	case "yarn":
		// Corepack reads the version itself. Yarn 2 and later freeze the lockfile in CI unasked.
		how.tool, how.line = "npm install --global --force corepack; corepack enable yarn", "npx --yes corepack yarn install"
		if how.downloads = append(how.downloads, "XDG_DATA_HOME"); strings.Contains(f.text("yarn.lock"), "yarn lockfile v1") {
			how.line, how.downloads = how.line+" --frozen-lockfile", append(how.downloads, "YARN_CACHE_FOLDER")
		}
	case "bun":
		bun := "bun@" + cmp.Or(number.FindString(version), "1")
		how.tool, how.line = "npm install --global "+bun, "npx --yes "+bun+" install --frozen-lockfile"
		how.downloads = append(how.downloads, "BUN_INSTALL_CACHE_DIR")
	default:
		if how.line = "npm install --no-package-lock"; f.has("package-lock.json", "npm-shrinkwrap.json") {
			how.line = "npm ci"
		}
	}
	return how
}

func (f folder) ifHas(name, text string) string {
	if f.has(name) {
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
func pnpmMajor(f folder) string {
	major := 9
	if found := lockfileVersion.FindStringSubmatch(f.text("pnpm-lock.yaml")); found != nil {
		major = cmp.Or(map[string]int{"5.3": 6, "5.4": 7, "6.0": 8, "6.1": 8}[found[1]], major)
	}
	if major == 9 && pnpm10Setting.MatchString(f.text("pnpm-workspace.yaml")) {
		major = 10
	}
	least, _, _ := strings.Cut(number.FindString(f.field("package.json", "engines", "pnpm")), ".")
	required, _ := strconv.Atoi(least)
	return strconv.Itoa(max(major, required))
}

func nodeVersion(f folder) pin {
	return cmp.Or(
		f.pinned([]string{"nodejs", "node"}, ".nvmrc", ".node-version"),
		pin{version: number.FindString(f.field("package.json", "volta", "node"))},
		inRange(nodeReleases, cmp.Or(f.field("package.json", "devEngines", "runtime", "version"), f.field("package.json", "engines", "node"))),
	)
}
