package rust

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/manifest"
	"github.com/cupel/cupel/plugins/internal/project/setup"
	"github.com/cupel/cupel/plugins/internal/testoutput/missing"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
)

var ecosystem = engine.Ecosystem{
	Manifests: append(manifest.Locks("rust-toolchain rust-toolchain.toml"),
		engine.Manifest{Pattern: "Cargo.lock", Dependencies: locked},
		engine.Manifest{
			Pattern:      cargo.ManifestName,
			Dependencies: manifest.Keys("dependencies", "dev-dependencies", "build-dependencies", "workspace.dependencies", "target", "patch"),
			TestSettings: manifest.Keys("test", "package.autotests", "profile.test"),
		},
		engine.Manifest{Pattern: ".cargo/config.toml", TestSettings: manifest.Keys("env", "profile.test")},
	),
	Users:       users,
	MissingName: missing.Phrases("", "(?:cannot find \\w+|no method named|unresolved import) `(?:\\S*:)?(\\w+)`"),
	Install:     setup.Installer(installRust, rustVersion, rustToolchain),
}

// locked leaves out the project's own packages, whose versions a fix may raise.
func locked(_ string, text []byte) string { return fmt.Sprint(cargo.Locked(text)) }

// users finds the files that declare a module, or include it.
func users(_ engine.Tree, file string) func(user string, text []byte) bool {
	module := strings.TrimSuffix(path.Base(file), ".rs")
	if module == "mod" {
		module = path.Base(path.Dir(file))
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(module, ""))
	declares := regexp.MustCompile(`\bmod (r#)?` + quoted + `\s*;|["/]` + quoted + `(/mod)?\.rs"`)
	return func(_ string, text []byte) bool { return declares.Match(text) }
}

func installRust(f setup.Folder, _ setup.Step) setup.Step {
	if !f.Has(cargo.ManifestName) {
		return setup.Step{}
	}
	return setup.Step{Line: "cargo fetch", Manifests: []string{cargo.ManifestName, "Cargo.lock"}}
}

func rustVersion(f setup.Folder) setup.Pin {
	channel := cmp.Or(f.Field("rust-toolchain.toml", "toolchain", "channel"), strings.TrimSpace(f.Text("rust-toolchain")))
	if channel != "" && setup.Number.FindString(channel) == channel {
		return setup.Pin{Version: channel}
	}
	return setup.Pin{Version: f.Pinned([]string{"rust"}).Version}
}

// rustToolchain names no action, as hosted runners have rustup, which reads rust-toolchain.toml itself.
func rustToolchain(version setup.Pin, _ []setup.Folder) engine.Toolchain {
	return engine.Toolchain{Language: "Rust", Version: version.Version, Image: "rust:" + version.Tag("1"), Debian: []string{"cargo", "gcc"}}
}
