package main

import (
	"bytes"
	"cmp"
	"fmt"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Colours of Okabe and Ito, which colour-blind readers can tell apart.
var (
	blue   = color.RGBA{0, 114, 178, 255}
	orange = color.RGBA{213, 94, 0, 255}
	green  = color.RGBA{0, 158, 115, 255}
	grey   = color.Gray{110}
)

// A panel is a plot that keeps its first error.
type panel struct {
	*plot.Plot
	err error
}

func newPanel(title, x, y string) *panel {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{230}, color.Gray{230}
	p.Add(grid)
	return &panel{Plot: p}
}

func (p *panel) series(name string, points plotter.XYs, ink color.Color, dashed bool) {
	line, dots, err := plotter.NewLinePoints(points)
	if err != nil {
		p.err = err
		return
	}
	if line.Color, dots.Color, dots.Shape = ink, ink, (draw.CircleGlyph{}); dashed {
		line.Dashes, dots.Shape = []vg.Length{4, 3}, draw.RingGlyph{}
	}
	p.Add(line, dots)
	p.Legend.Add(name, line, dots)
}

// A mark is a system's speed, as a ratio to MeCab's, and its F1.
type mark struct {
	name      string
	speed, f1 float64
}

// namedBelow holds the marks whose names would run into a neighbour's above them.
var namedBelow = map[string]bool{"Vaporetto": true, "drgm": true, "CRF++": true}

func (p *panel) marks(marks []mark, ink color.Color) {
	var points plotter.XYLabels
	for _, m := range marks {
		points.XYs, points.Labels = append(points.XYs, plotter.XY{X: m.speed, Y: m.f1}), append(points.Labels, m.name)
	}
	dots, err := plotter.NewScatter(points)
	if err != nil {
		p.err = err
		return
	}
	labels, err := plotter.NewLabels(points)
	if err != nil {
		p.err = err
		return
	}
	dots.Color, dots.Shape, dots.Radius = ink, draw.CircleGlyph{}, 3
	for i, m := range marks {
		style := &labels.TextStyle[i]
		if style.Color, style.XAlign, style.YAlign = ink, draw.XCenter, 0.4; namedBelow[m.name] {
			style.YAlign = -1.4
		}
	}
	p.Add(dots, labels)
}

func ticks[T int | float64](values ...T) (marks plot.ConstantTicks) {
	for _, v := range values {
		marks = append(marks, plot.Tick{Value: float64(v), Label: fmt.Sprint(v)})
	}
	return marks
}

// svg sets panels side by side, three to a row, on white.
func svg(panels ...*panel) ([]byte, error) {
	const width, height, pad = 280, 250, 10
	columns, rows := min(len(panels), 3), (len(panels)+2)/3
	canvas := vgsvg.New(width*vg.Length(columns), height*vg.Length(rows))
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	tiles := draw.Tiles{Rows: rows, Cols: columns, PadX: 2 * pad, PadY: 2 * pad, PadTop: pad, PadBottom: pad, PadLeft: pad, PadRight: pad}
	for i, p := range panels {
		if p.err != nil {
			return nil, fmt.Errorf("%s: %w", p.Title.Text, p.err)
		}
		p.Draw(tiles.At(page, i%columns, i/columns))
	}
	var image bytes.Buffer
	_, err := canvas.WriteTo(&image)
	return image.Bytes(), err
}

// points returns the score of each experiment that has been run.
func (r *record) points(xs []int, name func(x int) string, test, metric string) (points plotter.XYs) {
	for _, x := range xs {
		if f1, ok := r.Scores[name(x)][test][metric]; ok {
			points = append(points, plotter.XY{X: float64(x), Y: f1})
		}
	}
	return points
}

func (r *record) depthPlot() ([]byte, error) {
	var panels []*panel
	for _, split := range []string{"dev", "test"} {
		p := newPanel("KWDLC "+split, "layers", "pas F1, predicates given")
		for i, variant := range pasVariants {
			for _, residual := range []bool{true, false} {
				name := map[bool]string{true: variant, false: variant + ", no residuals"}[residual]
				points := r.points(depths, func(layers int) string { return sweepName(variant, layers, residual) }, "kwdlc "+split, "pas")
				p.series(name, points, []color.Color{blue, orange}[i], !residual)
			}
		}
		// The legend takes the space below the lines.
		p.X.Tick.Marker, p.Y.Min = ticks(depths...), p.Y.Min-(p.Y.Max-p.Y.Min)/2
		panels = append(panels, p)
	}
	return svg(panels...)
}

func (r *record) clinicalPlot() ([]byte, error) {
	learning := newPanel("Learning curve of char", "% of the training documents", "test F1")
	for i, metric := range []string{"findings", "findings P", "findings N"} {
		learning.series(metric, r.points(shares, curveName, findingsTest.name, metric), []color.Color{blue, orange, green}[i], false)
	}
	learning.X.Tick.Marker = ticks(shares...)
	covering, points := newPanel("Coverage", "commonest terms", "% of all mentions"), plotter.XYs{{}}
	for i, covered := range r.Coverage.Curve() {
		points = append(points, plotter.XY{X: float64(i + 1), Y: covered})
	}
	line, err := plotter.NewLine(points)
	if err != nil {
		return nil, err
	}
	line.Color = blue
	covering.Add(line)
	return svg(learning, covering)
}

// The peers were measured apart from this program, on other hardware, by the same method.
var (
	wordPeers    = []mark{{"MeCab", 1, 97.05}, {"KyTea", 0.57, 97.62}, {"Vaporetto", 4.5, 97.61}, {"Jagger", 13, 97.67}}
	findingPeers = []mark{{"CRF++", 0.17, 74.2}}
	namePeers    = []mark{{"spaCy", 0.006, 59.4}}
	treePeers    = []mark{{"spaCy", 0.012, 87.36}}
)

// timedAs gives the name in `make bench` of each model that is not timed under its own.
var timedAs = map[string]string{
	"pointwise": "segment", "fast": "fast segment", "drgm-plus": "pas", "char-plus": "clinical", "irex": "names", "gsd": "ud",
}

func (r *record) tradeOffPlot() ([]byte, error) {
	// Each of ours is a model, with the test and the metric that it is scored by.
	task := func(title string, peers []mark, ours ...[3]string) *panel {
		p := newPanel(title, "speed, MeCab = 1", "test F1")
		var marks []mark
		for _, o := range ours {
			if ratio, ok := r.Timings[cmp.Or(timedAs[o[0]], o[0])+ratioToMeCab]; ok {
				marks = append(marks, mark{o[0], ratio, r.Scores[o[0]][o[1]][o[2]]})
			}
		}
		p.marks(peers, grey)
		p.marks(marks, blue)
		margin := max(0.2, (p.Y.Max-p.Y.Min)/8)
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = min(p.X.Min, 1)/2, 2*max(p.X.Max, 0.1), p.Y.Min-margin, p.Y.Max+margin
		p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, ticks(0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
		return p
	}
	by := func(test, metric string, models ...string) (ours [][3]string) {
		for _, model := range models {
			ours = append(ours, [3]string{model, test, metric})
		}
		return ours
	}
	return svg(
		task("Words: KWDLC, and GSD for unidic", wordPeers, append(by("kwdlc test", "words", "pointwise", "fast", "neural"), by("gsd test", "words", "unidic")...)...),
		task("Arguments from raw text: KWDLC", nil, by("kwdlc raw", "pas", "drgm-plus", "drm", "drgm")...),
		task("Trees, LAS: GSD", treePeers, by("gsd test", "las", "gsd")...),
		task("Entities: KWDLC, and MedTxt for medtxt", namePeers, append(by("kwdlc test", "entities", "irex"), by("medtxt test", "entities", "medtxt")...)...),
		task("Findings: reports", findingPeers, by(findingsTest.name, "findings", "char-plus", "char", "word")...),
		task("Drugs with ingredient: notes", nil, by("notes test", "drugs with ingredient", "record")...),
	)
}
