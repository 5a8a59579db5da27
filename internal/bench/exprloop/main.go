// Command exprloop is the peer of `calcc --batch`: it compiles and runs each
// line of its input with expr-lang/expr, and prints the result.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"

	"github.com/expr-lang/expr"
)

func main() {
	out := bufio.NewWriter(os.Stdout)
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		var result any
		program, err := expr.Compile(lines.Text())
		if err == nil {
			result, err = expr.Run(program, nil)
		}
		if err != nil {
			result = "error"
		}
		fmt.Fprintln(out, result)
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}
