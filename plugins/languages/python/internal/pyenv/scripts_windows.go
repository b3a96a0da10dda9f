package pyenv

// scriptsFolder is where a virtual environment has its programs.
const scriptsFolder = "Scripts"
