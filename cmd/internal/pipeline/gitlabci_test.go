package pipeline

import (
	"testing"
	"testing/fstest"

	"github.com/spf13/afero"
)

func TestJobsJoinOnlyMergeRequestPipelinesThatExist(t *testing.T) {
	t.Parallel()
	const isRequest = `if: '$CI_PIPELINE_SOURCE == "merge_request_event"'`
	for text, want := range map[string]bool{
		"":                                     false,
		"[broken":                              false,
		"test: {script: make}":                 false,
		"test: {rules: [{" + isRequest + "}]}": true,
		"test: {rules: [{" + isRequest + ", changes: [docs/*]}]}":                                false,
		"test: {rules: [{" + isRequest + ", when: never}, {when: always}]}":                      false,
		"test: {rules: [{if: $CI_MERGE_REQUEST_IID == null}]}":                                   false,
		"test: {rules: [!reference [.other, rules]]}":                                            false,
		"test: {only: [merge_requests]}":                                                         true,
		"workflow: {rules: [{if: $CI_COMMIT_TAG}, {if: $CI_MERGE_REQUEST_IID}]}":                 true,
		"workflow: {rules: [{if: $CI_MERGE_REQUEST_ID && $DRAFT, when: never}, {when: always}]}": true,
		"workflow: {rules: [{if: $CI_COMMIT_BRANCH}]}\ntest: {only: [merge_requests]}":           false,
		"include: [{template: Workflows/MergeRequest-Pipelines.gitlab-ci.yml}]":                  true,
		"include: [{local: /ci/*.yml}]":                                                          true,
		"include: [.gitlab/cupel.yml, .gitlab-ci.yml]":                                           false,
	} {
		config := readGitLabConfig(afero.FromIOFS{FS: fstest.MapFS{
			".gitlab-ci.yml":    {Data: []byte(text)},
			"ci/test.yml":       {Data: []byte("spec: {}\n---\ntest: {only: {refs: [merge_requests]}}")},
			".gitlab/cupel.yml": {Data: []byte(Header("gitlab", ".") + "\ncupel: {rules: [{" + isRequest + "}]}")},
		}})
		if got := config.hasMergeRequestPipelines(); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
