package durable

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"

	"github.com/calcc-dev/calcc/emit/compose"
)

// A plan is stored as a zip archive, so that one slice can be read without the
// rest. The index lists each slice's positions, and a compose body holds its tasks.
const indexName = "slices.json"

func sliceName(slice int) string { return fmt.Sprintf("slice-%d.json", slice) }

// plan is a composition, cut into slices.
type plan struct {
	archive   *zip.Reader
	positions [][]int // of each slice's tasks
	places    []place // of each task
}

type place struct{ slice, index int }

func locate(positions [][]int) []place {
	places := make([]place, len(slices.Concat(positions...)))
	for slice := range positions {
		for index, position := range positions[slice] {
			places[position] = place{slice, index}
		}
	}
	return places
}

// prerequisites returns, for each slice, the others that hold its tasks' parents.
func prerequisites(tasks []compose.Task, positions [][]int) [][]int {
	places := locate(positions)
	after := make([][]int, len(positions))
	for slice := range positions {
		var holders []int
		for _, position := range positions[slice] {
			for _, parent := range tasks[position].Parents {
				if holder := places[parent].slice; holder != slice {
					holders = append(holders, holder)
				}
			}
		}
		slices.Sort(holders)
		after[slice] = append([]int{}, slices.Compact(holders)...)
	}
	return after
}

func writePlan(tasks []compose.Task, positions [][]int) ([]byte, error) {
	var stored bytes.Buffer
	archive := zip.NewWriter(&stored)
	add := func(name string, text []byte) error {
		file, err := archive.Create(name)
		if err == nil {
			_, err = file.Write(text)
		}
		return err
	}
	index, _ := json.Marshal(positions) // only integers
	if err := add(indexName, index); err != nil {
		return nil, err
	}
	var body []byte
	for slice, held := range positions {
		body = body[:0]
		for i, position := range held {
			body = compose.AppendNth(body, &tasks[position], i, len(held), compose.Compact)
		}
		if err := add(sliceName(slice), body); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return stored.Bytes(), err
}

func readPlan(stored []byte) (*plan, error) {
	archive, err := zip.NewReader(bytes.NewReader(stored), int64(len(stored)))
	if err != nil {
		return nil, err
	}
	index, err := fs.ReadFile(archive, indexName)
	if err != nil {
		return nil, err
	}
	p := &plan{archive: archive}
	if err := json.Unmarshal(index, &p.positions); err != nil {
		return nil, err
	}
	p.places = locate(p.positions)
	return p, nil
}

func (p *plan) tasks(slice int) ([]compose.Task, error) {
	body, err := fs.ReadFile(p.archive, sliceName(slice))
	if err != nil {
		return nil, err
	}
	return compose.Decode(body)
}
