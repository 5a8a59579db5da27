package planner

// search offers rearrangements of the plan as written.
func (c *compilation) search(written ref) {
	root, _ := c.flatten(written, true)
	c.offer(root)
}
