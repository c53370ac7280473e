// Other players: where they stand, and what those of the bot's team say. Anyone else's chat is dropped here.

const RANGE = 48
const NAME = /^\w{1,16}$/
const ACTION_BAR = 2
const LONGEST_LINE = 256

class People {
  constructor (bot, team) {
    Object.assign(this, { bot, team, lines: [] })
    this.ChatMessage = require('prismarine-chat')(bot.registry)
    bot._client.on('playerChat', (chat) => this.hear(chat))
    bot._client.on('systemChat', (chat) => { if (chat.positionId !== ACTION_BAR) this.hear(chat) })
  }

  // From 1.16 on, a server may tell the sender's UUID, which counts for more than any name in the text.
  hear (chat) {
    if (!this.team.length) return
    const [name, text] = this.split(chat)
    const speaker = this.bot.uuidToUsername[chat.sender] ?? name
    if (text && this.team.includes(speaker)) this.lines.push([speaker, text.slice(0, LONGEST_LINE)])
  }

  // The name that is shown, and the text. They come apart from 1.19 on, and before that in the game's own template.
  split ({ senderName, plainMessage, formattedMessage }) {
    const read = (component) => this.ChatMessage.fromNotch(component)
    if (senderName) return [read(senderName).toString(), plainMessage ?? read(formattedMessage).toString()]
    const message = read(formattedMessage)
    if (message.translate) return message.translate === 'chat.type.text' ? (message.with ?? []).map(String) : []
    // What a player types follows its own name, so only the start counts. One name may begin with another and "> ".
    const line = message.toString()
    const names = [...this.team, ...Object.keys(this.bot.players)].filter((name) => line.startsWith(`<${name}> `))
    const name = names.sort((a, b) => b.length - a.length)[0]
    return name ? [name, line.slice(`<${name}> `.length)] : []
  }

  // Those who are heard, and in the list of players.
  online () {
    const team = this.team.map((name) => name.toLowerCase())
    return Object.keys(this.bot.players).filter((name) => team.includes(name.toLowerCase()))
  }

  report () {
    const { entities, entity: self, uuidToUsername } = this.bot
    return Object.values(entities)
      .filter((entity) => entity.type === 'player' && entity !== self && entity.position.distanceTo(self.position) <= RANGE)
      .map((entity) => [uuidToUsername[entity.uuid] ?? '', entity.position.offset(0, 0.55, 0).floored().toArray()])
      .filter(([name]) => NAME.test(name))
  }
}

module.exports = { People }
