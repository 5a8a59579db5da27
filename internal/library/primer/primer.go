// Package primer tells a language model, in few tokens, what calcc's language has.
package primer

// Language leaves out what a model already expects, such as the usual functions' names.
const Language = `A Python subset in exact arithmetic; the last statement is the answer: r = 0.05; 1000*(1+r)^10. ` +
	`^ is a power, and round sends halves away from 0. pi, e and the usual math, statistics and spreadsheet functions; angles in radians. ` +
	`Lists, dicts (d.a is d["a"]), comprehensions, key=, def, if, for, while, append, sort. ` +
	`np.array goes item by item. Several answers: a, b. ` +
	`Text is only compared (==, <, in): no f-strings, lower, startswith or slices of it. No classes, try, sets, extend (use +=), pop, setdefault (use get), inf, itertools or solvers. No date arithmetic: get the dates, then write their parts as numbers. Change a list or dict only through its one name.`

// Calls is for a model that may call tools.
const Calls = `Call a tool with named arguments, and use its JSON answer, whose member names describe or an error shows: ` +
	`sum(h.qty * market.quote(symbol=h.symbol).price for h in broker.holdings()). number(text, after="Wind:") reads a number in prose.`
