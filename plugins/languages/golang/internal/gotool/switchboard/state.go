package switchboard

var watched []func() []interface{}

// Watch takes a function that returns the addresses of a file's variables.
func Watch(variables func() []interface{}) { watched = append(watched, variables) }

// Board is how the harness reaches this copy of the package. A test binary has
// one for each woven module that it links.
type Board struct{}

// Log calls Log.
func (Board) Log(line string) { Log(line) }

// Forget calls Forget.
func (Board) Forget() { Forget() }

// Obey takes the orders for the next trial.
func (Board) Obey(orders string) { obeyAll(orders) }

// Has reports whether the trial has an order.
func (Board) Has(order string) bool { return given[order] }

// Variables returns the addresses of all watched variables.
func (Board) Variables() []interface{} {
	var variables []interface{}
	for _, file := range watched {
		variables = append(variables, file()...)
	}
	return variables
}
