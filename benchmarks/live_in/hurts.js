// Notes each animal that the owner's client sees get hurt, and each explosion, which the driver itself does not report.
const hurts = []
const explosions = []

exports.watch = (packages) => {
  const mineflayer = require(require.resolve('mineflayer', { paths: [packages] }))
  const { createBot } = mineflayer
  mineflayer.createBot = (options) => {
    const bot = createBot(options)
    for (const event of ['entityHurt', 'entityDead']) {
      bot.on(event, (entity) => entity && hurts.push([entity.name, entity.position.floored().toArray()]))
    }
    bot._client.on('explosion', (blast) => {
      const { x, y, z } = blast.center ?? blast
      explosions.push([x, y, z].map(Math.floor))
    })
    return bot
  }
}

exports.take = () => JSON.stringify(hurts.splice(0))
exports.explosions = () => JSON.stringify(explosions)
