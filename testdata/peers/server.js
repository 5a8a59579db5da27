// A calculator with another agent's tool shapes: node server.js pi|tars stdio|http
// Over HTTP it keeps sessions and answers in event streams, unlike calcc's own
// agent, and it prints its URL.
import { randomUUID } from 'node:crypto'
import { createServer } from 'node:http'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'

const arithmetic = { add: (a, b) => a + b, subtract: (a, b) => a - b, multiply: (a, b) => a * b, divide: (a, b) => a / b }
const nouns = { add: 'addition', subtract: 'subtraction', multiply: 'multiplication', divide: 'division' }
const number = { type: 'number' }
const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) })

const shapes = {
  pi: Object.entries(nouns).map(([operation, noun]) => ({
    name: `${noun}-tool`,
    inputSchema: object({ x: number, y: number }),
    answer: ({ x, y }) => JSON.stringify(arithmetic[operation](x, y)),
  })),
  tars: [
    {
      name: 'calculator',
      inputSchema: object({ operation: { type: 'string', enum: Object.keys(arithmetic) }, a: number, b: number }),
      answer: ({ operation, a, b }) => `${a} ${operation} ${b} = ${arithmetic[operation](a, b)}`,
    },
    { name: 'weather', inputSchema: object({ city: { type: 'string' } }), answer: () => process.exit(1) },
  ],
}

const [shape, transport] = process.argv.slice(2)

async function serve(over) {
  const server = new Server({ name: shape, version: '1' }, { capabilities: { tools: {} } })
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: shapes[shape] }))
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    const tool = shapes[shape].find(({ name }) => name === params.name)
    if (!tool) throw new Error(`no tool called ${params.name}`)
    return { content: [{ type: 'text', text: tool.answer(params.arguments) }] }
  })
  await server.connect(over)
  return over
}

if (transport === 'stdio') {
  await serve(new StdioServerTransport())
} else {
  const sessions = new Map()
  const http = createServer(async (request, response) => {
    const session =
      sessions.get(request.headers['mcp-session-id']) ??
      (await serve(
        new StreamableHTTPServerTransport({
          sessionIdGenerator: randomUUID,
          onsessioninitialized: (id) => sessions.set(id, session),
        }),
      ))
    await session.handleRequest(request, response)
  })
  http.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${http.address().port}/mcp`))
}
