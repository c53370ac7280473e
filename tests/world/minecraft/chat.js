// Has a bare server of one version, on loopback, send the driver chat messages, and prints what it heard of each as JSON.
// Arguments: the driver's folder and the version. Standard input has the players and the messages.
const { once } = require('events')
const { readFileSync } = require('fs')
const { createRequire } = require('module')

const [folder, version] = process.argv.slice(2)
const { players, messages } = JSON.parse(readFileSync(0, 'utf8'))
const load = createRequire(`${folder}/`)
const data = load('minecraft-data')(version)
const nbt = load('prismarine-nbt')
const since = (first) => data.version['>='](first)
const NOBODY = '00000000-0000-0000-0000-000000000000'
const uuidOf = (name) => name ? `00000000-0000-4000-8000-${String(Object.keys(players).indexOf(name) + 2).padStart(12, '0')}` : NOBODY

function tag (value) {
  if (typeof value === 'string') return nbt.string(value)
  if (Array.isArray(value)) return nbt.list(nbt.comp(value.map((part) => tag(typeof part === 'string' ? { text: part } : part).value)))
  return nbt.comp(Object.fromEntries(Object.entries(value).map(([key, part]) => [key, tag(part)])))
}

function component (value) {
  const whole = typeof value === 'string' ? { text: value } : value
  return since('1.20.3') ? tag(whole) : JSON.stringify(whole)
}

function playerList () {
  const listed = Object.entries(players).map(([name, shown]) => ({
    uuid: uuidOf(name), name, properties: [], player: { name, properties: [] }, gamemode: 0, ping: 0, displayName: shown ? component(shown) : undefined
  }))
  return { action: since('1.19.3') ? { add_player: true, update_display_name: true } : 'add_player', data: listed }
}

// A message with a `kind` is one of a chat type, which only 1.19 and later have.
function packet (bot, { text, sender, kind, name, actionBar }) {
  if (!since('1.19')) return ['chat', { message: component(text), position: actionBar ? 2 : 1, sender: uuidOf(sender) }]
  if (!kind) return ['system_chat', { content: component(text), isActionBar: Boolean(actionBar) }]
  const { id } = bot.registry.chatFormattingByName[`minecraft:${kind}`]
  const type = since('1.21') ? { chatType: id } : id
  if (!sender) return ['profileless_chat', { message: component(text), type, name: component(name) }]
  const unsigned = { globalIndex: 0, index: 0, timestamp: 0n, salt: 0n, signature: since('1.19.3') ? undefined : Buffer.alloc(0), previousMessages: [], filterType: 0 }
  return ['player_chat', { ...unsigned, senderUuid: uuidOf(sender), plainMessage: text, type, networkName: component(name), networkTargetName: component('gitm') }]
}

async function main () {
  const server = load('minecraft-protocol').createServer({ host: '127.0.0.1', port: 0, version, 'online-mode': false })
  await once(server, 'listening')
  const { port } = server.socketServer.address()
  const options = { host: '127.0.0.1', port, version, username: 'gitm', auth: 'offline', team: ['alex'], palette: [], renamed: {}, crops: {} }
  const session = new (load('./session').Session)(options)
  const { bot } = session
  const [client] = await once(server, 'playerJoin')
  const send = (name, fields) => {
    client.write(name, fields)
    return once(bot._client, name)
  }
  await send('login', { ...(data.loginPacket ?? { gameMode: 0, dimension: 0, difficulty: 0, maxPlayers: 1, levelType: 'flat' }), entityId: 1 })
  await send('player_info', playerList())
  const heard = []
  for (const message of messages) {
    if (message.shows) Object.assign(players, message.shows)
    await send(...(message.shows ? ['player_info', playerList()] : packet(bot, message)))
    heard.push(session.people.lines.splice(0))
  }
  console.log(JSON.stringify({ heard, online: session.people.online() }))
  process.exit(0)
}

main()
