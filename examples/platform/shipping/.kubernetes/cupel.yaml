# Written by `cupel ci kubernetes`. Change the policy and run that again.
#
# Each trigger has two CronJobs that start together and meet on the volume: an
# Indexed Job for the parts, and one that waits for them and reports.
# The secret cupel-git goes to every pod, cupel-reports to the report alone.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: cupel
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 10Gi
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: cupel-weekly-parts
spec:
  schedule: "17 3 * * 6"
  timeZone: Etc/UTC
  suspend: false
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 2
      parallelism: 2
      backoffLimitPerIndex: 0
      activeDeadlineSeconds: 21600
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          volumes:
            - name: data
              persistentVolumeClaim:
                claimName: cupel
            - {name: program, emptyDir: {}}
          initContainers:
            - name: install
              image: "golang:1"
              volumeMounts:
                - {name: program, mountPath: /program}
              env:
                - {name: GOBIN, value: /program}
              command: [bash, -euc]
              args: ["CGO_ENABLED=1 GOFLAGS='' GOTOOLCHAIN=auto go install -trimpath -tags netgo,osusergo -ldflags '-s -w -linkmode external -extldflags -static' github.com/cupel/cupel/cmd/cupel@v0.1.0"]
          containers:
            - name: part
              image: "golang:1.21"
              securityContext:
                allowPrivilegeEscalation: false
              workingDir: /var/tmp
              volumeMounts:
                - {name: data, mountPath: /data}
                - {name: program, mountPath: /program}
              envFrom:
                - secretRef: {name: cupel-git, optional: true}
              env:
                - {name: CUPEL_CI, value: kubernetes}
                - {name: CUPEL_EVENT, value: schedule}
                - {name: CUPEL_DATA, value: /data}
                - {name: MUTATION_PARTS, value: "2"}
                - {name: "GOTOOLCHAIN", value: "auto"}
                - name: CUPEL_JOB
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.labels['batch.kubernetes.io/job-name']
              command: [bash, -euc]
              args:
                - |
                  work=$PWD
                  run="$CUPEL_DATA/cupel-weekly/runs/${CUPEL_JOB##*-}"
                  mkdir -p "$run/ended"
                  trap 'touch "$run/ended/$JOB_COMPLETION_INDEX"' EXIT
                  git clone --quiet -- "$CUPEL_GIT_URL" "$work/checkout"
                  cd "$work/checkout"
                  # The first pod to get here picks the commit for all.
                  ln -s "$(git rev-parse HEAD)" "$run/commit" 2>/dev/null || git fetch --quiet
                  git reset --quiet --hard "$(readlink "$run/commit")"
                  export PATH="/program:$PATH"
                  go mod download -modcacherw
                  export CUPEL_CACHE_DIR="$work/cache"
                  cache="$CUPEL_DATA/cupel-weekly/cache-$JOB_COMPLETION_INDEX.tar"
                  mkdir -p "$CUPEL_CACHE_DIR"
                  if [ -f "$cache" ]; then tar --extract --directory "$CUPEL_CACHE_DIR" --file "$cache" || true; fi
                  # The first pod to get here also picks the result that all divide the work by.
                  mkdir -p "$run/previous-$JOB_COMPLETION_INDEX"
                  cp "$CUPEL_DATA/cupel-weekly/previous.json" "$run/previous-$JOB_COMPLETION_INDEX/result.json" 2>/dev/null || true
                  ln -sT "previous-$JOB_COMPLETION_INDEX" "$run/previous" 2>/dev/null || true
                  cupel run --trigger weekly --previous "$run/previous/result.json" ${CUPEL_SEED:+--seed "$CUPEL_SEED"} --out "$run/parts/$JOB_COMPLETION_INDEX" || status=$?
                  tar --create --no-wildcards-match-slash --directory "$CUPEL_CACHE_DIR" --exclude './projects/*/objects' --exclude './projects/*/refs' --exclude './projects/*/snapshots' --exclude './projects/*/w[0-9]*' --file "$cache" .
                  exit "${status:-0}"
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: cupel-weekly-report
spec:
  schedule: "17 3 * * 6"
  timeZone: Etc/UTC
  suspend: false
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 23400
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          volumes:
            - name: data
              persistentVolumeClaim:
                claimName: cupel
            - {name: program, emptyDir: {}}
          initContainers:
            - name: install
              image: "golang:1"
              volumeMounts:
                - {name: program, mountPath: /program}
              env:
                - {name: GOBIN, value: /program}
              command: [bash, -euc]
              args: ["CGO_ENABLED=1 GOFLAGS='' GOTOOLCHAIN=auto go install -trimpath -tags netgo,osusergo -ldflags '-s -w -linkmode external -extldflags -static' github.com/cupel/cupel/cmd/cupel@v0.1.0"]
          containers:
            - name: plan
              image: "golang:1.21"
              securityContext:
                allowPrivilegeEscalation: false
              workingDir: /var/tmp
              volumeMounts:
                - {name: data, mountPath: /data}
                - {name: program, mountPath: /program}
              envFrom:
                - secretRef: {name: cupel-git, optional: true}
              env:
                - {name: CUPEL_CI, value: kubernetes}
                - {name: CUPEL_EVENT, value: schedule}
                - {name: CUPEL_DATA, value: /data}
                - {name: MUTATION_PARTS, value: "2"}
                - {name: "GOTOOLCHAIN", value: "auto"}
                - name: CUPEL_JOB
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.labels['batch.kubernetes.io/job-name']
              command: [bash, -euc]
              args:
                - |
                  work=$PWD
                  run="$CUPEL_DATA/cupel-weekly/runs/${CUPEL_JOB##*-}"
                  mkdir -p "$run/ended"
                  git clone --quiet -- "$CUPEL_GIT_URL" "$work/checkout"
                  cd "$work/checkout"
                  # The first pod to get here picks the commit for all.
                  ln -s "$(git rev-parse HEAD)" "$run/commit" 2>/dev/null || git fetch --quiet
                  git reset --quiet --hard "$(readlink "$run/commit")"
                  export PATH="/program:$PATH"
                  go mod download -modcacherw
                  cupel plan --trigger weekly --previous "$CUPEL_DATA/cupel-weekly/previous.json"
            - name: report
              image: "golang:1.21"
              securityContext:
                allowPrivilegeEscalation: false
              workingDir: /var/tmp
              volumeMounts:
                - {name: data, mountPath: /data}
                - {name: program, mountPath: /program}
              envFrom:
                - secretRef: {name: cupel-git, optional: true}
                - secretRef: {name: cupel-reports, optional: true}
              env:
                - {name: CUPEL_CI, value: kubernetes}
                - {name: CUPEL_EVENT, value: schedule}
                - {name: CUPEL_DATA, value: /data}
                - {name: MUTATION_PARTS, value: "2"}
                - {name: "GOTOOLCHAIN", value: "auto"}
                - name: CUPEL_JOB
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.labels['batch.kubernetes.io/job-name']
              command: [bash, -euc]
              args:
                - |
                  work=$PWD
                  run="$CUPEL_DATA/cupel-weekly/runs/${CUPEL_JOB##*-}"
                  mkdir -p "$run/ended"
                  git clone --quiet -- "$CUPEL_GIT_URL" "$work/checkout"
                  cd "$work/checkout"
                  # The first pod to get here picks the commit for all.
                  ln -s "$(git rev-parse HEAD)" "$run/commit" 2>/dev/null || git fetch --quiet
                  git reset --quiet --hard "$(readlink "$run/commit")"
                  export PATH="/program:$PATH"
                  until [ "$(find "$run/ended" -type f | wc -l)" -ge "$MUTATION_PARTS" ] || [ "$SECONDS" -gt 21720 ]; do sleep 10; done
                  previous="$CUPEL_DATA/cupel-weekly/previous.json"
                  cupel report --trigger weekly --previous "$previous" --out "$run/mutation" "$run/parts" || status=$?
                  cp "$run/mutation/result.json" "$previous.new"
                  mv "$previous.new" "$previous"
                  find "$run/.." -mindepth 1 -maxdepth 1 -mtime +90 -exec rm -r {} +
                  exit "${status:-0}"
