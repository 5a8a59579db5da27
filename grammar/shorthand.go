package grammar

// An operand between two operators could belong to either, as the 3 of 12/3(1+1)
// could. Precedence settles that for plain operators, but readers differ over
// shorthands. So the table below lists the pairs on which they agree, and any
// other pair is in doubt: refused, unless both readings have the same value.

// side is what stands on an operand's left.
type side uint8

const (
	afterNothing      side = iota // a bracket, a comma, + - or *: nothing that could reach further
	afterBareTerm                 // 2-3 and 5.2 - 3.1, whose terms could share a scale
	afterSlash                    // 12/3
	afterNumerator                // 1/2, which many read as one number
	afterSpacedDivide             // 12 / 3, 12 // 3, 12 mod 3
	afterObelus                   // 12 ÷ 3
	afterCaret                    // 2^3
	afterLooseCaret               // 2 ^ 3, and 2^1, since nobody raises to the first power
	afterGrowth                   // 1.05^12, (1 + r)^12, e^2, whose exponent is often a product
	afterPowerOfTen               // 3×10^8
	afterRadical                  // √2
	afterRootOfSquare             // √9
	afterRootOfPower              // √3², sqrt 3^2
	afterRootName                 // sqrt 2, √ 2
	afterFunction                 // sin 2
	afterRounding                 // abs 2, floor 2, which mathematics never writes without brackets
	afterSeries                   // \sum_{k=1}^{3} k
	afterCellSign                 // =-4, whose sign a spreadsheet applies before a power
	afterCellCaret                // =2^3, whose powers a spreadsheet groups from the left
)

// joint is what stands on an operand's right. A set of them is a joint too.
type joint uint32

const (
	nothing joint = 1 << iota // a closing bracket, a comma, a comparison or the end

	plus       // + 1
	tightPlus  // +1, with no space on either side
	plusAngle  // + 30°, after degrees
	plusSeries // + \sum

	times         // * 2, x 2, / 2
	remainder     // mod 2, % 2, // 2
	slash         // /x, with no space on either side
	denominator   // the same between digits: 1/2
	powerOfTen    // ×10^8
	timesFunction // / ln 2
	timesRoot     // / √2
	timesSeries   // / \sum

	impliedFactor   // (1+1)
	impliedNumber   // (10), touching
	impliedLetter   // pi, touching
	impliedFunction // sin 2
	impliedRoot     // √2

	power       // ^2, ²
	spacedPower // ^ 2

	bang           // !
	percent        // %
	degrees        // °
	scaleWord      // million
	fractionalPart // the 1/2 of 2 1/2
	unlisted       // any other postfix operator, which is safe beside no shorthand

	sums     = nothing | plus | tightPlus | plusAngle | plusSeries
	products = times | remainder | timesFunction | timesRoot | timesSeries
	slashes  = slash | denominator
	implied  = impliedFactor | impliedNumber | impliedLetter | impliedFunction | impliedRoot
	factors  = products | slashes | powerOfTen | implied
	powers   = power | spacedPower
	units    = percent | degrees | scaleWord
	suffixes = bang | units | fractionalPart
)

// safe says, for each side, before which joints its reach is beyond doubt.
var safe = [...]joint{
	afterNothing:      sums | factors | powers | suffixes,
	afterBareTerm:     sums | factors | powers | suffixes&^scaleWord,
	afterSlash:        sums | products | slashes | powers | bang | units,
	afterNumerator:    sums | products | slashes | power | bang,
	afterSpacedDivide: sums | products | slash | powers | suffixes,
	afterObelus:       sums | products | powers | suffixes,
	afterCaret:        sums | factors&^impliedLetter | powers | bang,
	afterLooseCaret:   sums | factors&^(impliedLetter|impliedNumber|denominator) | powers | bang,
	afterGrowth:       sums | factors&^(impliedLetter|impliedNumber) | powers | bang,
	afterPowerOfTen:   sums | factors&^impliedLetter,
	afterRadical:      sums | products | slashes | impliedFunction | impliedRoot | powers,
	afterRootOfSquare: sums | products | slash | impliedFunction | impliedRoot,
	afterRootOfPower:  nothing | timesFunction | timesRoot | impliedFunction | impliedRoot,
	afterRootName:     nothing | plus | timesFunction | timesRoot | impliedFunction | impliedRoot | powers | scaleWord,
	afterFunction:     nothing | plus | timesFunction | impliedFunction | powers | bang | degrees | scaleWord,
	afterRounding:     nothing | degrees | scaleWord,
	afterSeries:       nothing | plusSeries | factors&^(remainder|timesSeries),
	afterCellSign:     sums | factors | suffixes,
	afterCellCaret:    sums | factors&^impliedLetter | bang | percent,
}

// checkReach refuses the current token, which follows an operand, unless it is safe there.
func (p *parser) checkReach(r reach) {
	if r.side != afterNothing {
		p.checkJoint(r)
	}
}

func (p *parser) checkJoint(r reach) {
	if j := p.joint(); safe[r.side]&j == 0 {
		p.refuseReach(r, j)
	}
}
