package switchboard

var watched []func() []interface{}

// Watch takes a function that returns the name and then the address of each of a file's variables.
func Watch(variables func() []interface{}) { watched = append(watched, variables) }

// Board is how the harness reaches this copy of the package. A test binary has
// one for each woven module that it links.
type Board struct{}

// Log calls Log.
func (Board) Log(line string) { Log(line) }

// Forget calls Forget.
func (Board) Forget() { Forget() }

// Reload reads the request of the next trial.
func (Board) Reload() { load(readRequest()) }

// Has reports whether a line of the request starts with a word.
func (Board) Has(word string) bool {
	_, found := request[word]
	return found
}

// Value returns the rest of that line.
func (Board) Value(word string) string { return request[word] }

// Variables returns those of all watched variables.
func (Board) Variables() []interface{} {
	var variables []interface{}
	for _, file := range watched {
		variables = append(variables, file()...)
	}
	return variables
}
