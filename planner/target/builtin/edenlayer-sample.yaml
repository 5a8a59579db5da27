version: 1
name: edenlayer-sample
description: The tutorial's sample server, which has subtractList but no divide or mean
tools:
  add: {name: add, params: [a, b]}
  subtract: {name: subtract, params: [a, b]}
  multiply: {name: multiply, params: [a, b]}
  sum: {name: addList, params: [args]}
  product: {name: multiplyList, params: [args]}
  subtractList: {name: subtractList, params: [args]}
