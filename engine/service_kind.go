package engine

import (
	"errors"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

var serviceKind = schema.Kind{
	Type: "service", Role: schema.RoleSetting,
	Doc: "A server that tests need, such as a database. Each worker gets its own. In its commands and `env`, " +
		"`$CUPEL_SERVICE_DIR` is an empty folder for it, `$CUPEL_SERVICE_PORT` a free port, and `$CUPEL_WORKER` the worker's number.",
	Fields: []schema.Field{
		{Name: "setup", Type: cty.List(schema.Strings), Check: areCommands, Doc: "Commands that fill the server's folder, once."},
		{Name: "command", Type: schema.Strings, Required: true, Check: isCommand, Doc: "The server. It must stay in the foreground."},
		{Name: "ready", Type: schema.Strings, Check: isCommand, Doc: "A command that succeeds once the server answers. Without one, it is ready when its port takes connections."},
		{Name: "seed", Type: cty.List(schema.Strings), Check: areCommands, Doc: "Commands that run each time that the server has started, such as migrations."},
		{Name: "reset", Type: cty.List(schema.Strings), Check: areCommands,
			Doc: "Commands that undo what tests did. Without them, the server starts again after each run of tests, from the folder as `setup` left it."},
		{Name: "env", Type: cty.Map(cty.String), Doc: "Variables for the tests, and for these commands."},
		{Name: "user", Type: cty.String, Doc: "Whom `setup` and `command` run as if cupel is root, which some servers refuse to be."},
		{Name: "timeout", Type: cty.String, Default: cty.StringVal("1m"), Check: schema.IsDuration, Doc: "The time limit of each command, and for the server to get ready."},
	},
}

func isCommand(command cty.Value) error {
	if command.LengthInt() == 0 {
		return errors.New(`a command is empty: write each as a list, such as ["redis-cli", "flushall"]`)
	}
	return nil
}

func areCommands(commands cty.Value) error {
	for _, command := range commands.AsValueSlice() {
		if err := isCommand(command); err != nil {
			return err
		}
	}
	return nil
}

type serviceSettings struct {
	Setup, Seed, Reset [][]string
	Command, Ready     []string
	Env                map[string]string
	User               string
	Timeout            schema.Duration
}
