package eval

import (
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

// smallRecord is the most members that are searched without an index.
const smallRecord = 16

// record makes a record of each key and the value after it.
func (m *Interpreter) record(parts []value, span ast.Span) value {
	record := m.list(nil, span)
	if !record.isFailed() {
		record.kind = kindRecord
	}
	for i := 0; i < len(parts); i += 2 {
		if record.isFailed() || !m.setMember(record, parts[i], parts[i+1], span) {
			return failed
		}
	}
	return record
}

func (m *Interpreter) recordOfPairs(pairs value, span ast.Span) value {
	if pairs = m.structured(pairs, span); pairs.kind == kindRecord {
		return m.copyOf(pairs, span)
	} else if pairs = m.asList(pairs, false, span); pairs.isFailed() {
		return failed
	}
	parts := make([]value, 0, 2*pairs.length())
	for _, pair := range m.items(pairs, span) {
		if pair = pair.settled(); pair.kind != kindList || pair.length() != 2 {
			return m.mismatch(pair, "a key and its value", span, `write a record as {"a": 1}`)
		}
		parts = append(parts, m.items(pair, span)...)
	}
	return m.record(parts, span)
}

// setMember changes a record in place.
func (m *Interpreter) setMember(record, key, v value, span ast.Span) bool {
	key = key.settled()
	name, ok := m.keyName(key, span)
	if !ok {
		return false
	}
	if i := m.position(record, name, span); i >= 0 {
		return m.replaceItem(record, i, v, span)
	}
	if record.keys == nil {
		record.keys = m.keyValues(record)
	}
	if record.index != nil {
		record.index[name] = len(record.items)
	}
	record.items, record.names, record.keys = append(record.items, v), append(record.names, name), append(record.keys, key)
	return m.admit(record.compound, v, span)
}

// keyName returns the name of a member as JSON has it. So d[2024] finds "2024".
func (m *Interpreter) keyName(key value, span ast.Span) (name string, ok bool) {
	switch key = key.settled(); key.kind {
	case kindFailed:
		return "", false
	case kindText:
		m.budget.read(key.spelling())
		return key.spelling(), true
	case kindNumber:
		if n, isWhole, err := m.evaluator().Whole(key.node); err == nil && isWhole {
			return itoa(n), true
		}
		n, err := m.evaluator().Value(key.node)
		if err != nil {
			m.undecided(err, span)
		}
		return n.String(), err == nil
	}
	m.mismatch(key, "a text or a number as the key", span, "")
	return "", false
}

// position returns where a record has a member, or -1.
func (m *Interpreter) position(record value, name string, span ast.Span) int {
	if record.length() <= smallRecord {
		if record.items == nil && record.given != nil {
			for i := range record.given.Items {
				if record.given.Items[i].Name == name {
					return i
				}
			}
		}
		return slices.Index(record.names, name)
	}
	if record.index == nil {
		record.index = make(map[string]int, len(m.items(record, span)))
		for i, name := range record.names {
			record.index[name] = i
		}
	}
	if i, ok := record.index[name]; ok {
		return i
	}
	return -1
}

// member picks from a record.
func (m *Interpreter) member(v value, name string, span ast.Span) value {
	if v.kind == kindAssumed {
		return m.assumedMember(v, name, span)
	}
	found, ok := m.lookUp(v, name, span)
	if !ok {
		return m.noMember(m.structured(v, span), name, span)
	}
	return found
}

func (m *Interpreter) lookUp(v value, name string, span ast.Span) (member value, ok bool) {
	record := m.structured(v, span)
	if record.kind != kindRecord {
		return v, record.isFailed() || m.isWrapper(v, name)
	}
	i := m.position(record, name, span)
	if i < 0 && record.given != nil && strings.Contains(name, "_") { // wind_speed for "wind-speed"
		m.budget.steps += len(m.items(record, span))
		i = findSpelling(record.names, name)
	}
	switch {
	case i < 0:
		return v, m.isWrapper(v, name)
	case record.items == nil && record.given.Items[i].Kind != ast.KindList && record.given.Items[i].Kind != ast.KindObject:
		return m.given(&record.given.Items[i], record.marks, span), true
	}
	return m.itemAt(record, i, span), true
}

// isWrapper reports whether v is an answer that came as the only member, of that name, of a record.
func (m *Interpreter) isWrapper(v value, name string) bool {
	wrapper, isAnswer := m.answers[v.given]
	return isAnswer && (name == wrapper && name != "" || name == reply.Whole && v.kind == kindNumber)
}

func (m *Interpreter) noMember(v value, name string, span ast.Span) value {
	switch shown := reply.Name(name); v.kind {
	case kindFailed:
		return failed
	case kindRecord:
		hint := "name one that it has; only if some records lack this one, write .get(" + string(ast.AppendQuoted(nil, ast.Clip(name))) + ", 0)"
		if isMethod(name) {
			hint = "write ." + name + "() for the method"
		}
		return m.fail(faultCode(v), span, "the record has no member "+shown, strings.TrimPrefix(m.shapeHint(v)+"\n"+hint, "\n"))
	case kindList:
		return m.fail(faultCode(v), span, v.describe()+" has no member "+shown,
			"pick it from an item, as in xs[0].NAME, or from each, as in [x.NAME for x in xs]"+m.shapeHint(v))
	default:
		hint := "only a record has members"
		if v.kind == kindText && strings.ContainsAny(v.spelling(), "0123456789") {
			hint = proseHint
		}
		if v.kind == kindText && m.lastKeysOf.kind == kindRecord && m.position(m.lastKeysOf, v.spelling(), span) >= 0 {
			hint = "a loop over a record gives its keys; pick the list from it, or use its .values()" + m.shapeHint(m.lastKeysOf)
		}
		return m.fail(faultCode(v), span, v.describe()+" has no member "+shown, hint)
	}
}

// keyValues returns a record's keys, once it has been opened.
func (m *Interpreter) keyValues(record value) []value {
	if record.keys != nil {
		return record.keys
	}
	keys, data := make([]value, len(record.names)), make([]ast.Data, len(record.names))
	for i, name := range record.names { // they came from outside
		data[i] = ast.Data{Kind: ast.KindText, Text: name}
		keys[i] = m.given(&data[i], record.marks, ast.Span{})
	}
	return keys
}

func (m *Interpreter) keysOf(record value, span ast.Span) value {
	m.items(record, span)
	m.lastKeysOf = record
	return m.list(slices.Clone(m.keyValues(record)), span)
}
