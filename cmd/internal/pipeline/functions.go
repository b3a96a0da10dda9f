package pipeline

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"
	"text/template"
	"time"

	"github.com/kballard/go-shellquote"
)

// JSON is YAML, and keeps any text what it is.
func asYAML(value any) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSpace(out.String()), err
}

// plainKey is too long to be one of YAML's words, such as "false", or has a dash or an underscore.
var plainKey = regexp.MustCompile(`^[A-Za-z](\w{5,}|\w*[_-][\w-]*)$`)

func (v view) functions() template.FuncMap {
	return template.FuncMap{
		"yaml": asYAML,
		"key": func(name string) (string, error) {
			if plainKey.MatchString(name) {
				return name, nil
			}
			return asYAML(name)
		},
		"shell": shellquote.Join,
		"lines": func(indent int, lines []string) string {
			return strings.ReplaceAll(strings.TrimSpace(strings.Join(lines, "\n")), "\n", "\n"+strings.Repeat(" ", indent))
		},
		"seconds": func(extra int) int { return int(v.Timeout.Seconds()) + extra },
		"minutes": func() int { return int((v.Timeout.Duration + time.Minute - 1) / time.Minute) },
		"plain":   arePlain,
		"lower":   strings.ToLower,
		"slug":    slug,
		// GitHub's expressions double a quote.
		"githubText": func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" },
		"inRepository": func(names ...string) string {
			return path.Join(append([]string{v.Folder}, names...)...)
		},
		// To GitLab a closing ** is no more than *.
		"deep": func(pattern string) string {
			if strings.HasSuffix(pattern, "**") {
				return pattern + "/*"
			}
			return pattern
		},
		// GitLab's expressions have no escapes.
		"gitlabText": func(text string) string {
			if strings.Contains(text, `"`) {
				return "'" + text + "'"
			}
			return `"` + text + `"`
		},
		// These folders of a project's cache are quicker to make again than to carry.
		"rebuilt": func() []string { return []string{"objects", "refs", "snapshots", "w[0-9]*"} },
		// gates says of each rule of a job whether it is for branch pipelines. A reusable file has both.
		"gates": func(j job, inBranchPipelines bool) []bool {
			if j.IsReview() && v.SharedPolicy != "" {
				return []bool{true, false}
			}
			return []bool{j.IsReview() && inBranchPipelines}
		},
		// A template takes one argument.
		"indented": func(indent int, variables any) map[string]any {
			return map[string]any{"Indent": strings.Repeat(" ", indent), "Variables": variables}
		},
		"stepsOf": func(j job, reporting ...bool) map[string]any {
			return map[string]any{"View": v, "Job": j, "Reporting": len(reporting) > 0}
		},
	}
}
