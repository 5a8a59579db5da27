package planner

// option is one way to compute a value: a fraction whose division is still
// open, since a later step may find a better place for the divisor.
type option struct {
	num, den formRef
	whole    formRef // num over den
	paid     int32   // tasks of the values that it reuses, which the forms leave out
	tasks    int32   // all of them
	// What it weighs as a term, as a factor, and if its user takes it apart.
	asTerm, asFactor, apart weight
}

// frontier holds, above base, the options for one value that no other beats on
// every count. It is a part of spreader.options.
type frontier struct{ base int }

// consider adds num/den to the frontier at the top of the stack, unless a better option is there.
func (s *spreader) consider(f frontier, num, den formRef, paid int32) {
	o := option{num: num, den: den, whole: s.over(num, den), paid: paid}
	whole := s.form(o.whole)
	o.tasks = whole.total + paid
	o.asTerm, o.asFactor, o.apart = whole.load, whole.load, s.form(num).load
	if closed := weightOf(whole.load.depth()); whole.kind == terms {
		o.asFactor = closed
	} else {
		o.asTerm = closed
	}
	if den>>1 != unit {
		o.apart = o.apart.plus(s.form(den).load - 1)
	}
	options := s.options[f.base:]
	for i := range options {
		if options[i].beats(&o) {
			return
		}
	}
	kept := f.base
	for i := range options {
		if !o.beats(&options[i]) {
			s.options[kept] = options[i]
			kept++
		}
	}
	s.options = append(s.options[:kept], o)
}

func (o *option) beats(p *option) bool {
	return o.tasks <= p.tasks && o.asTerm <= p.asTerm && o.asFactor <= p.asFactor && o.apart <= p.apart
}

// narrow moves the best of the top frontier down to base, in place of the
// frontiers that it was made from. The option with the fewest tasks always stays.
func (s *spreader) narrow(f frontier, base int) {
	options := s.options[f.base:]
	cheapest := 0
	for i := range options {
		if o, c := &options[i], &options[cheapest]; o.tasks < c.tasks || o.tasks == c.tasks && s.score(o) < s.score(c) {
			cheapest = i
		}
	}
	options[0], options[cheapest] = options[cheapest], options[0]
	affordable := 1
	for _, o := range options[1:] {
		if o.tasks <= options[0].tasks+s.spare {
			options[affordable] = o
			affordable++
		}
	}
	options = options[:affordable]
	for len(options) > s.width {
		worst := 1
		for i := 2; i < len(options); i++ {
			if s.score(&options[i]) > s.score(&options[worst]) {
				worst = i
			}
		}
		options[worst] = options[len(options)-1]
		options = options[:len(options)-1]
	}
	s.options = append(s.options[:base], options...)
}

// score ranks options that do not beat each other; lower is better.
func (s *spreader) score(o *option) int32 {
	return s.roundPrice*(o.apart.log()+min(o.asTerm, o.asFactor).log())/2 + o.tasks*logUnit
}
