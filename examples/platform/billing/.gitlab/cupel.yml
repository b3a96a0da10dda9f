# Written by `cupel ci gitlab`. Change the policy and run that again.
#
# Include this file from .gitlab-ci.yml. To start a trigger by hand, run a
# pipeline with the variable CUPEL_TRIGGER, and CUPEL_SEED if you have one.
# Add a pipeline schedule "5 1 * * 6" in UTC, with CUPEL_TRIGGER set to "weekly".

.cupel-weekly:
  stage: "test"
  image: "node:24"
  timeout: 360m
  allow_failure: false
  interruptible: false
  variables:
    GIT_DEPTH: "0"
    CUPEL_CACHE_DIR: ${CI_PROJECT_DIR}.cupel
    npm_config_cache: ${CI_PROJECT_DIR}/.cupel/downloads/npm_config_cache
  rules:
    - if: "$CUPEL_TRIGGER == \"weekly\""
  before_script:
    - |
      rm -rf "$CUPEL_CACHE_DIR" # A runner may keep it from another branch's job.
      base="${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}"
      git fetch --quiet origin "+refs/heads/$base:refs/remotes/origin/$base" || true # A fork may lack it.
      export PATH="$CI_PROJECT_DIR/.cupel/bin:$PATH"

cupel-weekly-install:
  extends: .cupel-weekly
  image: "golang:1"
  needs: []
  variables:
    GIT_DEPTH: "1"
  before_script: []
  cache:
    - key: cupel-program-v0.1.0-$CI_RUNNER_EXECUTABLE_ARCH
      paths: [.cupel/bin]
  script:
    - |
      cd / # Away from the project's go.mod.
      export GOBIN="$CI_PROJECT_DIR/.cupel/bin"
      # Results carry over only between equal programs, so every branch follows the image's Go.
      if [ "$(go version "$GOBIN/cupel" 2>/dev/null)" != "$GOBIN/cupel: $(go env GOVERSION)" ]; then
        CGO_ENABLED=1 GOFLAGS='' GOTOOLCHAIN=auto go install -trimpath -tags netgo,osusergo -ldflags '-s -w -linkmode external -extldflags -static' -modcacherw github.com/cupel/cupel/cmd/cupel@v0.1.0
      fi
  artifacts:
    paths: [.cupel/bin]
    expire_in: 7 days

cupel-weekly-plan:
  extends: .cupel-weekly
  needs: [cupel-weekly-install]
  cache:
    - key:
        prefix: cupel-downloads
        files: ["package.json"]
      paths: [.cupel/downloads]
    - key: cupel-weekly-previous-$CI_COMMIT_REF_SLUG
      paths: [.cupel/previous.json]
      policy: pull
  # Every part must divide the work by the same result, and a cache may change or be missing.
  artifacts:
    paths: [.cupel/previous.json]
    expire_in: 7 days
  variables:
    MUTATION_PARTS: "2"
  script:
    - |
      unset GITHUB_TOKEN GITLAB_TOKEN
    - "npm install --no-package-lock"
    - |
      cupel plan --trigger weekly --previous "$CI_PROJECT_DIR/.cupel/previous.json"

cupel-weekly-parts:
  extends: .cupel-weekly
  needs: [cupel-weekly-plan, cupel-weekly-install]
  parallel: 2
  cache:
    - key: cupel-weekly-cache-$CI_COMMIT_REF_SLUG-$CI_NODE_INDEX
      paths: [.cupel/cache.tar]
      when: always
    - key:
        prefix: cupel-downloads
        files: ["package.json"]
      paths: [.cupel/downloads]
      policy: pull
  script:
    - |
      mkdir -p "$CUPEL_CACHE_DIR"
      if [ -f "$CI_PROJECT_DIR/.cupel/cache.tar" ]; then
        tar --extract --directory "$CUPEL_CACHE_DIR" --file "$CI_PROJECT_DIR/.cupel/cache.tar" || true
        rm "$CI_PROJECT_DIR/.cupel/cache.tar"
      fi
    - |
      unset GITHUB_TOKEN GITLAB_TOKEN
    - "npm install --no-package-lock"
    - |
      cupel run --trigger weekly --previous "$CI_PROJECT_DIR/.cupel/previous.json" ${CUPEL_SEED:+--seed "$CUPEL_SEED"} --out "$CI_PROJECT_DIR/.cupel/parts/cupel-weekly/${CI_NODE_INDEX:-1}"
  after_script:
    - |
      mkdir -p .cupel
      tar --create --no-wildcards-match-slash --directory "$CUPEL_CACHE_DIR" --exclude './projects/*/objects' --exclude './projects/*/refs' --exclude './projects/*/snapshots' --exclude './projects/*/w[0-9]*' --file .cupel/cache.tar .
      mkdir -p .cupel/parts/cache
      (cd "$CUPEL_CACHE_DIR" && tar --create --ignore-failed-read --file "$CI_PROJECT_DIR/.cupel/parts/cache/${CI_NODE_INDEX:-1}.tar" projects/*/results) || true
  artifacts:
    paths: [.cupel/parts]
    when: always
    expire_in: 7 days

cupel-weekly-report:
  extends: .cupel-weekly
  needs: [cupel-weekly-parts, cupel-weekly-install]
  when: always
  resource_group: cupel-weekly
  cache:
    - key: cupel-weekly-previous-$CI_COMMIT_REF_SLUG
      paths: [.cupel/previous.json]
      when: always
    # A copy for merge requests. Any branch could write it, so this one never reads it.
    - key: cupel-results-$CI_COMMIT_REF_NAME
      paths: [.cupel/parts/cache]
      unprotect: true
      policy: push
      when: always
  script:
    - |
      cupel report --trigger weekly --previous "$CI_PROJECT_DIR/.cupel/previous.json" --out "$CI_PROJECT_DIR/.cupel/results" "$CI_PROJECT_DIR/.cupel/parts/cupel-weekly"
  after_script:
    - cp .cupel/results/result.json .cupel/previous.json
  artifacts:
    name: mutation
    paths: [.cupel/results]
    when: always
    expire_in: 90 days
    reports:
      codequality:
        - ".cupel/results/gl-code-quality-report.json"

.cupel-trial:
  stage: "test"
  image: "node:24"
  timeout: 360m
  allow_failure: true
  interruptible: true
  variables:
    GIT_DEPTH: "0"
    CUPEL_CACHE_DIR: ${CI_PROJECT_DIR}.cupel
    npm_config_cache: ${CI_PROJECT_DIR}/.cupel/downloads/npm_config_cache
  rules:
    - if: "$CUPEL_TRIGGER == \"trial\""
    # A merge request pipeline would replace the branch's, with the project's own jobs, as the gate.
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH && $CI_COMMIT_REF_PROTECTED != "true" && $CI_PIPELINE_SOURCE != "schedule" && $CUPEL_TRIGGER == null
      variables:
        CUPEL_EVENT: pull_request
        CUPEL_BASE_REF: origin/$CI_DEFAULT_BRANCH
      changes:
        compare_to: refs/heads/$CI_DEFAULT_BRANCH
        paths:
          - "policy.hcl"
  before_script:
    - |
      rm -rf "$CUPEL_CACHE_DIR" # A runner may keep it from another branch's job.
      base="${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}"
      git fetch --quiet origin "+refs/heads/$base:refs/remotes/origin/$base" || true # A fork may lack it.
      export PATH="$CI_PROJECT_DIR/.cupel/bin:$PATH"

cupel-trial-install:
  extends: .cupel-trial
  image: "golang:1"
  needs: []
  variables:
    GIT_DEPTH: "1"
  before_script: []
  cache:
    - key: cupel-program-v0.1.0-$CI_RUNNER_EXECUTABLE_ARCH-review
      paths: [.cupel/bin]
  script:
    - |
      cd / # Away from the project's go.mod.
      export GOBIN="$CI_PROJECT_DIR/.cupel/bin"
      # Results carry over only between equal programs, so every branch follows the image's Go.
      if [ "$(go version "$GOBIN/cupel" 2>/dev/null)" != "$GOBIN/cupel: $(go env GOVERSION)" ]; then
        CGO_ENABLED=1 GOFLAGS='' GOTOOLCHAIN=auto go install -trimpath -tags netgo,osusergo -ldflags '-s -w -linkmode external -extldflags -static' -modcacherw github.com/cupel/cupel/cmd/cupel@v0.1.0
      fi
  artifacts:
    paths: [.cupel/bin]
    expire_in: 7 days

cupel-trial-plan:
  extends: .cupel-trial
  needs: [cupel-trial-install]
  cache:
    - key:
        prefix: cupel-downloads-review
        files: ["package.json"]
      paths: [.cupel/downloads]
  variables:
    MUTATION_PARTS: "2"
  script:
    - |
      unset GITHUB_TOKEN GITLAB_TOKEN
    - "npm install --no-package-lock"
    - |
      cupel plan --trigger trial

cupel-trial-parts:
  extends: .cupel-trial
  needs: [cupel-trial-plan, cupel-trial-install]
  parallel: 2
  cache:
    - key: cupel-trial-cache-$CI_COMMIT_REF_SLUG-$CI_NODE_INDEX
      paths: [.cupel/cache.tar]
      when: always
    - key:
        prefix: cupel-downloads-review
        files: ["package.json"]
      paths: [.cupel/downloads]
      policy: pull
    - key: cupel-results-$CI_DEFAULT_BRANCH
      paths: [.cupel/parts/cache]
      unprotect: true
      policy: pull
  script:
    - |
      mkdir -p "$CUPEL_CACHE_DIR"
      if [ -f "$CI_PROJECT_DIR/.cupel/cache.tar" ]; then
        tar --extract --directory "$CUPEL_CACHE_DIR" --file "$CI_PROJECT_DIR/.cupel/cache.tar" || true
        rm "$CI_PROJECT_DIR/.cupel/cache.tar"
      fi
      mkdir -p "$CUPEL_CACHE_DIR" "$CI_PROJECT_DIR/.cupel/parts/cache"; find "$CI_PROJECT_DIR/.cupel/parts/cache" -name '*.tar' -exec tar --extract --directory "$CUPEL_CACHE_DIR" --file {} ';' -delete
    - |
      unset GITHUB_TOKEN GITLAB_TOKEN
    - "npm install --no-package-lock"
    - |
      cupel run --trigger trial ${CUPEL_SEED:+--seed "$CUPEL_SEED"} --out "$CI_PROJECT_DIR/.cupel/parts/cupel-trial/${CI_NODE_INDEX:-1}"
  after_script:
    - |
      mkdir -p .cupel
      tar --create --no-wildcards-match-slash --directory "$CUPEL_CACHE_DIR" --exclude './projects/*/objects' --exclude './projects/*/refs' --exclude './projects/*/snapshots' --exclude './projects/*/w[0-9]*' --file .cupel/cache.tar .
  artifacts:
    paths: [.cupel/parts]
    when: always
    expire_in: 7 days

cupel-trial-report:
  extends: .cupel-trial
  needs: [cupel-trial-parts, cupel-trial-install]
  when: always
  script:
    - |
      cupel report --trigger trial --out "$CI_PROJECT_DIR/.cupel/results" "$CI_PROJECT_DIR/.cupel/parts/cupel-trial"
  artifacts:
    name: mutation
    paths: [.cupel/results]
    when: always
    expire_in: 90 days
    reports:
      codequality:
        - ".cupel/results/gl-code-quality-report.json"
