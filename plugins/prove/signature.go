package prove

import (
	"regexp"
	"slices"
	"strings"
)

// noise is what differs between two runs that fail the same way.
var noise = regexp.MustCompile(strings.Join([]string{
	// Addresses, also where the middle of a long value was left out.
	`0x[0-9a-fA-F]{6,}|0x[0-9a-f]*\.\.\.|\.\.\.x?[0-9a-f]+>|@[0-9a-f]{6,}\b|\b[0-9a-f]{32}\b`,
	// The same in decimal: after an @, or in the ranges where 64-bit heaps lie.
	`@ ?\d{9,15}\b|@ ?\d+\.\.\.|\b(?:9[3-9]\d{12}|1[0-4]\d{13}|8246\d{8})\b`,
	`(?i:\b(?:goroutine|pid|process|thread|port|id|Object)\b[ =:#'"(&]{1,3}\d+)`,
	`(?:localhost|127\.0\.0\.1|::1\]?):\d+`,
	`(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})`,
	// Times: of day, since 1970, as Python shows them, and durations.
	`\d\d?:\d\d:\d\d(?:[.,]\d+)?|m=[+-]\d+\.\d+|\b1\d{9}(?:\d{3}){0,3}(?:\.\d+)?\b|datetime\([\d, ]*`,
	`\b(?:\d+[hm])*\d+(?:\.\d+)? ?(?:ns|[µu]s|ms|s|sec|seconds?)\b`,
	// Temporary names, also where the path is cut short.
	`\btmp[\w-]{6,}|\bpytest-\d+|\bcupel-\d+`,
}, "|"))

var overflow = regexp.MustCompile(`stack overflow|Maximum call stack size|maximum recursion depth|StackOverflowError`)

var word = regexp.MustCompile(`[\pL\pN_.-]+|\S`)

// signature reduces a failure's message to what must repeat. temps are the
// temporary folders. The words are sorted, as sets and maps print in any order.
func signature(message string, temps ...string) string {
	for _, temp := range temps {
		message = regexp.MustCompile(regexp.QuoteMeta(temp)+`[^\s'"]*`).ReplaceAllString(message, "")
	}
	words := word.FindAllString(noise.ReplaceAllString(message, ""), -1)
	slices.Sort(words)
	return strings.Join(words, " ")
}
