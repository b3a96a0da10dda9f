# Written by `cupel ci gitlab`. Change the policy and run that again.
#
# Include this file from .gitlab-ci.yml. To start a trigger by hand, run a
# pipeline with the variable CUPEL_TRIGGER, and CUPEL_SEED if you have one.
# Add a pipeline schedule "5 1 * * 6" in UTC, with CUPEL_TRIGGER set to "weekly".

.cupel-weekly:
  stage: test
  image: "golang:1"
  timeout: 360m
  allow_failure: false
  interruptible: false
  variables:
    GIT_DEPTH: "0"
    CUPEL_CACHE_DIR: ${CI_PROJECT_DIR}.cupel
  rules:
    - if: "$CUPEL_TRIGGER == \"weekly\""
  before_script:
    - |
      base="${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}"
      git fetch --quiet origin "+refs/heads/$base:refs/remotes/origin/$base" || true # A fork may lack it.
    - "go install github.com/cupel/cupel/cmd/cupel@v0.1.0"

cupel-weekly-plan:
  extends: .cupel-weekly
  needs: []
  variables:
    MUTATION_PARTS: "2"
  script:
    - |
      unset GITLAB_TOKEN
    - apt-get update --quiet=2; apt-get install --quiet=2 --no-install-recommends nodejs npm
    - "npm install --no-package-lock"
    - |
      cupel plan --trigger weekly

cupel-weekly-parts:
  extends: .cupel-weekly
  needs: [cupel-weekly-plan]
  parallel: 2
  cache:
    key: cupel-weekly-cache-$CI_NODE_INDEX
    paths: [.cupel/cache.tar]
    when: always
  script:
    - |
      mkdir -p "$CUPEL_CACHE_DIR"
      if [ -f "$CI_PROJECT_DIR/.cupel/cache.tar" ]; then
        tar --extract --directory "$CUPEL_CACHE_DIR" --file "$CI_PROJECT_DIR/.cupel/cache.tar" || true
        rm "$CI_PROJECT_DIR/.cupel/cache.tar"
      fi
    - |
      unset GITLAB_TOKEN
    - apt-get update --quiet=2; apt-get install --quiet=2 --no-install-recommends nodejs npm
    - "npm install --no-package-lock"
    - |
      cupel run --trigger weekly ${CUPEL_SEED:+--seed "$CUPEL_SEED"} --out "$CI_PROJECT_DIR/.cupel/parts/cupel-weekly/${CI_NODE_INDEX:-1}"
  after_script:
    - |
      mkdir -p .cupel
      tar --create --no-wildcards-match-slash --directory "$CUPEL_CACHE_DIR" --exclude './projects/*/objects' --exclude './projects/*/refs' --exclude './projects/*/snapshots' --exclude './projects/*/w[0-9]*' --file .cupel/cache.tar .
  artifacts:
    paths: [.cupel/parts]
    when: always
    expire_in: 7 days

cupel-weekly-report:
  extends: .cupel-weekly
  needs: [cupel-weekly-parts]
  when: always
  resource_group: cupel-weekly
  cache:
    key: cupel-weekly-previous-$CI_COMMIT_REF_SLUG
    paths: [.cupel/previous.json]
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
  stage: test
  image: "golang:1"
  timeout: 360m
  allow_failure: true
  interruptible: true
  variables:
    GIT_DEPTH: "0"
    CUPEL_CACHE_DIR: ${CI_PROJECT_DIR}.cupel
  rules:
    - if: "$CUPEL_TRIGGER == \"trial\""
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      changes:
        - "policy.hcl"
  before_script:
    - |
      base="${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}"
      git fetch --quiet origin "+refs/heads/$base:refs/remotes/origin/$base" || true # A fork may lack it.
    - "go install github.com/cupel/cupel/cmd/cupel@v0.1.0"

cupel-trial-plan:
  extends: .cupel-trial
  needs: []
  variables:
    MUTATION_PARTS: "2"
  script:
    - apt-get update --quiet=2; apt-get install --quiet=2 --no-install-recommends nodejs npm
    - "npm install --no-package-lock"
    - |
      cupel plan --trigger trial

cupel-trial-parts:
  extends: .cupel-trial
  needs: [cupel-trial-plan]
  parallel: 2
  cache:
    key: cupel-trial-cache-$CI_NODE_INDEX
    paths: [.cupel/cache.tar]
    when: always
  script:
    - |
      mkdir -p "$CUPEL_CACHE_DIR"
      if [ -f "$CI_PROJECT_DIR/.cupel/cache.tar" ]; then
        tar --extract --directory "$CUPEL_CACHE_DIR" --file "$CI_PROJECT_DIR/.cupel/cache.tar" || true
        rm "$CI_PROJECT_DIR/.cupel/cache.tar"
      fi
    - apt-get update --quiet=2; apt-get install --quiet=2 --no-install-recommends nodejs npm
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
  needs: [cupel-trial-parts]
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
