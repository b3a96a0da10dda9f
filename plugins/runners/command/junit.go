package command

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// An element is a <testsuites>, a <testsuite> or a <testcase>. Writers nest them
// in every way.
type element struct {
	XMLName  xml.Name
	Name     string    `xml:"name,attr"`
	Class    string    `xml:"classname,attr"`
	File     string    `xml:"file,attr"`
	Seconds  string    `xml:"time,attr"`
	Status   string    `xml:"status,attr"`
	Children []element `xml:",any"`
	Failures []problem `xml:"failure"`
	Errors   []problem `xml:"error"`
	Skips    []problem `xml:"skipped"`
	// Surefire and nextest report so a test that failed and then passed on a retry.
	FlakyFailures []problem `xml:"flakyFailure"`
	FlakyErrors   []problem `xml:"flakyError"`

	// suite is the name of the element around a test case.
	suite string
}

// A problem is a <failure>, an <error> or a <skipped>.
type problem struct {
	XMLName xml.Name
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Body    string `xml:",chardata"`
}

// parse returns the test cases of a report, in its order.
func parse(report io.Reader) ([]element, error) {
	decoder := xml.NewDecoder(report)
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	var root element
	if err := decoder.Decode(&root); err != nil {
		return nil, err
	}
	if !strings.HasPrefix(root.XMLName.Local, "testsuite") {
		return nil, fmt.Errorf("it starts with <%s>, not <testsuites> or <testsuite>", root.XMLName.Local)
	}
	return root.cases(nil), nil
}

func (e element) cases(found []element) []element {
	for _, child := range e.Children {
		if child.File == "" {
			child.File = e.File
		}
		if child.XMLName.Local == "testcase" {
			child.suite = e.Name
			found = append(found, child)
		}
		found = child.cases(found)
	}
	return found
}
