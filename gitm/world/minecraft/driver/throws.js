// Who picks up what the bot throws, as the server's collect packets tell.

const A_THROW = 4 // blocks from the eye within which a new item may be the bot's; a server may show it only once it has flown
const MERGES_WITHIN = 2

class Throws {
  constructor (bot, names) {
    Object.assign(this, { bot, names, thrown: new WeakSet(), pickups: [] })
    bot.on('entitySpawn', (entity) => {
      const eye = bot.entity.position.offset(0, 1.5, 0)
      if (isItem(entity) && entity.position.distanceTo(eye) <= A_THROW) this.thrown.add(entity)
    })
    // Stacks that lie together become one, which may be the other's.
    bot.on('entityGone', (entity) => {
      const name = this.thrown.has(entity) && !entity.wasCollected && this.nameOf(entity)
      for (const other of name ? Object.values(bot.entities) : []) {
        if (isItem(other) && other.position.distanceTo(entity.position) <= MERGES_WITHIN && this.nameOf(other) === name) this.thrown.add(other)
      }
    })
    bot._client.on('collect', (packet) => this.collected(packet))
  }

  collected ({ collectedEntityId, collectorEntityId, pickupItemCount }) {
    const { bot } = this
    const [entity, collector] = [collectedEntityId, collectorEntityId].map((id) => bot.entities[id])
    if (!entity || !this.thrown.has(entity)) return
    entity.wasCollected = true
    if (collector && isItem(collector)) this.thrown.add(collector) // a merger, told as a pickup
    const player = collector === bot.entity ? bot.username : bot.uuidToUsername[collector?.uuid]
    const name = this.nameOf(entity)
    if (player && name) this.pickups.push([player, name, pickupItemCount || entity.getDroppedItem().count])
  }

  nameOf (entity) {
    const item = entity.metadata[this.bot.supportFeature('metadataIxOfItem')] && entity.getDroppedItem()
    return item ? this.names.item(item) : null
  }
}

const isItem = (entity) => /^item$/i.test(entity.name)

module.exports = { Throws }
