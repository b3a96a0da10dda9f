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

// Variables returns the addresses of all watched variables, and whether the trial asks about them.
func (Board) Variables() ([]interface{}, bool) {
	var variables []interface{}
	if Probing {
		for _, file := range watched {
			variables = append(variables, file()...)
		}
	}
	return variables, Probing
}
