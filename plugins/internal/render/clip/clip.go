// Package clip shortens a tool's output for a summary.
package clip

import "strings"

const longestLine = 300

// Line cuts a long line.
func Line(line string) string {
	if runes := []rune(line); len(runes) > longestLine {
		return string(runes[:longestLine]) + "..."
	}
	return line
}

// Text keeps so many lines, and cuts the long ones.
func Text(text string, most int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if len(lines) > most {
		lines = append(lines[:most], "...")
	}
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}
