package table

import (
	"slices"
	"strings"
	"unicode"
)

// wording says how plainly a cell calls its row a total. A greater one is plainer.
type wording uint8

const (
	noTotal     wording = iota
	holdsTotal          // Vanguard Total Stock Market, Lump sum
	opensTotal          // Total Wine & More, Total East
	closesTotal         // East Total, Colgate Total
	onlyTotal           // Total, Grand total (USD), Account Total, Sum of sales, Closing balance
)

var (
	totalWords = strings.Fields("total totals subtotal subtotals totale totales totaal totalt totaux gesamtsumme zwischensumme gesamtbetrag")
	// sumWords have everyday uses too, so they count for little beside other words.
	sumWords   = strings.Fields("sum summe summa suma somme gesamt")
	qualifiers = strings.Fields("grand sub sous account accounts portfolio overall net gross amount value all général general")
)

func wordingOf(cell string) wording {
	if !mayHaveTotal(cell) {
		return noTotal
	}
	words := strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) >= 2 && words[1] == "balance" && slices.Contains([]string{"closing", "ending", "final"}, words[0]) {
		return onlyTotal
	}
	words = slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains(qualifiers, word) || slices.Contains(currencyNames, strings.ToUpper(word))
	})
	isTotal := func(word string) bool { return slices.Contains(totalWords, word) }
	at := slices.IndexFunc(words, func(word string) bool { return isTotal(word) || slices.Contains(sumWords, word) })
	switch {
	case at < 0:
		return noTotal
	case at == 0 && (len(words) == 1 || words[1] == "of" || words[1] == "for"):
		return onlyTotal
	case isTotal(words[len(words)-1]):
		return closesTotal
	case isTotal(words[0]):
		return opensTotal
	}
	return holdsTotal
}

// mayHaveTotal spares nearly every cell a search for words.
func mayHaveTotal(cell string) bool {
	var last uint32 // four letters, in lower case
	for i := range len(cell) {
		switch last = last<<8 | uint32(cell[i]|0x20); {
		case last == 't'<<24|'o'<<16|'t'<<8|'a', last&0xffffff == 's'<<16|'u'<<8|'m', last == 's'<<24|'o'<<16|'m'<<8|'m',
			last == 's'<<24|'a'<<16|'m'<<8|'t', last == 'b'<<24|'a'<<16|'l'<<8|'a':
			return true
		}
	}
	return false
}
