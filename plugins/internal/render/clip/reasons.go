package clip

import (
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
)

const (
	notMeasured = "Not measured"
	reasonLines = 25
)

// MarkdownReasons gives the section of a summary that says why a block is incomplete.
func MarkdownReasons(reasons []string) (text string) {
	if len(reasons) > 0 {
		text = "\n### " + notMeasured + "\n"
	}
	for _, reason := range reasons {
		text += "\n" + markdown.Block("text", Text(reason, reasonLines))
	}
	return text
}

// ConsoleReasons gives the same for a terminal.
func ConsoleReasons(reasons []string, color console.Color) (text string) {
	if len(reasons) > 0 {
		text = "\n" + color.Yellow(notMeasured) + "\n"
	}
	for _, reason := range reasons {
		text += console.Indent("  ", Text(reason, reasonLines))
	}
	return text
}
