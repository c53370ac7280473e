// Other players: where they stand, and what the bot's teammates and owners say. Anyone else's chat is dropped here.
const { NAME, Speakers } = require('./speakers')

const RANGE = 48
const ACTION_BAR = 2
const LONGEST_LINE = 256

class People {
  constructor (bot, team) {
    Object.assign(this, { bot, team, lines: [], speakers: new Speakers(bot) })
    this.spoke = new Set() // and so are online, even where the list of players hides them
    bot.on('playerLeft', ({ username }) => this.spoke.delete(username))
    for (const event of ['playerChat', 'systemChat']) {
      bot._client.on(event, (chat) => { if (chat.positionId !== ACTION_BAR) this.hear(chat) })
    }
  }

  isHeard (name) {
    return this.team.some((other) => other.toLowerCase() === name.toLowerCase())
  }

  hear (chat) {
    const [speaker, text, isWhisper] = (this.team.length && this.speakers.read(chat)) || []
    if (!speaker || !this.isHeard(speaker)) return
    this.spoke.add(speaker)
    this.lines.push([speaker, text.slice(0, LONGEST_LINE), isWhisper])
  }

  // Of those who are heard.
  online () {
    return [...this.spoke, ...Object.keys(this.bot.players).filter((name) => this.isHeard(name))]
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
