package manifest

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
)

// ofOtherLanguages are the manifests of what only the command runner serves.
var ofOtherLanguages = append(Locks(`Gemfile Gemfile.lock .ruby-version
	gradle.lockfile gradle/libs.versions.toml libs.versions.toml build.gradle build.gradle.kts
	packages.lock.json mix.lock pubspec.lock Package.resolved flake.lock .tool-versions`),
	engine.Manifest{Pattern: "pom.xml", Dependencies: mavenDependencies},
)

// mavenDependencies picks what is inside the elements that choose versions, at any depth.
func mavenDependencies(file string, text []byte) string {
	var out strings.Builder
	decoder, inside := xml.NewDecoder(bytes.NewReader(text)), 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return out.String()
		} else if err != nil {
			return words(file, text)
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
