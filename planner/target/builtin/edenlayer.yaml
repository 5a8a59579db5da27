version: 1
name: edenlayer
description: The seven tools that the Edenlayer calculator tutorial registers
# The platform documents a reference only as a whole parameter.
listReferences: false
tools:
  add: {name: add, params: [a, b]}
  subtract: {name: subtract, params: [a, b]}
  multiply: {name: multiply, params: [a, b]}
  divide: {name: divide, params: [a, b]}
  sum: {name: addList, params: [args]}
  product: {name: multiplyList, params: [args]}
  mean: {name: mean, params: [args]}
