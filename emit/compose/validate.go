package compose

import (
	"slices"
	"strconv"
	"strings"
)

// Validate returns the first reason, as an *Error, that a router could not run
// the tasks: a bad agent id or operation, a missing or repeated parent, a
// reference to a task that is not a parent, or a cycle. A parent may stand
// later in the body than its child.
func Validate(tasks []Task) error {
	_, err := Order(tasks)
	return err
}

// Order validates the tasks, and returns their positions with every parent
// before its children. A body that is already so keeps its order.
func Order(tasks []Task) ([]int, error) {
	if len(tasks) == 0 {
		return nil, errorf(WholeBody, "the body has no tasks")
	}
	lastChild := slices.Repeat([]int{-1}, len(tasks))
	for i := range tasks {
		if err := checkNames(&tasks[i], i); err != nil {
			return nil, err
		}
		if err := checkLinks(&tasks[i], i, lastChild); err != nil {
			return nil, err
		}
	}
	return parentsFirst(tasks)
}

// IsAgentID reports whether id is a UUID, as the platform requires.
func IsAgentID(id string) bool {
	const shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
	if len(id) != len(shape) {
		return false
	}
	for i, c := range []byte(id) {
		isHex := '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F'
		if shape[i] == 'x' && !isHex || shape[i] == '-' && c != '-' {
			return false
		}
	}
	return true
}

func checkNames(task *Task, i int) error {
	if !IsAgentID(task.AgentID) {
		return errorf(i, "agentId %.40q is not a UUID", task.AgentID)
	}
	capability, method, _ := strings.Cut(task.Operation, "/")
	if method == "" || !slices.Contains([]string{"tools", "prompts", "resources", "experimental"}, capability) {
		return errorf(i, `operation %.40q is not a capability and a method, such as "tools/add"`, task.Operation)
	}
	return nil
}

// checkLinks notes task i in lastChild as the latest child of each of its parents.
func checkLinks(task *Task, i int, lastChild []int) error {
	exists := func(position int) bool { return 0 <= position && position < len(lastChild) }
	for _, parent := range task.Parents {
		switch {
		case !exists(parent):
			return errorf(i, "parent %d does not exist; the tasks are numbered 0 to %d", parent, len(lastChild)-1)
		case lastChild[parent] == i:
			return errorf(i, "parent %d is listed twice", parent)
		}
		lastChild[parent] = i
	}
	for name, value := range task.References() {
		switch ref := value.Ref; {
		case !exists(ref.Task):
			return errorf(i, "parameter %.40q refers to task %d, which does not exist", name, ref.Task)
		case lastChild[ref.Task] != i:
			return errorf(i, "parameter %.40q refers to task %d, which is missing from parents", name, ref.Task)
		case !slices.Contains([]Type{TypeNumber, TypeString, TypeBoolean, TypeObject, TypeArray}, ref.Type):
			return errorf(i, "parameter %.40q has the type %.40q; the types are number, string, boolean, object and array", name, ref.Type)
		}
	}
	return nil
}

// parentsFirst is a depth-first search. It keeps its own stack, since a chain
// may be a million tasks long.
func parentsFirst(tasks []Task) ([]int, error) {
	type visit struct {
		parentsSeen int
		open, done  bool
	}
	visits := make([]visit, len(tasks))
	order := make([]int, 0, len(tasks))
	var path []int
	for root := range tasks {
		if !visits[root].done {
			path = append(path, root)
		}
		for len(path) > 0 {
			i := path[len(path)-1]
			v := &visits[i]
			v.open = true
			if v.parentsSeen == len(tasks[i].Parents) {
				v.open, v.done = false, true
				order, path = append(order, i), path[:len(path)-1]
				continue
			}
			parent := tasks[i].Parents[v.parentsSeen]
			v.parentsSeen++
			if visits[parent].open {
				return nil, cycleError(path[slices.Index(path, parent):])
			}
			if !visits[parent].done {
				path = append(path, parent)
			}
		}
	}
	return order, nil
}

func cycleError(cycle []int) error {
	const shown = 8
	var names []string
	for _, task := range cycle[:min(len(cycle), shown)] {
		names = append(names, strconv.Itoa(task))
	}
	if len(cycle) > shown {
		names = append(names, "…")
	}
	return errorf(cycle[0], "its parents form a cycle: %s → %d", strings.Join(names, " → "), cycle[0])
}
