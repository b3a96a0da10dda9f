package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/cupel/cupel/schema"
)

// A document is what a command prints with --json: a type of schema/answer.go. The command
// puts it in app.answer, prints nothing on standard output, and returns as it would without the flag.
type document interface{ Head() *schema.Answer }

func (a *app) addJSONFlag(command *cobra.Command) {
	command.Flags().BoolVar(&a.json, "json", false, "print one JSON document on standard output, however the command ends")
}

// printAnswer prints the command's document, with how the command has ended.
func (a *app) printAnswer(code int, problem string) error {
	if a.answer == nil {
		a.answer = &schema.Answer{}
	}
	*a.answer.Head() = schema.Answer{Format: schema.Format, ExitCode: code, Error: problem}
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(a.answer)
}
