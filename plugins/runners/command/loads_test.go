package command

import (
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/loadstest"
)

func TestACommandsOwnScripts(t *testing.T) {
	t.Parallel()
	test := engine.Test{Dir: ".", Command: []string{"sh", "-c", "cc main.c && A=1 ./prepare && bash -e ci/all.sh greet.sh; make check"}}
	loadstest.Check(t, loaded, test, loadstest.Tree{
		"Makefile": "app:\n\tpython3 generate.py\ncheck: app\n\t@python3 verify.py main.c\n",
	}, "prepare ci/all.sh Makefile verify.py", "main.c greet.sh generate.py")
}
