package markdown

import "strings"

const cutNotice = "\n_Cut short here. The output folder has the rest._\n"

// Truncate shortens a document to at most so many bytes, and says that it did. It
// cuts between lines and outside fenced blocks, so that no code becomes markup.
// Where not even the notice fits, it gives nothing.
func Truncate(document string, limit int) string {
	if len(document) <= limit {
		return document
	}
	if limit < len(cutNotice) {
		return ""
	}
	end, cut, fence := 0, 0, ""
	for line := range strings.Lines(document) {
		if end += len(line); end > limit-len(cutNotice) {
			break
		}
		rest := strings.TrimLeft(line, "`")
		switch ticks := line[:len(line)-len(rest)]; {
		case fence == "" && len(ticks) >= 3 && !strings.Contains(rest, "`"):
			fence = ticks
		case len(ticks) >= len(fence) && strings.TrimSpace(rest) == "":
			fence = ""
		}
		if fence == "" {
			cut = end
		}
	}
	return document[:cut] + cutNotice
}
