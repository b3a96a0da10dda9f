package gotool

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseCommand(t *testing.T) {
	t.Parallel()
	got, err := ParseCommand(strings.Fields("/opt/go/bin/go test -v -tags a,b --race -coverprofile c.out ./x ./y/... -short -run=A/b -shuffle=on -db local -args -q"))
	want := Command{
		Go: []string{"/opt/go/bin/go"}, Build: []string{"-tags=a,b", "-race"}, Test: []string{"-short"},
		Run: "A/b", Packages: []string{"./x", "./y/..."}, Args: []string{"-db", "local", "-q"},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestBadCommandsAreExplained(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{
		"make test":      `use runner = "command"`,
		"test -f x":      `use runner = "command"`,
		"go vet":         `use runner = "command"`,
		"go test -tags":  "-tags needs a value",
		"go test -C api": "set the test block's dir",
	} {
		if _, err := ParseCommand(strings.Fields(command)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", command, err, want)
		}
	}
}

func TestSomeFlagsAreTakenOutForTheCaller(t *testing.T) {
	t.Parallel()
	got, err := ParseCommand(strings.Fields(`env A=1 C:\bin\go1.22.3.exe test -failfast -test.count 2 -skip B -exec=sudo -racer -cpu 4`))
	want := Command{Go: []string{"env", "A=1", `C:\bin\go1.22.3.exe`}, Test: []string{"-count=2", "-cpu=4"}, Skip: "B", Exec: "sudo", Args: []string{"-racer"}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
	if !got.Has("cpu") || got.Has("c") || got.Has("race") {
		t.Error("a flag is known by its whole name")
	}
}
