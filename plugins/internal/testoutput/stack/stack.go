// Package stack reads stack traces.
package stack

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
)

// Node matches a frame as V8 prints it.
var Node = regexp.MustCompile(`(?m)^ +at (?:async )?(?:[^(/\n]* \()?(.+):(\d+):\d+\)?\r?$`)

// generated matches a frame of V8 in code from eval or new Function, and captures where that was called.
var generated = regexp.MustCompile(`(?m)^( +at )(?:.*? \()?(?:eval at [^(\n]*\()+(.+?:\d+:\d+)\).*<anonymous>:\d+:\d+\)?`)

// AtOrigins moves each frame of generated code to the line that generated it.
func AtOrigins(trace string) string { return generated.ReplaceAllString(trace, "$1$2") }

// Frames returns the frames in the project's own code, in the order of the text.
// The pattern captures an absolute path or a file URL, and then a line.
func Frames(workspace *world.Workspace, pattern *regexp.Regexp, text string) []engine.Frame {
	return FramesIn(pattern, text, func(path string) (string, bool) {
		file, inside := workspace.Relative(path)
		entry, known := workspace.Snapshot.Entry(file)
		return file, inside && known && !entry.Installed && !slices.Contains(strings.Split(file, "/"), "vendor")
	})
}

// FramesIn is Frames for the paths to which own gives a name.
func FramesIn(pattern *regexp.Regexp, text string, own func(path string) (string, bool)) []engine.Frame {
	var frames []engine.Frame
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		if file, ok := own(filepath.FromSlash(pathOf(match[1]))); ok {
			line, _ := strconv.Atoi(match[2])
			frames = append(frames, engine.Frame{File: file, Line: line})
		}
	}
	return frames
}

// First returns the first of some frames, or none.
func First(frames []engine.Frame) engine.Frame { return append(frames, engine.Frame{})[0] }

// Last returns the last of some frames, or none.
func Last(frames []engine.Frame) engine.Frame { return First(frames[max(len(frames)-1, 0):]) }

func pathOf(place string) string {
	module, err := url.Parse(place)
	switch {
	case err != nil || module.Scheme != "file":
		return place
	case filepath.IsAbs(module.Path):
		return module.Path
	}
	return strings.TrimPrefix(module.Path, "/") // On Windows it is /C:/folder.
}
