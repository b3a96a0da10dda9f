# Written by `cupel ci github`. Change the policy and run that again.
name: cupel-weekly

on:
  schedule:
    - cron: "17 3 * * 6"
  workflow_dispatch:
    inputs:
      seed:
        description: The seed of an earlier run, to repeat its random inputs
        type: string

permissions:
  contents: read

concurrency:
  group: cupel-weekly-${{ github.ref }}
  cancel-in-progress: false

defaults:
  run:
    shell: bash

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 360
    permissions:
      contents: read
      actions: read
    outputs:
      due: ${{ steps.plan.outputs.due }}
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - uses: actions/cache@v5
        id: cupel
        with:
          path: ~/go/bin/cupel
          key: cupel-program-${{ runner.os }}-${{ runner.arch }}-v0.1.0
      - name: Install cupel
        if: steps.cupel.outputs.cache-hit != 'true'
        run: |
          CGO_ENABLED=1 GOFLAGS='' GOTOOLCHAIN=auto go install -trimpath github.com/cupel/cupel/cmd/cupel@v0.1.0
      - name: Fetch the result of the run before
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.server_url }}/${{ github.repository }}
          BRANCH: ${{ github.event.repository.default_branch || github.ref_name }}
        run: |
          runs=$(gh run list --workflow cupel-weekly.yml --branch "$BRANCH" --status completed --limit 100 \
            --json databaseId,event --jq '.[] | select(.event != "pull_request") | .databaseId')
          for run in $runs; do
            if gh run download "$run" --name mutation --dir "$RUNNER_TEMP/previous"; then break; fi
          done
      - uses: actions/setup-go@v6
        with:
          "cache": "false"
          go-version: "1.21"
      - name: Set the package managers' variables
        run: |
          cat >>"$GITHUB_ENV" <<END
          GOTOOLCHAIN=auto
          GOMODCACHE=$RUNNER_TEMP/downloads/gomodcache
          END
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/downloads
          key: >-
            cupel-downloads-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('go.mod') }}
      - name: Install the dependencies
        run: |
          go mod download -modcacherw
      - name: Plan the parts
        id: plan
        env:
          MUTATION_PARTS: ${{ vars.MUTATION_PARTS }}
        run: |
          cupel plan --trigger weekly --previous "$RUNNER_TEMP/previous/result.json" --json >"$RUNNER_TEMP/plan.json"
          jq --raw-output '"due=\(.due)", "matrix=\(.matrix)"' "$RUNNER_TEMP/plan.json" >>"$GITHUB_OUTPUT"
      # Every part must divide the work by the same result, or by none.
      - uses: actions/upload-artifact@v6
        with:
          name: plan
          path: |
            ${{ runner.temp }}/plan.json
            ${{ runner.temp }}/previous/result.json
          overwrite: true
          retention-days: 30

  parts:
    needs: plan
    if: needs.plan.outputs.due == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - uses: actions/cache@v5
        id: cupel
        with:
          path: ~/go/bin/cupel
          key: cupel-program-${{ runner.os }}-${{ runner.arch }}-v0.1.0
      - name: Install cupel
        if: steps.cupel.outputs.cache-hit != 'true'
        run: |
          CGO_ENABLED=1 GOFLAGS='' GOTOOLCHAIN=auto go install -trimpath github.com/cupel/cupel/cmd/cupel@v0.1.0
      - uses: actions/setup-go@v6
        with:
          "cache": "false"
          go-version: "1.21"
      - name: Set the package managers' variables
        run: |
          cat >>"$GITHUB_ENV" <<END
          GOTOOLCHAIN=auto
          GOMODCACHE=$RUNNER_TEMP/downloads/gomodcache
          END
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/downloads
          key: >-
            cupel-downloads-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('go.mod') }}
      - name: Install the dependencies
        run: |
          go mod download -modcacherw
      - uses: actions/cache/restore@v5
        with:
          path: |
            ${{ runner.temp }}/cupel-cache/imports
            ${{ runner.temp }}/cupel-cache/projects/*/*
            !${{ runner.temp }}/cupel-cache/projects/*/objects
            !${{ runner.temp }}/cupel-cache/projects/*/refs
            !${{ runner.temp }}/cupel-cache/projects/*/snapshots
            !${{ runner.temp }}/cupel-cache/projects/*/w[0-9]*
          key: cupel-cache-cupel-weekly-${{ matrix.index }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: |
            cupel-cache-cupel-weekly-${{ matrix.index }}-
            cupel-cache-
      - uses: actions/download-artifact@v7
        with:
          name: plan
          path: ${{ runner.temp }}/plan
      - name: Allow the namespaces that isolate tests
        run: |
          if [ "${RUNNER_ENVIRONMENT:-}" = github-hosted ] && [ -e /proc/sys/kernel/apparmor_restrict_unprivileged_userns ]; then
            sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 || true
          fi
      - name: Run one part
        env:
          CUPEL_CACHE_DIR: ${{ runner.temp }}/cupel-cache
          CUPEL_INDEX: ${{ matrix.index }}
          CUPEL_PART: ${{ matrix.part }}
          CUPEL_SEED: ${{ inputs.seed }}
        run: |
          cupel run --trigger weekly --part "$CUPEL_PART" --previous "$RUNNER_TEMP/plan/previous/result.json" ${CUPEL_SEED:+--seed "$CUPEL_SEED"} --out "$RUNNER_TEMP/parts/$CUPEL_INDEX"
      - name: Pack the results for pull requests
        if: always()
        env:
          CUPEL_CACHE_DIR: ${{ runner.temp }}/cupel-cache
          CUPEL_INDEX: ${{ matrix.index }}
        run: |
          mkdir -p "$RUNNER_TEMP/parts/cache"
          (cd "$CUPEL_CACHE_DIR" && tar --create --ignore-failed-read --file "$RUNNER_TEMP/parts/cache/$CUPEL_INDEX.tar" projects/*/results) || true
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: part-${{ matrix.index }}
          path: ${{ runner.temp }}/parts
          overwrite: true
          retention-days: 7
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: |
            ${{ runner.temp }}/cupel-cache/imports
            ${{ runner.temp }}/cupel-cache/projects/*/*
            !${{ runner.temp }}/cupel-cache/projects/*/objects
            !${{ runner.temp }}/cupel-cache/projects/*/refs
            !${{ runner.temp }}/cupel-cache/projects/*/snapshots
            !${{ runner.temp }}/cupel-cache/projects/*/w[0-9]*
          key: cupel-cache-cupel-weekly-${{ matrix.index }}-${{ github.run_id }}-${{ github.run_attempt }}

  # Only this job may write anything, and it runs no tests.
  report:
    name: cupel-weekly
    needs: [plan, parts]
    if: ${{ !cancelled() && needs.plan.result != 'skipped' && needs.plan.outputs.due != 'false' }}
    runs-on: ubuntu-latest
    timeout-minutes: 360
    permissions:
      contents: read
      actions: read
      issues: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - uses: actions/cache@v5
        id: cupel
        with:
          path: ~/go/bin/cupel
          key: cupel-program-${{ runner.os }}-${{ runner.arch }}-v0.1.0
      - name: Install cupel
        if: steps.cupel.outputs.cache-hit != 'true'
        run: |
          CGO_ENABLED=1 GOFLAGS='' GOTOOLCHAIN=auto go install -trimpath github.com/cupel/cupel/cmd/cupel@v0.1.0
      - uses: actions/download-artifact@v7
        continue-on-error: true # The report names what is missing.
        with:
          pattern: part-*
          merge-multiple: true
          path: ${{ runner.temp }}/parts
      - uses: actions/cache/save@v5
        with:
          path: ${{ runner.temp }}/parts/cache
          key: cupel-results.${{ github.run_id }}-${{ github.run_attempt }}
      - name: Fetch the result of the run before
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.server_url }}/${{ github.repository }}
          BRANCH: ${{ github.event.repository.default_branch || github.ref_name }}
        run: |
          runs=$(gh run list --workflow cupel-weekly.yml --branch "$BRANCH" --status completed --limit 100 \
            --json databaseId,event --jq '.[] | select(.event != "pull_request") | .databaseId')
          for run in $runs; do
            if gh run download "$run" --name mutation --dir "$RUNNER_TEMP/previous"; then break; fi
          done
      - name: Merge the parts and report
        env:
          "GITHUB_TOKEN": ${{ secrets.GITHUB_TOKEN }}
        run: |
          cupel report --trigger weekly --previous "$RUNNER_TEMP/previous/result.json" --out "$RUNNER_TEMP/results" "$RUNNER_TEMP/parts"
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: mutation
          path: ${{ runner.temp }}/results
          overwrite: true
