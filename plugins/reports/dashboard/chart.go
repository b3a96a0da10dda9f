package dashboard

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/cupel/cupel/plugins/internal/render/mutantview"
)

// The plot's size, in the units of the viewBox in dashboard.html.
const plotWidth, plotHeight = 480, 150

// A chart is a trend laid out for drawing.
type chart struct {
	Title    string
	Lines    []line
	Ticks    []tick
	From, To time.Time
}

type line struct {
	Name, Path string
	Dots       []dot
}

type dot struct {
	X, Y    float64
	Label   string
	Dropped bool
}

type tick struct {
	Y     float64
	Label string
}

// A measure reads one line's value from a point, or nil.
type measure struct {
	name string
	read func(point) *float64
}

func (t *trend) Scores() chart {
	return t.chart("Share of mutants caught", 100, func(value float64) string { return mutantview.Percent(&value) },
		measure{"Score", func(p point) *float64 { return p.Score }},
		measure{"Logic score", func(p point) *float64 { return p.LogicScore }})
}

func (t *trend) Counts() chart {
	return t.chart("Number of mutants", math.Inf(1), humanize.Commaf,
		measure{"Caught", func(p point) *float64 { return new(float64(p.Detected)) }},
		measure{"Caught, survived or uncovered", func(p point) *float64 { return new(float64(p.Detected + p.Survived + p.Uncovered)) }})
}

func (t *trend) chart(title string, ceiling float64, format func(float64) string, measures ...measure) chart {
	drawn := chart{Title: title, From: t.Points[0].Run.Started, To: t.Latest().Run.Started}
	var values []float64
	for _, point := range t.Points {
		for _, measure := range measures {
			if value := measure.read(point); value != nil {
				values = append(values, *value)
			}
		}
	}
	low, high, step := scale(slices.Min(values), slices.Max(values), ceiling)
	y := func(value float64) float64 { return math.Round(plotHeight * (high - value) / (high - low)) }
	for i := range int((high-low)/step) + 1 {
		value := low + float64(i)*step
		drawn.Ticks = append(drawn.Ticks, tick{y(value), strings.Replace(format(value), ".0%", "%", 1)})
	}

	for _, measure := range measures {
		next, method := line{Name: measure.name}, ""
		for _, point := range t.Points {
			value := measure.read(point)
			if value == nil {
				continue
			}
			at := dot{X: drawn.x(point.Run.Started), Y: y(*value), Dropped: point.Dropped}
			at.Label = fmt.Sprintf("%s: %s %s", day(point.Run.Started), measure.name, format(*value))
			// Scores of different methods are not comparable, so no line joins them.
			command := "L"
			if next.Path == "" || point.Method != method {
				command, method = "M", point.Method
			}
			next.Path += fmt.Sprintf("%s%g %g", command, at.X, at.Y)
			next.Dots = append(next.Dots, at)
		}
		drawn.Lines = append(drawn.Lines, next)
	}
	return drawn
}

func (c chart) x(moment time.Time) float64 {
	if !c.To.After(c.From) {
		return plotWidth / 2
	}
	return math.Round(plotWidth * float64(moment.Sub(c.From)) / float64(c.To.Sub(c.From)))
}

// scale returns round bounds around the values, and the step between their ticks.
func scale(least, most, ceiling float64) (low, high, step float64) {
	span := max(most-least, 4)
	magnitude := math.Pow(10, math.Floor(math.Log10(span/4)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step = factor * magnitude; span/step <= 4 {
			break
		}
	}
	high = min(ceiling, (math.Floor(most/step)+1)*step)
	low = max(0, min((math.Ceil(least/step)-1)*step, high-2*step))
	return low, high, step
}
