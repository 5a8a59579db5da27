package number_test

import (
	"fmt"

	"github.com/calcc-dev/calcc/ast/number"
)

func ExampleValue() {
	price, _ := number.Parse("19.99")
	share, _ := price.Div(number.Int(3))
	fraction, _ := share.Fraction()
	fmt.Println(share, fraction)
	// Output: 6.663333333333333 1999/300
}

func ExampleContext() {
	tiny, _ := number.Parse("1e-100")
	for c := number.NewContext(); ; {
		result := c.Sub(c.Exp(tiny), number.Int(1))
		c.Vouch(result)
		if !c.Refine() {
			fmt.Println(result, c.Err())
			return
		}
	}
	// Output: 1e-100 <nil>
}
