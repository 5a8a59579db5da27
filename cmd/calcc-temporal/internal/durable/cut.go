package durable

import (
	"slices"

	"github.com/calcc-dev/calcc/emit/compose"
)

const (
	// maxSlices lets every slice be a pending activity at once, within Temporal's advice.
	maxSlices = 500
	// maxSliceTasks is enough for router.MaxTasks in maxSlices; see cutAt.
	maxSliceTasks = 1024
	// remoteWidth is about how many calls to a registered agent a slice makes side by side.
	remoteWidth = 16
)

// cut divides a composition into at most maxSlices slices, each a list of
// positions. A task's parents are in its own slice or an earlier one.
func cut(tasks []compose.Task) ([][]int, error) {
	order, err := compose.Order(tasks)
	if err != nil {
		return nil, err
	}
	// The built-in agent answers in far less time than it takes to hand work to another worker.
	width := maxSliceTasks
	if slices.ContainsFunc(tasks, func(t compose.Task) bool { return t.AgentID != compose.DefaultAgentID }) {
		width = remoteWidth
	}
	for g := newGraph(tasks, order); ; width *= 2 {
		if all := g.cutAt(width); len(all) <= maxSlices || width >= maxSliceTasks {
			return all, nil
		}
	}
}

// graph is a composition by rounds, with a union-find forest over its tasks.
type graph struct {
	tasks  []compose.Task
	rounds [][]int
	round  []int // of each task

	link, size []int // a root links to itself, and has its group's size
}

func newGraph(tasks []compose.Task, order []int) *graph {
	n := len(tasks)
	g := &graph{tasks: tasks, round: make([]int, n), link: make([]int, n), size: make([]int, n)}
	for _, task := range order {
		for _, parent := range tasks[task].Parents {
			g.round[task] = max(g.round[task], g.round[parent]+1)
		}
		if g.round[task] == len(g.rounds) {
			g.rounds = append(g.rounds, nil)
		}
		g.rounds[g.round[task]] = append(g.rounds[g.round[task]], task)
	}
	return g
}

// cutAt cuts across the rounds into bands, and then each band into slices that
// do not depend on each other. So the slices, run as wholes, take no more rounds
// than the tasks do. A band takes in rounds for as long as each connected group
// in it fits a slice, which holds width tasks for each round: a chain stays in
// long pieces, and a tree falls into subtrees.
//
// Two neighbouring bands hold more than width tasks, as do two neighbouring slices
// of a band. That makes at most 4n/width + 1 slices of n tasks.
func (g *graph) cutAt(width int) (all [][]int) {
	capacity := func(rounds int) int { return min(width*rounds, maxSliceTasks) }
	for from, to := 0, 0; from < len(g.rounds); from = to {
		for to < len(g.rounds) && g.join(from, to) <= capacity(to-from+1) {
			to++
		}
		var slice []int
		for _, group := range g.groups(from, to) {
			if len(slice)+len(group) > capacity(to-from) {
				all, slice = append(all, slice), nil
			}
			slice = append(slice, group...)
		}
		all = append(all, slice)
	}
	return all
}

// join adds a round to the band that starts at from, and returns the size of the largest group that it touches.
func (g *graph) join(from, round int) (largest int) {
	for _, task := range g.rounds[round] {
		g.link[task], g.size[task] = task, 1
		for _, parent := range g.tasks[task].Parents {
			if g.round[parent] < from {
				continue
			}
			if root := g.root(parent); root != task {
				g.link[root] = task
				g.size[task] += g.size[root]
			}
		}
		largest = max(largest, g.size[task])
	}
	return largest
}

// groups returns the connected groups of a band.
func (g *graph) groups(from, to int) (groups [][]int) {
	for round := from; round < to; round++ { // afresh, without the round that did not fit
		g.join(from, round)
	}
	index := map[int]int{}
	for _, task := range slices.Concat(g.rounds[from:to]...) {
		root := g.root(task)
		if _, seen := index[root]; !seen {
			index[root], groups = len(groups), append(groups, nil)
		}
		groups[index[root]] = append(groups[index[root]], task)
	}
	return groups
}

func (g *graph) root(task int) int {
	for g.link[task] != task {
		g.link[task] = g.link[g.link[task]]
		task = g.link[task]
	}
	return task
}
