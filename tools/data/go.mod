module github.com/kaiseki-nlp/kaiseki/tools/data

go 1.26.0

require golang.org/x/text v0.44.0
