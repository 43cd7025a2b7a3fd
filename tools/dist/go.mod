module github.com/kaiseki-nlp/kaiseki/tools/dist

go 1.26.0
