module github.com/kaiseki-nlp/kaiseki/bench

go 1.26.0

require (
	github.com/ikawaha/kagome-dict/ipa v1.2.7
	github.com/ikawaha/kagome/v2 v2.11.1
)

require github.com/ikawaha/kagome-dict v1.1.8 // indirect
