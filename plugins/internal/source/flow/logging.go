package flow

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// Logging knows the calls that only log, count, trace or show progress.
type Logging struct {
	// names are globs, in lower case and with slashes between the parts.
	names []string
	calls *pattern.Rules
}

// IsCallPattern tells a pattern over syntax from a glob over names.
func IsCallPattern(entry string) bool { return strings.Contains(entry, "(") }

var nameGlob = regexp.MustCompile(`^[\pL\pN_*?{},]+(\.[\pL\pN_*?{},]+)*$`)

// CheckName rejects what is not a glob over names.
func CheckName(glob string) error {
	if !nameGlob.MatchString(glob) || !doublestar.ValidatePattern(glob) {
		return fmt.Errorf(`%q is neither a name with dots between its parts, such as "**.audit.{info,warn}", nor a call, such as "report($$$ARGS)"`, glob)
	}
	return nil
}

// CompileLogging reads globs over names, and patterns of calls. It passes over the patterns of other languages.
func CompileLogging(dialect *pattern.Dialect, entries []string) *Logging {
	logging := &Logging{}
	var calls []string
	for _, entry := range entries {
		if !IsCallPattern(entry) {
			logging.names = append(logging.names, strings.ToLower(strings.ReplaceAll(entry, ".", "/")))
		} else if _, err := dialect.Compile(nil, []string{entry}); err == nil {
			calls = append(calls, entry)
		}
	}
	logging.calls, _ = dialect.Compile(nil, calls)
	return logging
}

// callee gives the names before a call's arguments: "this/log/with/info" for `$this->log->with($a)->info()`.
func (a *Analysis) callee(call *node) string {
	var names []string
	call.Walk(func(n *node) bool {
		if n != call && (n.Is(a.Arguments...) || slices.Contains(a.Arguments, n.Field)) {
			return false
		}
		if name := strings.Trim(n.Text, "$#?."); len(n.Children) == 0 && !n.Token && name != "" || n.Is("relative_scope") {
			names = append(names, name)
		}
		return true
	})
	return strings.ToLower(strings.Join(names, "/"))
}

func (a *Analysis) isLogCall(n *node) bool {
	if !n.Is(a.Calls...) {
		return false
	}
	logs, known := a.logs[n]
	if !known {
		name := a.callee(n)
		logs = a.logging.calls.Spares(n) || slices.ContainsFunc(a.logging.names, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
		a.logs[n] = logs
	}
	return logs
}

// formats matches the callees that only prepare what is logged, or ask whether to log.
var formats = regexp.MustCompile(`(^|/)(len|count|strlen|str|repr|string|tostring|type|int|float(64)?|round|tofixed|since|error|getmessage|` +
	`sprint(f|ln)?|format|join|implode|dumps|stringify|json_encode|\w*enabled\w*)$|^(zap|slog|attribute)/`)

// doesMore reports whether a node itself does something other than prepare what is logged.
func (a *Analysis) doesMore(n *node) bool {
	return a.changesState(n) || n.Is(a.Functions...) && !strings.Contains(n.Kind, "comprehension") || n.Is(a.Calls...) && !formats.MatchString(a.callee(n))
}

// logCallOf returns the call to log that a statement, or a function's one expression, makes. Its result must go unused.
func (a *Analysis) logCallOf(n *node) *node {
	n = a.Bare(a.content(n))
	if operator := n.Operator(); (operator == "await" || operator == "void") && len(n.Named()) == 1 {
		n = n.Named()[0]
	}
	if operator, left, right := a.operation(n); operator == "&&" && !holds(left, a.doesMore) {
		n = right
	}
	// A call among its arguments is taken to make a message. An assignment or a callback is the program's own work.
	if !a.isLogCall(n) || holds(n, func(below *node) bool { return !below.Is(a.Calls...) && a.doesMore(below) }) {
		return nil
	}
	return n
}

// OnlyLogs is for a language that takes no more of an analysis than the class of its mutants.
func (a *Analysis) OnlyLogs(change pattern.Change) bool {
	return !change.Mutator.Custom() && a.onlyLogs(change.Node)
}

// onlyLogs reports whether a change to a node can alter nothing but what is logged.
func (a *Analysis) onlyLogs(n *node) bool {
	if list := n.Parent; len(n.Children) == 0 && !n.Token && !a.Dialect.Expression(n) && !slices.Contains(list.Children, n) {
		// The node stands for several statements.
		return a.allLog(a.statements(slices.DeleteFunc(list.Named(), func(statement *node) bool { return !contains(n, statement) })))
	}
	whole := a.statementAround(n)
	if function := n.Inside(a.Functions...); whole == nil {
		whole = function.Child("body")
	}
	if whole == nil || !contains(whole, n) {
		return false
	}
	call := a.logCallOf(whole)
	if !a.Dialect.Statement(whole) && (call == nil || !strings.Contains(a.callee(call), "/")) {
		// As a function's result, a bare log(x) may be a logarithm.
		return false
	}
	if call == nil {
		return a.allLog([]*node{whole})
	}
	// What another call is given may matter to more than the log.
	for at := n; at != call && contains(call, at); at = at.Parent {
		if at.Start != call.Start && a.doesMore(at) {
			return false
		}
	}
	return true
}

// allLog reports whether there are statements, and each only logs or steers what does.
func (a *Analysis) allLog(statements []*node) bool {
	return len(statements) > 0 && !slices.ContainsFunc(statements, func(statement *node) bool {
		var head, body []*node
		if choice := a.Choice(statement); choice != nil && a.Dialect.Statement(statement) {
			head = choice.before()
			for _, arm := range choice.Arms {
				body = append(body, a.bodyOf(choice, arm)...)
			}
		} else if statement.Is(a.Loops...) && statement.Children[len(statement.Children)-1].Is(a.Blocks...) {
			last := len(statement.Children) - 1
			// The loop's own variables are no work of the program's.
			head, body = slices.DeleteFunc(slices.Clone(statement.Children[:last]), func(part *node) bool { return part.Is(a.Names...) }), a.statements(statement.Children[last:])
		} else {
			return a.logCallOf(statement) == nil
		}
		return slices.ContainsFunc(head, func(part *node) bool { return holds(part, a.doesMore) }) || !a.allLog(body)
	})
}

// LoggingCalls returns the calls that look the same in every language, and then a language's own.
func LoggingCalls(own ...string) []string {
	return append([]string{
		"**.{log,*_log,*logger,logging}.**.{trace,debug,verbose,info,notice,warn,warning,error,exception,critical,log}",
		"**.{*metrics,*statsd}.**.{inc,incr,increment,dec,decr,decrement,count,gauge,histogram,observe,record,timing}",
		"**.*metrics.*.{add,set}",
		"**.{labels,withLabelValues}.{inc,dec,add,set,observe}",
		"**.{span,*_span}.{end,finish,add*Event,set*Attributes,set*Status,set*Tag,record*}",
		"**.{progress*Bar,pbar,spinner}.*",
		"**.progress.{advance,tick}",
	}, own...)
}
