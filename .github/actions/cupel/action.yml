name: cupel
description: Finds out whether your tests would notice a bug
branding:
  icon: check-circle
  color: yellow

inputs:
  args:
    description: What follows `cupel`. Quotes group words, and nothing is expanded. When empty, cupel is only put on the PATH.
    default: run
  directory:
    description: The project's folder
    default: .
  archive:
    description: The address of a release's file of checksums, with its archives beside it, or of one archive. When empty, cupel is built with the runner's Go.
    default: ""
  sha256:
    description: The checksum of the file that `archive` names
    default: ""

outputs:
  exit-code:
    description: 0 passed, 1 failed, 2 bad policy or usage, 3 not measured
    value: ${{ steps.run.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Find cupel's source and its cache
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        hash=$(find cmd engine plugins schema go.mod go.sum -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"
        case "${RUNNER_OS:-}" in
        macOS) caches=$HOME/Library/Caches ;;
        Windows) caches=$LOCALAPPDATA ;;
        *) caches=${XDG_CACHE_HOME:-$HOME/.cache} ;;
        esac
        echo "results=${CUPEL_CACHE_DIR:-$caches/cupel}/projects/*/results" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v5
      if: inputs.archive == ''
      with:
        path: ${{ runner.temp }}/cupel-program
        key: cupel-program-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    # The go command fetches the toolchain that cupel needs, so the job's own stays as it is.
    - name: Install cupel
      shell: bash
      env:
        CUPEL_ARCHIVE: ${{ inputs.archive }}
        CUPEL_SHA256: ${{ inputs.sha256 }}
      run: |
        if [ -n "${CUPEL_ARCHIVE:-}" ]; then
          sh "$GITHUB_ACTION_PATH/../../../cmd/internal/pipeline/install.sh" "$CUPEL_ARCHIVE" "$CUPEL_SHA256" "$RUNNER_TEMP/cupel-program"
        elif [ ! -x "$RUNNER_TEMP/cupel-program/cupel" ]; then
          CGO_ENABLED=1 GOTOOLCHAIN=auto GOFLAGS= GOWORK=off go build -C "$GITHUB_ACTION_PATH/../../.." -buildvcs=false \
            -trimpath -tags netgo,osusergo -o "$RUNNER_TEMP/cupel-program/" ./cmd/cupel
        fi
        echo "$RUNNER_TEMP/cupel-program" >>"$GITHUB_PATH"
    - name: Allow the namespaces that isolate tests
      shell: bash
      run: |
        if [ "${RUNNER_ENVIRONMENT:-}" = github-hosted ] && [ -e /proc/sys/kernel/apparmor_restrict_unprivileged_userns ]; then
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 || true
        fi
    # GitHub lets a pull request read the default branch's caches, and never write them.
    - uses: actions/cache/restore@v5
      id: results
      if: inputs.args != ''
      with:
        path: ${{ steps.source.outputs.results }}
        key: cupel-action-${{ runner.os }}-${{ inputs.directory }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: |
          cupel-action-${{ runner.os }}-${{ inputs.directory }}-${{ github.job }}-${{ strategy.job-index }}-
          cupel-action-${{ runner.os }}-${{ inputs.directory }}-
    - name: Run cupel
      id: run
      if: inputs.args != ''
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        CUPEL_ARGS: ${{ inputs.args }}
      run: |
        xargs printf '%s\0' <<<"$CUPEL_ARGS" >"$RUNNER_TEMP/cupel-args"
        words=()
        while IFS= read -r -d '' word; do words+=("$word"); done <"$RUNNER_TEMP/cupel-args"
        code=0
        cupel "${words[@]}" || code=$?
        echo "exit-code=$code" >>"$GITHUB_OUTPUT"
        exit "$code"
    - uses: actions/cache/save@v5
      if: always() && steps.run.outputs.exit-code != ''
      with:
        path: ${{ steps.source.outputs.results }}
        key: ${{ steps.results.outputs.cache-primary-key }}
