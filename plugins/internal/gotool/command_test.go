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
		"go vet":         `use runner = "command"`,
		"go test -tags":  "-tags needs a value",
		"go test -C api": "set the test block's dir",
	} {
		if _, err := ParseCommand(strings.Fields(command)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", command, err, want)
		}
	}
}
