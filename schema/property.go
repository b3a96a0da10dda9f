package schema

// A Property is the result of a property block.
type Property struct {
	// Seed is a decimal number. It is text because JSON readers round large numbers.
	Seed string `json:"seed"`
	// Passed says that the block is complete and no property failed.
	Passed bool `json:"passed"`
	// Complete says that property tests ran, and that nothing kept one from running.
	Complete bool `json:"complete"`
	// Incomplete gives the reasons why it is not.
	Incomplete []string          `json:"incomplete,omitempty"`
	Failures   []PropertyFailure `json:"failures"`
	// Tests are the property tests that ran, the failed ones too.
	Tests []PropertyTest `json:"tests"`
	// Examples is the sum over the tests.
	Examples int `json:"examples"`
	// Repeat is a command line that runs the block on the same inputs.
	Repeat  string  `json:"repeat"`
	Seconds float64 `json:"seconds"`
}

// A PropertyTest is a test that checked a property on generated examples.
type PropertyTest struct {
	Name   string `json:"name"`
	Engine string `json:"engine"`
	// File and Line are set where known.
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Examples int    `json:"examples"`
}

// A PropertyFailure is a property that did not hold.
type PropertyFailure struct {
	Test string `json:"test"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Example is the shrunk input, as its tool prints it.
	Example string `json:"example"`
	Error   string `json:"error"`
}
