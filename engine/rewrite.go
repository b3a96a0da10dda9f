package engine

// Rewrite writes the output folder again from results that were read there and added to, with some further files.
// No verdict or report runs.
func (s *Session) Rewrite(results *Results, files map[string][]byte) error {
	s.isolator.mutex.Lock()
	s.isolator.got = results.Isolation
	s.isolator.mutex.Unlock()
	e := &execution{compiler: s.newCompiler(), results: *results, files: files}
	return e.save(true)
}

// WriteOutput adds some files to the output folder.
func (s *Session) WriteOutput(files map[string][]byte) error { return writeFiles(s.Out, files) }
