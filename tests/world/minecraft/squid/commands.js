// Operators, and those of 1.21.4's commands that flying-squid's own rules do not serve. Its `tp` and `time` do.
const nbt = require('prismarine-nbt')
const { Vec3 } = require('vec3')

const ALL_RIGHTS = 28 // an entity's status
const STACK = String.raw`(\w+)(?:\[enchantments=\{levels:\{(\w+):\d+\}\}\])? (\d+)`
const PLACE = String.raw`(\S+ \S+ \S+)`

exports.addCommands = (serv, player, { mobs, setBlock, scene }) => {
  const cell = (text) => new Vec3(...text.split(' ').map(Number)).floored()
  const stack = (name, enchantment, count) => ({ name, enchantment, count: Number(count) })
  const commands = {
    [`give (\\w+) ${STACK}`]: (name, ...item) => serv.getPlayer(name).bag.pickUp(stack(...item)),
    [`item replace entity (\\w+) (\\S+) with ${STACK}`]: (name, slot, ...item) => serv.getPlayer(name).bag.replace(slot, stack(...item)),
    [`summon (\\w+) ${PLACE}`]: (name, at) => mobs.summon(name, cell(at)),
    async [`fill ${PLACE} ${PLACE} (\\w+) replace`] (first, second, block) {
      const [low, high] = [cell(first), cell(second)]
      for (let x = low.x; x <= high.x; x++) {
        for (let y = low.y; y <= high.y; y++) {
          for (let z = low.z; z <= high.z; z++) await setBlock(new Vec3(x, y, z), serv.registry.blocksByName[block].defaultState)
        }
      }
    }
  }

  async function run (line) {
    const [pattern, command] = Object.entries(commands).find(([pattern]) => line.match(`^${pattern}$`))
    await command(...line.match(pattern).slice(1))
  }

  player.on('spawned', () => {
    player.op = player.username === scene().operator
    if (player.op) player._client.write('entity_status', { entityId: player.id, entityStatus: ALL_RIGHTS })
  })
  player._client.removeAllListeners('chat_command')
  player._client.on('chat_command', ({ command }) => {
    const [, to, text] = command.match(/^tell (\w+) (.+)$/) ?? []
    if (to) return serv.getPlayer(to)?.chat(`${player.username} whispers to you: ${text}`)
    if (!player.op || /^(tp|time) /.test(command)) return player.handleCommand(command)
    const reply = (fields) => player._client.write('system_chat', { content: nbt.comp(fields), isActionBar: false })
    run(command).then(
      () => reply({ text: nbt.string('Done') }),
      () => reply({ translate: nbt.string('command.unknown.argument'), color: nbt.string('red') })
    )
  })
}
