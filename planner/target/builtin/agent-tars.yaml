version: 1
name: agent-tars
description: Agent TARS's one calculator tool, whose answer is a sentence (run --mcp only)
result:
  after: "=" # 5 add 3 = 8
tools:
  add: {name: calculator, params: [a, b], fixed: {operation: add}}
  subtract: {name: calculator, params: [a, b], fixed: {operation: subtract}}
  multiply: {name: calculator, params: [a, b], fixed: {operation: multiply}}
  divide: {name: calculator, params: [a, b], fixed: {operation: divide}}
