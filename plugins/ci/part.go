package ci

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// PartCount returns the number of parts that MUTATION_PARTS fixes, or zero.
func PartCount(getenv func(string) string) (int, error) {
	return number(getenv, "MUTATION_PARTS", 1, engine.MaxParts)
}

// Part returns the part that a GitLab or Kubernetes job is to run, or nil.
func Part(getenv func(string) string) (*schema.Part, error) {
	switch {
	case getenv("CI_NODE_INDEX") != "" && getenv("GITLAB_CI") == "true":
		count, err := number(getenv, "CI_NODE_TOTAL", 1, engine.MaxParts)
		index, indexErr := number(getenv, "CI_NODE_INDEX", 1, count)
		return &schema.Part{Index: index, Count: count}, cmp.Or(err, indexErr)
	case getenv("JOB_COMPLETION_INDEX") == "":
		return nil, nil
	case getenv("MUTATION_PARTS") == "":
		return nil, fmt.Errorf("this is a pod of an Indexed Job, so set MUTATION_PARTS to the job's completions")
	}
	count, err := PartCount(getenv)
	index, indexErr := number(getenv, "JOB_COMPLETION_INDEX", 0, count-1)
	return &schema.Part{Index: index + 1, Count: count}, cmp.Or(err, indexErr)
}

func number(getenv func(string) string, name string, least, most int) (int, error) {
	text := getenv(name)
	if text == "" {
		return 0, nil
	}
	value, err := strconv.Atoi(text)
	if err != nil || value < least || value > most {
		return 0, fmt.Errorf("%s is %q, and must be a whole number from %d to %d", name, text, least, most)
	}
	return value, nil
}
