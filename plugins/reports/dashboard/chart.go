package dashboard

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/render/mutantview"
)

// The plot's size, in the units of the viewBox in parts.html. It is stretched to the page's width.
const plotWidth, plotHeight = 480, 150

// mostDots is the most runs that get a dot each. More would bury the line.
const mostDots = 20

// A chart is a trend laid out for drawing.
type chart struct {
	Title    string
	Lines    []line
	Ticks    []tick
	Columns  []column
	From, To time.Time
}

type line struct{ Name, Path, Dots string }

// A column is the strip of a chart that belongs to one run.
type column struct {
	X, Width   float64
	Label, URL string
	Dropped    bool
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
		measure{"Logic score", func(p point) *float64 { return p.LogicScore }},
		measure{"Total score", func(p point) *float64 { return p.TotalScore }})
}

// Spark is Scores with no more runs than the index has room for.
func (t *trend) Spark() chart {
	every := 1 + (len(t.Points)-1)/(2*mostDots)
	return (&trend{Points: lo.Filter(t.Points, func(_ point, i int) bool { return (len(t.Points)-1-i)%every == 0 })}).Scores()
}

func (t *trend) Counts() chart {
	return t.chart("Number of mutants", math.Inf(1), humanize.Commaf,
		measure{"Caught", func(p point) *float64 { return new(float64(p.Detected)) }},
		measure{"Caught, survived or uncovered", func(p point) *float64 { return new(float64(p.Detected + p.Survived + p.Uncovered)) }})
}

func (t *trend) chart(title string, ceiling float64, format func(float64) string, measures ...measure) chart {
	drawn := chart{Title: title, From: t.Points[0].Run.Started, To: t.Latest().Run.Started}
	var values []float64
	for i, point := range t.Points {
		var labels []string
		for _, measure := range measures {
			if value := measure.read(point); value != nil {
				values, labels = append(values, *value), append(labels, measure.name+" "+format(*value))
			}
		}
		left, right := 0.0, float64(plotWidth)
		if i > 0 {
			left = (drawn.x(t.Points[i-1].Run.Started) + drawn.x(point.Run.Started)) / 2
		}
		if i < len(t.Points)-1 {
			right = (drawn.x(t.Points[i+1].Run.Started) + drawn.x(point.Run.Started)) / 2
		}
		drawn.Columns = append(drawn.Columns, column{left, right - left, day(point.Run.Started) + ": " + strings.Join(labels, "; "), point.Run.URL, point.Dropped})
	}
	low, high, step := scale(slices.Min(values), slices.Max(values), ceiling)
	y := func(value float64) float64 { return math.Round(plotHeight * (high - value) / (high - low)) }
	for i := range int((high-low)/step) + 1 {
		value := low + float64(i)*step
		drawn.Ticks = append(drawn.Ticks, tick{y(value), strings.Replace(format(value), ".0%", "%", 1)})
	}
	for _, measure := range measures {
		points := lo.Filter(t.Points, func(p point, _ int) bool { return measure.read(p) != nil })
		var path, dots strings.Builder
		for i, point := range points {
			at := fmt.Sprintf("%g %g", drawn.x(point.Run.Started), y(*measure.read(point)))
			// Scores of different methods are not comparable, so no line joins them.
			starts, last := i == 0 || points[i-1].Method != point.Method, i == len(points)-1
			path.WriteString(lo.Ternary(starts, "M", "L") + at)
			if len(points) <= mostDots || last || starts && points[i+1].Method != point.Method {
				dots.WriteString("M" + at + "h0")
			}
		}
		if len(points) > 0 {
			drawn.Lines = append(drawn.Lines, line{measure.name, path.String(), dots.String()})
		}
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
