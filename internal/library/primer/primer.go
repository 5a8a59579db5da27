// Package primer tells a language model, in few tokens, what calcc's language has.
package primer

// Language leaves out what a model already expects, such as the usual functions' names.
const Language = `Statements split by ";", and the last is the answer: r = 0.05; 1000*(1+r)^10. ` +
	`Operators + - * / // ^ !, pi, e and the usual math, statistics and spreadsheet functions; angles in radians. ` +
	`Lists, element by element: [2, 3]*[4, 5], xs[0], 1..12, sum(k^2 for k in 1..9 if k > 2). ` +
	`Functions: f(x) = x^2. Conditions: if(x > 0, a, b). Several answers: a, b.`

// Calls is for a model that may call tools.
const Calls = `Call a tool with named arguments, and use its JSON answer as in Python: ` +
	`sum(h.qty * market.quote(symbol=h.symbol).price for h in broker.holdings()). number(text, after="Wind:") reads a number in prose.`
