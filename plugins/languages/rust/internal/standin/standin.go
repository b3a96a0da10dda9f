// Package standin lets cupel's own program stand between cargo and the compiler, to add flags, and between cargo and the
// tests, to learn how they are started.
//
// Each build starts it many times. It imports only the standard library, so that it takes over before most packages have initialized.
package standin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// WrappingVariable holds a Wrapping, and makes cupel's program the compiler's wrapper.
	WrappingVariable = "CUPEL_RUSTC"
	// RecordWord, as its first argument, makes it cargo's runner of tests.
	RecordWord = "cupel-record-test"
	// bundleVariable names the program that rustdoc's bundle of documentation tests starts for each of them.
	bundleVariable = "RUSTDOC_DOCTEST_BIN_PATH"
	// recordVariable tells cupel's program, when it is that one, its folder and the bundle.
	recordVariable = "CUPEL_RECORD_TEST"

	// LaunchesName is that of the file in which it writes a Launch on each line.
	LaunchesName = "launches.json"
)

// A Launch is how cargo starts a test program.
type Launch struct {
	Args []string
	Dir  string
	Env  []string
}

// A Wrapping is what the compiler's wrapper is to do.
type Wrapping struct {
	// Project is the folder whose crates get Flags.
	Project string
	Flags   []string
	Stamp   string
	// Rustdoc is the command for which cupel's program may stand in too.
	Rustdoc []string
}

// init takes over before main, so that neither a team's own build nor a test has to call anything.
// A shell script would not do: it drops such variables as CARGO_BIN_EXE_my-tool.
func init() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) > 2 && args[0] == RecordWord:
		err = record(args[1], args[2:])
	case os.Getenv(recordVariable) != "":
		folder, bundle, _ := strings.Cut(os.Getenv(recordVariable), "\n")
		err = errors.Join(os.Unsetenv(recordVariable), os.Setenv(bundleVariable, bundle), note(folder, []string{bundle}))
	case len(args) == 0 || os.Getenv(WrappingVariable) == "":
		return
	case slices.Contains(args, "--crate-name") || slices.Contains([]string{"rustc", "clippy-driver", programName(os.Getenv("RUSTC"))}, programName(args[0])):
		err = wrap(args)
	default:
		return
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "cupel:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func programName(path string) string {
	_, name := filepath.Split(path)
	return strings.TrimSuffix(name, ".exe")
}

func wrap(args []string) error {
	var asked Wrapping
	if err := json.Unmarshal([]byte(os.Getenv(WrappingVariable)), &asked); err != nil {
		return err
	}
	if strings.HasPrefix(args[0], "-") {
		return become(slices.Concat(asked.Rustdoc, args))
	}
	if relative, err := filepath.Rel(asked.Project, os.Getenv("CARGO_MANIFEST_DIR")); err == nil && filepath.IsLocal(relative) && slices.Contains(args, "--out-dir") {
		args = append(args, asked.Flags...)
		if err := os.WriteFile(asked.Stamp, nil, 0o600); err != nil {
			return err
		}
	}
	return become(args)
}

func become(args []string, env ...string) error {
	command := exec.Command(args[0], args[1:]...)
	command.Stdin, command.Stdout, command.Stderr, command.Env = os.Stdin, os.Stdout, os.Stderr, append(os.Environ(), env...)
	return command.Run()
}

// record notes how a test program would have been started. It keeps that of a documentation test, which rustdoc deletes.
func record(folder string, args []string) error {
	if !strings.HasPrefix(programName(args[0]), "rust_out") {
		return note(folder, args)
	}
	program, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	kept, err := os.CreateTemp(folder, "doctest-")
	if err != nil {
		return err
	}
	_, err = kept.Write(program)
	if err = errors.Join(err, kept.Chmod(0o755), kept.Close()); err != nil {
		return err
	}
	if !bytes.Contains(program, []byte(bundleVariable)) {
		return note(folder, append([]string{kept.Name()}, args[1:]...))
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return become(args, bundleVariable+"="+self, recordVariable+"="+folder+"\n"+kept.Name())
}

func note(folder string, args []string) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	log, err := os.OpenFile(filepath.Join(folder, LaunchesName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(log).Encode(Launch{Args: args, Dir: dir, Env: os.Environ()}), log.Close())
}
