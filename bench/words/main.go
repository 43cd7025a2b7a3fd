// Command words cuts standard input into words with a call of the segmenter for each line, as bench/kagome does with Kagome.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/pointwise"
)

func main() {
	lines, out := bufio.NewScanner(os.Stdin), bufio.NewWriter(os.Stdout)
	for lines.Scan() {
		fmt.Fprintln(out, strings.Join(pointwise.Words(lines.Text()), " "))
	}
	if err := errors.Join(lines.Err(), out.Flush()); err != nil {
		log.Fatal(err)
	}
}
