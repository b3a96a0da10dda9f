"""Records the calls that tests make into the project, and replays calls with a mutant on or off."""
