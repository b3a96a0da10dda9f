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

# These two need no Go. With the args --archive=ADDRESS and --sha256=CHECKSUM they
# download cupel once, and without them they take the one on the PATH.
- id: cupel-validate-built
  name: cupel validate
  description: Checks policy.hcl with a built cupel
  entry: .ci/package/hook validate
  language: script
  files: \.hcl$
  pass_filenames: false

- id: cupel-fmt-built
  name: cupel fmt
  description: Formats each policy.hcl with a built cupel
  entry: .ci/package/hook fmt
  language: script
  files: (^|/)policy\.hcl$
  require_serial: true
