// Package pattern matches and rewrites syntax by example. It knows no parser: a
// language hands it a tree of [Node] and describes itself in a [Dialect].
//
// A pattern is one expression or one statement of the language, with holes:
//
//	$NAME    one expression; the same name twice matches the same code
//	$$$NAME  any number of arguments, elements or statements
//
// Names are in upper case. Comments, commas and a statement's last semicolon
// play no part in a match. An empty replacement removes the statement.
//
// # Built-in mutators
//
// Languages give the same kind of change the same name, and [Builtin] gives that
// name its class and its description:
//
//	logic     arithmetic, bitwise, assignment, increment, comparison, boundary,
//	          logical, negation, condition, boolean, number, return_value,
//	          remove_statement, loop_control, error_check, swap_call, unwrap_call,
//	          collection, fallback, regex
//	argument  null_argument, drop_argument
//	text      string
package pattern
