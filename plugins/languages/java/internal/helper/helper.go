// Package helper has cupel's Java code, and compiles it with the project's own JDK, against the project's own libraries.
//
//	runtime    what woven code calls
//	compiler   drives javac: screens, weaves and compiles
//	platform   runs tests on the JUnit Platform, once or as a server
//	jvm        gives each trial a fresh state, and hashes what it leaves
//	maven, gradle, build   have the build say how it compiles and tests
//	jqwik      seeds properties
package helper

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/atomicfile"
	"github.com/cupel/cupel/engine/process"
)

//go:embed src
var sources embed.FS

// A Part is some of the packages, which go into one jar.
type Part struct {
	Packages []string
	// Resources has the other files of the jar.
	Resources map[string]string
}

// The parts. Core needs only the JDK, and is also the agent of a warm JVM.
var (
	Core     = Part{[]string{"runtime", "compiler", "jvm"}, map[string]string{"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\nPremain-Class: cupel.jvm.Agent\n"}}
	Platform = Part{Packages: []string{"platform"}}
	Maven    = Part{[]string{"runtime", "build", "maven"}, map[string]string{"META-INF/plexus/components.xml": text("maven/components.xml")}}
	Gradle   = Part{Packages: []string{"runtime", "build", "gradle"}}
	Jqwik    = Part{[]string{"jqwik"}, map[string]string{"META-INF/services/net.jqwik.api.lifecycle.LifecycleHook": "cupel.jqwik.Seeded\n"}}
)

func text(name string) string {
	content, _ := sources.ReadFile("src/cupel/" + name) // It is embedded.
	return string(content)
}

func (p Part) files() (names []string) {
	for _, folder := range p.Packages {
		entries, _ := sources.ReadDir("src/cupel/" + folder) // It is embedded.
		for _, entry := range entries {
			names = append(names, path.Join(folder, entry.Name()))
		}
	}
	return names
}

func (p Part) key(more ...any) string {
	hash := sha256.New()
	for _, name := range p.files() {
		fmt.Fprint(hash, name, text(name))
	}
	fmt.Fprint(hash, p.Resources, more)
	return fmt.Sprintf("%.10x", hash.Sum(nil))
}

// Sources writes the part's files into a folder of the workspace's cache, and returns that.
func (p Part) Sources(suite engine.Suite) (folder string, err error) {
	folder = filepath.Join(suite.Workspace.Cache, "java", p.key())
	for _, name := range p.files() {
		file := filepath.Join(folder, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text(name)), 0o644))
	}
	return folder, err
}

// jars has a *jar for each key, so that all workspaces share one compilation.
var jars sync.Map

type jar struct {
	sync.Mutex
	content []byte
}

// Jar returns the path of the part, compiled against some other jars.
func (p Part) Jar(ctx context.Context, suite engine.Suite, jdk JDK, classPath ...string) (string, error) {
	var names []string
	for _, entry := range classPath {
		names = append(names, filepath.Base(entry))
	}
	key := p.key(jdk.Release(), names)
	file := filepath.Join(suite.Workspace.Cache, "java", key+".jar")
	found, _ := jars.LoadOrStore(key, &jar{})
	shared := found.(*jar)
	shared.Lock()
	defer shared.Unlock()
	content, err := os.ReadFile(file)
	if err == nil {
		shared.content = content
		return file, nil
	}
	if shared.content == nil {
		if shared.content, err = p.compile(ctx, suite, jdk, classPath); err != nil {
			return "", err
		}
	}
	return file, errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), atomicfile.Write(file, shared.content, 0o644))
}

func (p Part) compile(ctx context.Context, suite engine.Suite, jdk JDK, classPath []string) ([]byte, error) {
	folder, err := p.Sources(suite)
	if err != nil {
		return nil, err
	}
	classes, err := os.MkdirTemp(suite.Workspace.Scratch, "classes")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(classes)
	args := []string{
		jdk.Program("javac"), "-J-XX:TieredStopAtLevel=1", "-J-Xmx512m", "-proc:none", "-nowarn", "-d", classes,
		"-classpath", ClassPath(slices.Concat(classPath, jdk.Tools(), []string{classes})...),
	}
	for _, name := range p.files() {
		if path.Ext(name) == ".java" {
			args = append(args, filepath.Join(folder, name))
		}
	}
	if _, err := process.Output(ctx, suite.Tool(args...)); err != nil {
		return nil, fmt.Errorf("cupel needs a JDK of version 8 or later, and could not compile its helper with that in %s: %w", jdk, err)
	}
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for name, resource := range p.Resources {
		entry, err := archive.Create(name)
		if err != nil {
			return nil, err
		}
		fmt.Fprint(entry, resource)
	}
	err = errors.Join(archive.AddFS(os.DirFS(classes)), archive.Close())
	return content.Bytes(), err
}

// Runtime returns the classes that woven code needs, from Core's jar.
func Runtime(core string) (map[string][]byte, error) {
	archive, err := zip.OpenReader(core)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	names, err := fs.Glob(archive, "cupel/runtime/*.class")
	classes := map[string][]byte{}
	for _, name := range names {
		if err == nil {
			classes[name], err = fs.ReadFile(archive, name)
		}
	}
	return classes, err
}

// ClassPath joins entries as the JDK's programs want them.
func ClassPath(entries ...string) string { return strings.Join(entries, string(os.PathListSeparator)) }
