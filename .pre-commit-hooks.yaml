- id: cupel-validate
  name: cupel validate
  description: Checks policy.hcl, with the files that it imports
  entry: cupel validate
  language: golang
  files: \.hcl$
  pass_filenames: false

- id: cupel-fmt
  name: cupel fmt
  description: Formats each policy.hcl
  entry: cupel fmt
  language: golang
  files: (^|/)policy\.hcl$
