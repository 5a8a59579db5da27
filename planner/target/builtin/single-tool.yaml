version: 1
name: single-tool
description: One tool that takes operand1, operand2 and operation, and answers a fault with text
tools:
  add: {name: CalculatorTool, params: [operand1, operand2], fixed: {operation: add}}
  subtract: {name: CalculatorTool, params: [operand1, operand2], fixed: {operation: subtract}}
  multiply: {name: CalculatorTool, params: [operand1, operand2], fixed: {operation: multiply}}
  divide: {name: CalculatorTool, params: [operand1, operand2], fixed: {operation: divide}}
