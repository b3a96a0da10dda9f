package java

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/manifest"
	"github.com/cupel/cupel/plugins/internal/project/setup"
	"github.com/cupel/cupel/plugins/internal/testoutput/missing"
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
)

var ecosystem = engine.Ecosystem{
	Manifests: append(manifest.Locks(`gradle.lockfile gradle/*.versions.toml libs.versions.toml build.gradle build.gradle.kts settings.gradle settings.gradle.kts
		gradle.properties gradle/wrapper/gradle-wrapper.properties .mvn/wrapper/maven-wrapper.properties .java-version .sdkmanrc`),
		engine.Manifest{Pattern: "pom.xml", Dependencies: mavenDependencies},
	),
	TestingImport: regexp.MustCompile(`(?m)^import (static )?(org\.(junit|testng|mockito|assertj|hamcrest)|junit|net\.jqwik)\.`),
	MissingName: missing.Phrases(`NoClassDefFoundError: Could not initialize.*`,
		`cannot find symbol\s+(?:\[ERROR\]\s+)?symbol:\s+\w+ (\w+)`, `(?:method|constructor) (\w+) in \w+ \S+ cannot be applied`, `no suitable (?:method|constructor) found for (\w+)`,
		`NoSuch(?:Method|Field)(?:Error|Exception)|NoClassDefFoundError|ClassNotFoundException|cannot find symbol|package \S+ does not exist`,
	),
	Install: setup.Installer(installJava, javaVersion, javaToolchain),
}

// mavenDependencies picks what is inside the elements that choose versions, at any depth.
func mavenDependencies(_ string, text []byte) string {
	var out strings.Builder
	decoder, inside := xml.NewDecoder(bytes.NewReader(text)), 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return out.String()
		} else if err != nil {
			return strings.Join(strings.Fields(string(text)), " ")
		}
		switch token := token.(type) {
		case xml.StartElement:
			if inside > 0 || slices.Contains([]string{"dependency", "parent", "properties"}, token.Name.Local) {
				out.WriteString("<" + token.Name.Local + ">")
				inside++
			}
		case xml.EndElement:
			inside = max(0, inside-1)
		case xml.CharData:
			if inside > 0 {
				out.Write(bytes.TrimSpace(token))
			}
		}
	}
}

// installJava only fetches a wrapper's distribution. The build fetches the rest when cupel asks it.
func installJava(f setup.Folder, _ setup.Step) setup.Step {
	switch {
	case f.Has(build.Maven.Manifests...):
		return setup.Step{Line: lo.Ternary(f.Has("mvnw"), "sh ./mvnw", "mvn") + " --version", Manifests: build.Maven.Manifests}
	case f.Has(build.Gradle.Manifests...):
		return setup.Step{Line: lo.Ternary(f.Has("gradlew"), "sh ./gradlew", "gradle") + " --version", Manifests: append([]string{"gradle/libs.versions.toml"}, build.Gradle.Manifests...)}
	}
	return setup.Step{}
}

var (
	release = regexp.MustCompile(`(?:<(?:maven\.compiler\.(?:release|source)|java\.version|release|source)>|JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_|sourceCompatibility\s*=\s*["']?)(?:1[._])?(\d+)`)
	// longTerm are the releases that CI services and images have.
	longTerm = []string{"17", "21", "25"}
)

// javaVersion takes the first long-term release that can compile the project. Gradle itself needs 17.
func javaVersion(f setup.Folder) setup.Pin {
	if pinned := setup.Number.FindString(f.Pinned([]string{"java"}, ".java-version").Version); pinned != "" {
		major, _, _ := strings.Cut(strings.TrimPrefix(pinned, "1."), ".")
		return setup.Pin{Version: major}
	}
	if found := release.FindStringSubmatch(f.Text("pom.xml") + f.Text("build.gradle") + f.Text("build.gradle.kts")); found != nil {
		return setup.InRange(longTerm, ">="+found[1])
	}
	return setup.Pin{}
}

func javaToolchain(version setup.Pin, folders []setup.Folder) engine.Toolchain {
	major := cmp.Or(version.Version, "21")
	toolchain := engine.Toolchain{
		Language: "Java", Version: version.Version,
		Action: "actions/setup-java@v5", With: map[string]string{"distribution": "temurin", "java-version": major, "cache": "maven"},
		Image: "maven:3-eclipse-temurin-" + major, Debian: []string{"default-jdk-headless", "maven"},
	}
	if !slices.ContainsFunc(folders, func(f setup.Folder) bool { return f.Has(build.Maven.Manifests...) }) {
		toolchain.With["cache"], toolchain.Image, toolchain.Debian = "gradle", "gradle:jdk"+major, toolchain.Debian[:1]
	}
	return toolchain
}
