package planner

// expand multiplies out a product of two forms, or returns it as it is.
func (s *spreader) expand(product formRef) formRef {
	f := s.form(product)
	if !f.hasBrackets() || f.kind != factors || f.how != joined {
		return product
	}
	lighter, heavier := s.byLoad(f.a, f.b)
	if !s.form(heavier).hasBrackets() {
		lighter, heavier = heavier, lighter
	}
	if expanded, ok := s.distribute(heavier, lighter, 1); ok {
		return expanded ^ product&1
	}
	return product
}

// distribute scales r by factor inside r's brackets. Literals go into every
// term, whose list takes them. Any other factor costs a task each time, so it
// goes into the latest term, and into the rest as one.
func (s *spreader) distribute(r, factor formRef, side int32) (formRef, bool) {
	f := s.form(r)
	switch {
	case !f.hasBrackets() || f.width > s.maxTerms || factor.isUnit():
		return r, false
	case f.kind == factors:
		return s.absorb(r, factor, side)
	case s.form(factor).isMonomial() && s.productLists:
		a, b := s.parts(r)
		return s.plus(s.scaleTerm(a, factor, side), s.scaleTerm(b, factor, side)), true
	case s.form(factor).load > f.load:
		return r, false
	}
	rest, latest := s.latestTerm(r)
	scaled := s.scale(rest, factor, side)
	if s.thorough {
		if deeper := s.expand(scaled); s.as(terms, s.form(deeper)).weight < s.as(terms, s.form(scaled)).weight {
			scaled = deeper
		}
	}
	return s.plus(scaled, s.scale(latest, factor, side)), true
}

func (s *spreader) scaleTerm(term, factor formRef, side int32) formRef {
	if s.form(term).hasBrackets() {
		if scaled, ok := s.distribute(term, factor, side); ok {
			return scaled
		}
	}
	return s.scale(term, factor, side)
}

// absorb takes literals into one of a product's brackets, if beside them they would cost a round.
func (s *spreader) absorb(product, factor formRef, side int32) (formRef, bool) {
	if !s.thorough || !s.form(factor).isMonomial() {
		return product, false
	}
	f := *s.form(product)
	depth := s.form(s.scale(product, factor, side)).depth
	if depth == f.depth {
		return product, false
	}
	if a, ok := s.distribute(f.a, factor, side); ok {
		if r := s.scale(a, f.b, f.side()); s.form(r).depth < depth {
			return r ^ product&1, true
		}
	}
	if b, ok := s.distribute(f.b, factor, side*f.side()); ok {
		if r := s.scale(f.a, b, f.side()); s.form(r).depth < depth {
			return r ^ product&1, true
		}
	}
	return product, false
}

func (s *spreader) byLoad(a, b formRef) (lighter, heavier formRef) {
	if s.form(a).load > s.form(b).load {
		return b, a
	}
	return a, b
}

// latestTerm splits a sum into its heaviest term and the rest.
func (s *spreader) latestTerm(sum formRef) (rest, latest formRef) {
	rest, latest = s.byLoad(s.parts(sum))
	for s.form(latest).width > 1 {
		var lighter formRef
		lighter, latest = s.byLoad(s.parts(latest))
		rest = s.plus(rest, lighter)
	}
	return rest, latest
}

// latestFactor splits a product into its heaviest factor, on that side, and the rest.
func (s *spreader) latestFactor(product formRef) (rest, latest formRef, side int32) {
	f := *s.form(product)
	switch {
	case f.kind != factors || f.how != joined && f.how != divided:
		return unit | product&1, product &^ 1, 1
	case s.form(f.a).load >= s.form(f.b).load:
		rest, latest, side = s.latestFactor(f.a)
		return s.scale(rest, f.b, f.side()) ^ product&1, latest, side
	default:
		rest, latest, side = s.latestFactor(f.b)
		return s.scale(f.a, rest, f.side()) ^ product&1, latest, side * f.side()
	}
}
