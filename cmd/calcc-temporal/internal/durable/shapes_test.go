package durable

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/calcc-dev/calcc/emit/compose"
)

const (
	builtin = compose.DefaultAgentID
	another = "00000000-0000-4000-8000-00000000000a"
)

func literal(value any) compose.Value { return compose.Value{Literal: fmt.Append(nil, value)} }

func result(task int) compose.Value {
	return compose.Value{Ref: &compose.Reference{Task: task, Field: "0", Type: compose.TypeNumber}}
}

func task(agentID, tool string, params ...compose.Param) compose.Task {
	t := compose.Task{AgentID: agentID, Operation: compose.ToolPrefix + tool, Params: params}
	for _, value := range t.References() {
		t.Parents = append(t.Parents, value.Ref.Task)
	}
	return t
}

func binary(agentID, tool string, a, b compose.Value) compose.Task {
	return task(agentID, tool, compose.Param{Name: "a", Value: a}, compose.Param{Name: "b", Value: b})
}

func sum(agentID string, terms []compose.Value) compose.Task {
	return task(agentID, "addList", compose.Param{Name: "args", Value: compose.Value{List: terms}})
}

func calculate(expression string) compose.Task {
	return task(builtin, "calculate", compose.Param{Name: "expression", Value: literal(strconv.Quote(expression))})
}

// wide has n tasks and no links. Task i gives i+1.
func wide(agentID string, n int) (tasks []compose.Task) {
	for i := range n {
		tasks = append(tasks, binary(agentID, "add", literal(i), literal(1)))
	}
	return tasks
}

// chains has some chains of the same length, interleaved. Each counts up from 1.
func chains(agentID string, count, length int) (tasks []compose.Task) {
	for i := range count * length {
		before := literal(0)
		if i >= count {
			before = result(i - count)
		}
		tasks = append(tasks, binary(agentID, "add", before, literal(1)))
	}
	return tasks
}

// tree adds up 1 to n in pairs, with 2n-1 tasks.
func tree(agentID string, n int) []compose.Task {
	tasks := wide(agentID, n)
	for i := 0; i+1 < len(tasks); i += 2 {
		tasks = append(tasks, binary(agentID, "add", result(i), result(i+1)))
	}
	return tasks
}

// funnel adds up 1 to n with one task, which has n parents.
func funnel(agentID string, n int) []compose.Task {
	terms := make([]compose.Value, n)
	for i := range terms {
		terms[i] = result(i)
	}
	return append(wide(agentID, n), sum(agentID, terms))
}

// mesh has rounds of tasks that each take the mean of parents from all over the round before. Every result is 1.
func mesh(agentID string, width, rounds, parents int) []compose.Task {
	tasks, random := chains(agentID, width, 1), rand.New(rand.NewPCG(1, 2))
	for i := width; i < width*rounds; i++ {
		terms, first := make([]compose.Value, parents), random.IntN(width)
		for j := range terms {
			terms[j] = result((i/width-1)*width + (first+j*(width/parents))%width)
		}
		mean := sum(agentID, terms)
		mean.Operation = compose.ToolPrefix + "mean"
		tasks = append(tasks, mean)
	}
	return tasks
}

// longList is one task with a list of n numbers that hardly compress, and their sum.
func longList(n int) ([]compose.Task, int) {
	terms, total, random := make([]compose.Value, n), 0, rand.New(rand.NewPCG(3, 4))
	for i := range terms {
		term := random.IntN(1e9)
		terms[i], total = literal(term), total+term
	}
	return []compose.Task{sum(builtin, terms)}, total
}
