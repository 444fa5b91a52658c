package plots

import (
	"math"

	"github.com/faultline-dev/faultline/analysis/capacity"
)

// Capacity draws each resource's measurements, the models' fits and the limit
// that they are extended to. Unit names what the load counts.
func Capacity(a *capacity.Answer, unit string) *Figure {
	chosen := a.Predictions[0]
	widest := chosen.PerHost
	for _, e := range a.Evidence {
		for _, s := range e.Samples {
			widest = max(widest, s.Load)
		}
	}
	chart := Chart{Width: DoubleColumn, X: Axis{Label: unit, Max: 1.3 * widest}}
	for _, e := range a.Evidence {
		chart.Panels = append(chart.Panels, capacityPanel(e, a.Predictions, chart.X.Max))
	}
	return chart.Figure()
}

func capacityPanel(e capacity.Evidence, predictions []capacity.Prediction, widest float64) Panel {
	axis := map[capacity.Resource]struct {
		label string
		unit  float64
	}{
		capacity.CPU: {"CPU (cores)", 1}, capacity.Memory: {"memory (GiB)", 1 << 30}, capacity.Network: {"network (MB/s)", 1e6},
	}[e.Resource]
	panel := Panel{
		Y: Axis{Label: axis.label, Zero: true},
		Rules: []Rule{
			{Name: "usable", At: e.Usable / axis.unit, Horizontal: true},
			{Name: "load per host", At: predictions[0].PerHost},
		},
	}
	if p := predictions[0]; p.HostsHigh > 0 {
		panel.Spans = []Span{{Name: "95 % interval", From: p.PerHostLow, To: min(p.PerHostHigh, widest)}}
	}
	samples := Series{Name: "samples", Kind: Points, Muted: true}
	const mostPoints = 1000
	for i := 0; i < len(e.Samples); i += 1 + len(e.Samples)/mostPoints {
		samples.X, samples.Y = append(samples.X, e.Samples[i].Load), append(samples.Y, e.Samples[i].Use/axis.unit)
	}
	panel.Series = append(panel.Series, samples)
	for i, p := range predictions {
		if curve := p.Curves[e.Resource]; curve != nil {
			fit := Series{Name: string(p.Model)}
			if i == 0 {
				fit.Name += " (chosen)"
			}
			fit.X, fit.Y = capacityCurve(curve, e, widest, axis.unit)
			panel.Series = append(panel.Series, fit)
		}
	}
	fitted := "levels fitted"
	if e.InBursts() {
		fitted = "levels at their cost in bursts"
	}
	for _, group := range []struct {
		name   string
		levels []capacity.Level
	}{{fitted, e.Levels}, {"saturated", e.Saturated}} {
		means := Series{Name: group.name, Kind: Points}
		for _, l := range group.levels {
			means.X, means.Y = append(means.X, l.Load), append(means.Y, l.Use/axis.unit)
		}
		if len(group.levels) > 0 {
			panel.Series = append(panel.Series, means)
		}
	}
	return panel
}

// capacityCurve traces a fit from the lowest level up to the usable amount, or
// to the edge of the figure if that comes first.
func capacityCurve(curve capacity.Curve, e capacity.Evidence, widest, unit float64) (loads, uses []float64) {
	const points, halvings = 100, 40
	lowest, highest := e.Levels[0].Use, e.Usable
	for _, l := range e.Levels {
		lowest = min(lowest, l.Use)
	}
	if within := lowest; curve(highest) > widest {
		for range halvings {
			if middle := (within + highest) / 2; curve(middle) > widest {
				highest = middle
			} else {
				within = middle
			}
		}
		highest = within
	}
	for i := range points + 1 {
		use := lowest + (highest-lowest)*float64(i)/points
		if load := curve(use); load >= 0 && !math.IsInf(load, 0) {
			loads, uses = append(loads, load), append(uses, use/unit)
		}
	}
	return loads, uses
}
