// A night in a bed. It passes only if the server's other players sleep too.
const { Vec3 } = require('vec3')
const { LAG } = require('./job')

const PATIENCE = 200 // ticks; the game skips the night after 100

async function sleep ({ bot, legs }, job, { at, night: [dusk, dawn] }) {
  if (/nether|the_end/.test(bot.game.dimension)) throw new Error('a bed explodes here')
  const morning = () => bot.time.timeOfDay < dusk || bot.time.timeOfDay >= dawn
  const bed = bot.blockAt(new Vec3(...at))
  let [lay, rose] = [false, false]
  job.listen(bot, 'entitySleep', (entity) => { lay ||= entity === bot.entity })
  job.listen(bot, 'entityWake', (entity) => { rose ||= entity === bot.entity })
  await legs.still(async () => {
    try {
      await bot.lookAt(bed.position.offset(0.5, 0.5, 0.5), true)
      await job.finish(bot.activateBlock(bed))
      if (!await job.until(() => lay || morning(), LAG)) throw new Error('the bed is taken or too far, or monsters are near')
      await job.until(() => rose || morning(), PATIENCE)
      if (!await job.until(morning, rose ? LAG : 0)) throw new Error('the night did not pass')
    } finally {
      legs.goal = null // it gets up somewhere else
      // mineflayer's own `wake` sends a number that means something else from 1.21.6 on.
      if (!rose && (lay || job.stopped)) bot._client.write('entity_action', { entityId: bot.entity.id, actionId: 'stop_sleeping', jumpBoost: 0 })
    }
  })
}

module.exports = { sleep }
