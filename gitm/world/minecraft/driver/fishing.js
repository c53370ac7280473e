// Fishing for one catch. mineflayer's own has no deadline, does not aim, and misses the bite on Cuberite.
const { Vec3 } = require('vec3')
const { LAG } = require('./job')

const MOST_CASTS = 3
const FLIGHT = 40 // ticks in which the hook must have come to the water
const BUBBLES = 6 // so many come up at a bite

// How far a hook flies, by the game's figures, before it has dropped so much.
function range (pitch, drop) {
  let ahead = 0.6 * Math.cos(pitch) + 0.5
  let [up, far, high] = [ahead * Math.tan(pitch), 0.3, drop]
  while (high > 0) {
    up -= 0.03
    far += ahead * Math.min(1, up < 0 ? high / -up : 1)
    high += up
    ahead *= 0.92
    up *= 0.92
  }
  return far
}

function aim (eye, water) {
  const way = water.minus(eye)
  const far = Math.hypot(way.x, way.z)
  let pitch = -1.35
  while (pitch < 0.5 && range(pitch, -way.y) < far) pitch += 0.01
  return eye.offset(way.x, far * Math.tan(pitch) || -1, way.z)
}

// Where the hook came to lie if it missed the water, and otherwise null once something is caught.
async function cast ({ bot, legs }, job, target, patience) {
  let [hook, bite, caught] = [null, false, false]
  const near = ({ x, z }, blocks) => hook && Math.hypot(x - hook.position.x, z - hook.position.z) < blocks
  job.listen(bot._client, 'spawn_entity', ({ entityId, objectData }) => {
    const entity = bot.entities[entityId]
    if (objectData === bot.entity.id && /fishing/i.test(entity.name)) hook ??= entity
    caught ||= bite && /^item$/i.test(entity.name) && near(entity.position, 3)
  })
  job.listen(bot._client, 'world_particles', (packet) => { bite ||= (packet.amount ?? packet.particles) === BUBBLES && near(packet, 1.25) })
  job.listen(bot, 'soundEffectHeard', (name, position) => { bite ||= /bobber.splash/.test(name) && near(position, 1.25) })
  await legs.aiming(job, () => aim(legs.eye, target), () => bot.activateItem())
  try {
    if (!await job.until(() => hook, LAG)) throw new Error('the server did not let it be cast')
    const afloat = () => [0, -0.3].some((dy) => legs.isLiquid(hook.position.offset(0, dy, 0)))
    if (!await job.until(afloat, FLIGHT)) return hook.position
    await job.until(() => bite || !hook.isValid, patience)
    if (!bite) throw new Error('nothing bit')
  } finally {
    if (hook ? hook.isValid : job.stopped) bot.activateItem()
  }
  if (!await job.until(() => caught, LAG)) throw new Error('the fish got away')
  return null
}

async function fish (session, job, { at, ticks }) {
  const { windows, quirks } = session
  await windows.take(job, 'fishing_rod')
  const water = new Vec3(...at).offset(0.5, 0.9, 0.5)
  let target = water
  for (let casts = 0; casts < MOST_CASTS; casts++) {
    const before = windows.count()
    const miss = await cast(session, job, target, quirks?.biteTicks ?? ticks)
    if (!miss) return await job.until(() => windows.count() > before, LAG)
    target = target.offset(water.x - miss.x, 0, water.z - miss.z)
  }
  throw new Error('the hook missed the water')
}

module.exports = { fish }
