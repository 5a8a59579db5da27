package eval_test

import (
	"context"
	"fmt"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
)

func ExampleValue() {
	for _, source := range []string{"0.1 + 0.2", "floor(log(1000, 10))", "exp(1e-20) - 1", "2 + 0*(1/0)"} {
		program, err := grammar.Parse(source, grammar.Options{})
		if err != nil {
			panic(err)
		}
		value, err := eval.Value(program)
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(value)
	}
	// Output:
	// 0.3
	// 3
	// 1e-20
	// 1:8: division by zero
}

func ExamplePrepared_Answer() {
	ctx := context.Background()
	shares, err := eval.Prepare(ctx, "[total * k / sum(1..n) for k in 1..n]", grammar.Options{Inputs: []string{"total", "n"}})
	if err != nil {
		panic(err)
	}
	answer, err := shares.Answer(ctx, number.Int(90), number.Int(3))
	fmt.Println(ast.FormatData(answer), err)
	// Output: [15, 30, 45] <nil>
}

func ExampleNote() {
	program, err := grammar.Parse("sin(2)^2 + cos(2)^2 - 1", grammar.Options{})
	if err != nil {
		panic(err)
	}
	answer, err := eval.Answer(context.Background(), program)
	if err != nil {
		panic(err)
	}
	fmt.Println(eval.Note(answer))
	// Output: 0 is not proved exact, but off by less than 1e-4929
}

func ExamplePrepare() {
	const source = "price * qty * if(qty >= 10, 90%, 1)"
	total, err := eval.Prepare(context.Background(), source, grammar.Options{Inputs: []string{"price", "qty"}})
	if err != nil {
		panic(err)
	}
	price, _ := number.Parse("19.99")
	for _, qty := range []int64{3, 10} {
		fmt.Println(total.Value(price, number.Int(qty)))
	}
	// Output:
	// 59.97 <nil>
	// 179.91 <nil>
}

func ExampleWithTools() {
	type holding struct {
		Symbol string `json:"symbol"`
		Qty    int    `json:"qty"`
	}
	prices := map[string]float64{"AAPL": 190.1, "KO": 61.2}
	opts := eval.WithTools(grammar.Options{Inputs: []string{"rate"}}, map[string]eval.Func{
		"broker.holdings": eval.Read(func(context.Context, struct{}) ([]holding, error) {
			return []holding{{"AAPL", 10}, {"KO", 3}}, nil
		}),
		"market.price": eval.Read(func(_ context.Context, in struct{ Symbol string }) (float64, error) {
			return prices[in.Symbol], nil
		}),
	})
	worth, err := eval.Prepare(context.Background(), "rate * sum(h.qty * market.price(symbol=h.symbol) for h in broker.holdings())", opts)
	if err != nil {
		panic(err)
	}
	fmt.Println(worth.Value(number.Int(2)))
	// Output: 4169.2 <nil>
}

func ExampleInterpreter() {
	opts := grammar.Options{Agents: map[string]ast.Agent{"shop": {Reads: func(tool string) bool { return tool == "price" }}}}
	program, err := grammar.Parse(`shop.pay(cents=100 * (shop.price(of="tea") + shop.price(of="jam")))`, opts)
	if err != nil {
		panic(err)
	}
	m, err := eval.Start(context.Background(), program, eval.Options{})
	if err != nil {
		panic(err)
	}
	price, _ := eval.DataOf(4.35)
	for !m.Done() {
		calls, err := m.Ready()
		if err != nil {
			panic(err)
		}
		fmt.Println(calls)
		for _, call := range calls {
			m.Resume(call, price)
		}
	}
	// Output:
	// [shop.price(of="tea") shop.price(of="jam")]
	// [shop.pay(cents=870)]
}
