version: 1
name: toolfuse
description: The ToolFuse example calculator, which only adds whole numbers
integersOnly: true
tools:
  add: {name: add, params: [a, b]}
