// A person in a chat room, with the URL and the flat frames of the platform's
// tutorial: node chat.js ws://HOST ROOM MESSAGE...
// It says the messages, and prints what agents say until one answers "done = 1".
import WebSocket from 'ws'

const [host, room, ...messages] = process.argv.slice(2)
const ws = new WebSocket(`${host}/parties/chat-server/${room}?api-key=${process.env.CALCC_API_KEY}`)
const say = (content) => ws.send(JSON.stringify({ type: 'message', content }))

// The bot may not have joined yet, so knock until it answers.
let knocking
ws.on('open', () => {
  knocking = setInterval(() => say('0 + 0'), 50)
})

ws.on('message', (data) => {
  const message = JSON.parse(data)
  if (message.type !== 'message' || message.sender.type !== 'agent') return
  if (message.content === 'done = 1') {
    ws.close()
  } else if (message.content !== '0 + 0 = 0') {
    console.log(message.content)
  } else if (knocking) {
    clearInterval(knocking)
    knocking = null
    for (const content of [...messages, 'done = 1']) say(content)
  }
})

setTimeout(() => {
  throw new Error('no answer in 30 seconds')
}, 30_000).unref()
