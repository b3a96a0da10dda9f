package manifest

// ofOtherLanguages are the manifests of what only the command runner serves.
var ofOtherLanguages = Locks("Gemfile Gemfile.lock .ruby-version packages.lock.json mix.lock pubspec.lock Package.resolved flake.lock .tool-versions")
