// Command kagome cuts standard input into words with Kagome, as `mecab -Owakati` does, for the benchmark.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/ikawaha/kagome-dict/ipa"
	"github.com/ikawaha/kagome/v2/tokenizer"
)

func main() {
	t, err := tokenizer.New(ipa.DictShrink(), tokenizer.OmitBosEos())
	if err != nil {
		log.Fatal(err)
	}
	lines, out := bufio.NewScanner(os.Stdin), bufio.NewWriter(os.Stdout)
	for lines.Scan() {
		fmt.Fprintln(out, strings.Join(t.Wakati(lines.Text()), " "))
	}
	if err := errors.Join(lines.Err(), out.Flush()); err != nil {
		log.Fatal(err)
	}
}
