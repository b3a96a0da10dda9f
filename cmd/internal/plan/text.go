package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/cupel/cupel/plugins/summary"
)

// Text writes the plan for a terminal.
func (p *Plan) Text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Trigger: %s\n", p.Trigger)
	for _, imported := range p.Policy.Imports {
		fmt.Fprintf(&out, "Import %s: %s (sha256 %.12s)\n", imported.Name, imported.Source, imported.SHA256)
	}
	if len(p.Variables) > 0 {
		out.WriteString("\nVariables\n")
		writeValues(&out, p.Variables)
	}
	for _, block := range p.Blocks {
		fmt.Fprintf(&out, "\n%s  # %s", block.Address, block.Origin)
		if block.Locked {
			out.WriteString(", locked")
		}
		out.WriteString("\n")
		writeValues(&out, block.Values)
	}
	if !p.Due {
		return summary.Plain(out.String() + "\nThis event asks for no run.\n")
	}

	out.WriteString("\nSteps\n")
	for _, step := range p.Steps {
		switch earlier := slices.Concat(step.Needs, step.After); {
		case step.Skip != "":
			fmt.Fprintf(&out, "  %s, skipped: %s\n", step.Address, step.Skip)
		case len(earlier) > 0:
			fmt.Fprintf(&out, "  %s, after %s\n", step.Address, brief(earlier))
		default:
			fmt.Fprintf(&out, "  %s\n", step.Address)
		}
	}
	out.WriteString("\nParts\n")
	for _, part := range p.Parts {
		if len(part.Shares) == 0 {
			fmt.Fprintf(&out, "  %d/%d\n", part.Index, part.Count)
		}
		for _, address := range slices.Sorted(maps.Keys(part.Shares)) {
			share := part.Shares[address]
			size := humanize.Comma(int64(share.Size))
			if share.Seconds > 0 {
				size += fmt.Sprintf(", about %s", time.Duration(share.Seconds)*time.Second)
			}
			line := fmt.Sprintf("  %d/%d  %s  %s: %s  %s", part.Index, part.Count, address, share.Unit, size, brief(share.Items))
			fmt.Fprintln(&out, strings.TrimRight(line, " "))
		}
	}
	return summary.Plain(out.String())
}

// writeValues aligns the comments, but not with a value that is very long.
func writeValues(out *strings.Builder, values []Value) {
	const widest = 44
	nameWidth, textWidth := 0, 0
	for _, value := range values {
		nameWidth = max(nameWidth, len(value.Name))
		if width := len(value.text()); width <= widest {
			textWidth = max(textWidth, width)
		}
	}
	for _, value := range values {
		origin := value.Origin
		if len(value.Inputs) > 0 {
			origin += ", from " + strings.Join(value.Inputs, ", ")
		}
		fmt.Fprintf(out, "  %-*s = %-*s  # %s\n", nameWidth, value.Name, textWidth, value.text(), origin)
	}
}

func brief(names []string) string {
	const shown = 3
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
