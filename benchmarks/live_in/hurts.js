// Notes each animal that the owner's client sees get hurt, which the driver itself does not report.
const hurts = []

exports.watch = (packages) => {
  const mineflayer = require(require.resolve('mineflayer', { paths: [packages] }))
  const { createBot } = mineflayer
  mineflayer.createBot = (options) => {
    const bot = createBot(options)
    for (const event of ['entityHurt', 'entityDead']) {
      bot.on(event, (entity) => entity && hurts.push([entity.name, entity.position.floored().toArray()]))
    }
    return bot
  }
}

exports.take = () => JSON.stringify(hurts.splice(0))
