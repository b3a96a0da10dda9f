package helper

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
)

// A JDK is its home folder.
type JDK string

// JDKAt takes the java.home of a JVM, which in Java 8 is a folder within the JDK.
func JDKAt(home string) JDK {
	if filepath.Base(home) == "jre" {
		home = filepath.Dir(home)
	}
	return JDK(home)
}

// JDKOf takes the path of one of its programs.
func JDKOf(program string) JDK {
	resolved, _ := filepath.EvalSymlinks(program) // One that is not there fails when it is started.
	return JDKAt(filepath.Dir(filepath.Dir(cmp.Or(resolved, program))))
}

// Program returns the path of java or javac.
func (j JDK) Program(name string) string { return filepath.Join(string(j), "bin", name) }

// Tools returns the jar in which Java 8 has its compiler, or none.
func (j JDK) Tools() []string {
	jar := filepath.Join(string(j), "lib", "tools.jar")
	if _, err := os.Stat(jar); err != nil {
		return nil
	}
	return []string{jar}
}

var version = regexp.MustCompile(`(?m)^JAVA_VERSION="(.*)"`)

// Release returns its version, or its folder if it does not say.
func (j JDK) Release() string {
	text, _ := os.ReadFile(filepath.Join(string(j), "release"))
	if found := version.FindSubmatch(text); found != nil {
		return string(found[1])
	}
	return string(j)
}
