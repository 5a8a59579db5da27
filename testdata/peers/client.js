// A client of calcc's agent: node client.js URL, or node client.js COMMAND ARG...
// It prints a line for each thing that it asks.
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'

const [where, ...args] = process.argv.slice(2)
const client = new Client({ name: 'peer', version: '1' })
client.onerror = (error) => console.log('transport error:', error.message)
await client.connect(
  where.startsWith('http://')
    ? new StreamableHTTPClientTransport(new URL(where))
    : new StdioClientTransport({ command: where, args }),
)

const { tools } = await client.listTools()
const names = tools.map((tool) => tool.name)
const wanted = ['add', 'subtract', 'multiply', 'divide', 'addList', 'subtractList', 'multiplyList', 'mean', 'calculate', 'plan']
console.log('missing tools:', wanted.filter((name) => !names.includes(name)).length)

async function call(name, args) {
  const { content, isError } = await client.callTool({ name, arguments: args })
  return (isError ? 'error: ' : '') + content[0].text.split('\n')[0]
}
console.log(await call('add', { a: '5', b: 3 }))
console.log(await call('subtractList', { args: [10, 3, 2] }))
console.log(await call('divide', { a: 1, b: 0 }))
console.log(await call('calculate', { expression: '0.1 + 0.2' }))
console.log(JSON.parse(await call('plan', { expression: '(10 + 5) * (20 - 5) / 5' })).length, 'tasks')
await client.callTool({ name: 'nothing' }).catch((error) => console.log('protocol error', error.code))
await client.ping()
await client.close()
process.exit()
