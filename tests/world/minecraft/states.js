// Sets blocks of 1.12.2 by id and data value, and prints what the driver reads of each as JSON.
// Arguments: the driver's folder, the palette's names, and rows of x, y, z, id and data value.
const { createRequire } = require('module')

const [folder, palette, rows] = process.argv.slice(2)
const load = createRequire(`${folder}/`)
const { Vec3 } = load('vec3')
const registry = load('prismarine-registry')('1.12.2')
const world = new (load('prismarine-world')(registry))().sync
const bot = { registry, world, _client: { on () {} }, blockAt: (at) => world.getBlock(at) }
const names = new (load('./names').Names)(bot, { palette: JSON.parse(palette), renamed: {}, crops: {} })
const states = new (load('./states').States)(bot, names)

load('./physics').correctDoors(bot, states)
world.setColumn(0, 0, new (load('prismarine-chunk')(registry))())
const cells = JSON.parse(rows).map(([x, y, z, id, data]) => {
  world.setBlockStateId(new Vec3(x, y, z), id << 4 | data)
  return new Vec3(x, y, z)
})
console.log(JSON.stringify(cells.map((at) => [states.numberAt(at), states.properties(at), bot.blockAt(at).shapes])))
