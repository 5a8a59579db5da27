package grammar

// command reads a LaTeX command, after its backslash.
func (s *scanner) command() kind {
	start := s.pos
	s.skipWhile(isASCIILetter)
	if s.pos == start {
		_, size := s.at(start)
		s.pos += size
	}
	name := s.text[start:s.pos]
	switch name {
	case ",", ";", ":", "!", ">", " ", "quad", "qquad", "enspace", "thinspace", "medspace", "thickspace", "space",
		"displaystyle", "textstyle",
		"big", "bigl", "bigr", "Big", "Bigl", "Bigr", "bigg", "biggl", "biggr", "Bigg", "Biggl", "Biggr":
		return skipped
	case "left", "right":
		s.accept(".") // a blank delimiter
		return skipped
	case "boxed":
		return skipped // its braces remain, as brackets
	case "operatorname", "mathrm", "text", "textrm", "mathit", "mathbf", "textbf":
		return s.styled()
	case "cdot", "times", "ast", "*": // Markdown escapes a star
		return tokenTimes
	case "div":
		return tokenObelus
	case "mod", "bmod":
		return tokenMod
	case "frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac":
		return tokenFrac
	case "binom", "dbinom", "tbinom":
		return tokenBinom
	case "over":
		return tokenOver
	case "choose":
		return tokenChoose
	case "begin":
		return s.environment(tokenOpenMath)
	case "end":
		return s.environment(tokenCloseMath)
	case "sqrt":
		return tokenSqrt
	case "pi":
		return tokenPi
	case "%":
		return tokenPercent
	case "degree":
		return tokenDegree
	case "$":
		return tokenCurrency
	case "vert":
		return tokenBar
	}
	if k := bracketCommand(name); k != tokenIllegal {
		return k
	}
	if _, ok := lookupFunction(name); ok {
		return tokenName
	}
	return tokenIllegal
}

// environment reads the name after \begin or \end as a bracket of kind k, if
// the environment only displays a formula.
func (s *scanner) environment(k kind) kind {
	for _, name := range [...]string{"equation", "align", "aligned", "gather", "displaymath", "math"} {
		if s.accept("{"+name+"}") || s.accept("{"+name+"*}") {
			return k
		}
	}
	return tokenIllegal
}

func bracketCommand(name string) kind {
	switch name {
	case "(", "[":
		return tokenOpenMath
	case ")", "]":
		return tokenCloseMath
	case "{", "lbrace":
		return tokenOpenBrace
	case "}", "rbrace":
		return tokenCloseBrace
	case "lbrack":
		return tokenOpenSquare
	case "rbrack":
		return tokenCloseSquare
	case "lfloor":
		return tokenOpenFloor
	case "rfloor":
		return tokenCloseFloor
	case "lceil":
		return tokenOpenCeil
	case "rceil":
		return tokenCloseCeil
	case "lvert":
		return tokenOpenAbs
	case "rvert":
		return tokenCloseAbs
	}
	return tokenIllegal
}

// styled reads what follows a command that only sets a typeface. A single name
// in braces is that name; around anything else the braces remain, as brackets.
func (s *scanner) styled() kind {
	start := s.pos
	if !s.accept("{") {
		return tokenIllegal
	}
	isSpace := func(r rune) bool { return r == ' ' }
	s.skipWhile(isSpace)
	if s.pos < len(s.text) && isASCIILetter(rune(s.text[s.pos])) {
		s.skipWhile(continuesName)
		s.skipWhile(isSpace)
		if s.accept("}") {
			return tokenName
		}
	}
	s.pos = start
	if s.accept("{.}") {
		return tokenDot
	}
	s.accept("{ }")
	return skipped
}

func isASCIILetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
