// Command onemodel imports one built-in model.
package main

import (
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/fast"
)

func main() { fmt.Println(fast.Words("薬を飲んだ。")) }
