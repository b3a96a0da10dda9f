package switchboard

// Load takes a request as text. It and the methods below are for the driver of `cupel suggest`.
func (Board) Load(text string) { load(text) }

// Listen gives each line of the log to a function, in place of the file.
func (Board) Listen(to func(line string)) { write = to }

// Reached returns the sites that a trace has come to since its request.
func (Board) Reached() []int {
	var reached []int
	for site, variant := range Variant {
		if variant != unseen {
			reached = append(reached, site)
		}
	}
	return reached
}
