version: 1
name: sample
description: Every key
listReferences: true
integersOnly: true
result:
  field: value
  after: is
tools:
  add:
    name: calc
    params: [x, y]
    fixed: {op: +, scale: 12345678901234567890.125, code: "7", exact: true}
  addList:
    name: total
    params:
      - numbers
