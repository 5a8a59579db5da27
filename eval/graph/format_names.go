package graph

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/calcc-dev/calcc/ast"
)

// nameNodes decides which nodes Format writes as statements of their own, and
// what it calls them. Those are the bound numbers, whatever is used twice, and
// whatever would nest too deeply to be read back.
func nameNodes(p *Graph) []string {
	n := namer{program: p, names: make([]string, len(p.Nodes)), uses: make([]uint8, len(p.Nodes)), holders: map[string]ID{}}
	for _, binding := range p.Bindings {
		if binding.Definition == "" && binding.Value.Kind == ast.KindNumber && n.names[binding.Value.Number] == "" {
			n.names[binding.Value.Number] = binding.Name
		}
	}
	n.countUses()
	n.markStatements()
	n.chooseNames()
	return n.names
}

// unnamed stands for a name that is still to be made up.
const unnamed = "?"

type namer struct {
	program *Graph
	names   []string
	uses    []uint8       // 0, 1, or 2 for more
	holders map[string]ID // the node that a name now stands for, or NoID if it is never free
}

// countUses counts just the uses that will be written, and reserves the names that they spell.
func (n *namer) countUses() {
	p := n.program
	for id := range p.Answer().Numbers() {
		n.uses[id] = min(n.uses[id]+1, 2)
	}
	for id := p.Root(); id >= 0; id-- {
		op := p.Nodes[id].Op
		if n.uses[id] == 0 && n.names[id] == "" {
			continue
		}
		times := uint8(1)
		if op == ast.Name && n.names[id] == "" { // its operand is written in its place
			times = n.uses[id]
		}
		for _, arg := range p.Args(id) {
			n.uses[arg] = min(n.uses[arg]+times, 2)
		}
		switch op {
		case ast.Input:
			n.holders[p.Name(id)] = NoID
		case ast.Call:
			n.holders[p.Call(id).Agent] = NoID
		case ast.Sign: // beside a variable of that name, sign(x) is refused as a possible product
			n.holders[op.String()] = NoID
		}
	}
}

func (n *namer) markStatements() {
	const (
		maxNesting   = 2_500 // well within what the grammar reads, however it counts a level
		shortLiteral = 24
	)
	p := n.program
	nesting := make([]int32, len(p.Nodes))
	for i, node := range p.Nodes {
		id := ID(i)
		for j, arg := range p.Args(id) {
			level := nesting[arg]
			if _, binds := notation(p.Nodes[arg].Op); j > 0 || binds < place(node.Op, 0) || !isChain(node.Op) {
				level++
			}
			if n.names[arg] == "" {
				nesting[id] = max(nesting[id], level)
			}
		}
		isShort := node.Op == ast.Name || node.Op == ast.Pi || node.Op == ast.E || node.Op == ast.Input && len(p.Name(id)) <= shortLiteral ||
			node.Op == ast.Number && n.uses[id] > 1 && len(FormatLiteral(p.Number(id))) <= shortLiteral
		if n.names[id] == "" && (n.uses[id] > 1 && !isShort || n.uses[id] > 0 && nesting[id] > maxNesting) {
			n.names[id] = unnamed
		}
	}
}

// isChain reports whether op's first operand can be another of its kind, with no nesting.
func isChain(op ast.Op) bool {
	_, binds := notation(op)
	return binds <= precedenceProduct
}

// chooseNames keeps a binding's name, unless what had it before is still needed.
func (n *namer) chooseNames() {
	lastUse := n.lastUses()
	wanted := map[string]bool{}
	for _, name := range n.names {
		if name != "" {
			wanted[name] = true
		}
	}
	madeUp := 0
	for id, name := range n.names {
		if name == "" {
			continue
		}
		if holder, taken := n.holders[name]; !IsIdentifier(name) || taken && (holder == NoID || lastUse[holder] > ID(id)) {
			for taken = true; taken; {
				madeUp++
				name = "v" + strconv.Itoa(madeUp)
				_, taken = n.holders[name]
				taken = taken || wanted[name]
			}
		}
		n.names[id], n.holders[name] = name, ID(id)
	}
}

// lastUses returns for each node the last statement that it is written in. The answer comes after all.
func (n *namer) lastUses() []ID {
	p := n.program
	last := make([]ID, len(p.Nodes))
	for id := range p.Answer().Numbers() {
		last[id] = ID(len(p.Nodes))
	}
	for id := p.Root(); id >= 0; id-- {
		statement := last[id]
		if n.names[id] != "" {
			statement = id
		}
		for _, arg := range p.Args(id) {
			last[arg] = max(last[arg], statement)
		}
	}
	return last
}

// IsIdentifier reports whether a name can be written as it is.
func IsIdentifier(name string) bool {
	switch strings.ToLower(name) {
	case "", "if", "else", "for", "in", "and", "or", "not", "true", "false", "import":
		return false
	}
	for i, r := range name {
		if !unicode.IsLetter(r) && (i == 0 || r != '_' && (r < '0' || r > '9')) {
			return false
		}
	}
	return true
}
