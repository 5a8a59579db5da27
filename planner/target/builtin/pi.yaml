version: 1
name: pi
description: A Pi Agent Core calculator, with four tools that take x and y
tools:
  add: {name: addition-tool, params: [x, y]}
  subtract: {name: subtraction-tool, params: [x, y]}
  multiply: {name: multiplication-tool, params: [x, y]}
  divide: {name: division-tool, params: [x, y]}
