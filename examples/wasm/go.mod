module github.com/kaiseki-nlp/kaiseki/examples/wasm

go 1.26.0
