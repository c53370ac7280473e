// Block properties by today's names, and palette numbers, which tell an open door from a shut one.
const { legacy } = require('minecraft-data')

const UPPER = 8 // in a door's data value
const NOT_KEPT = new Set(['shape', 'north', 'south', 'east', 'west', 'up', 'down', 'in_wall', 'snowy', 'waterlogged']) // before 1.13
const RIGHT_OF = { east: [0, 0, 1], south: [-1, 0, 0], west: [0, 0, -1], north: [1, 0, 0] }

const pairs = (id) => (id?.match(/\[(.*)]/)?.[1].split(',') ?? []).map((pair) => pair.split('='))

class States {
  constructor (bot, names) {
    Object.assign(this, { bot, names, known: [] })
  }

  // What the state alone tells.
  of (state) {
    const { names } = this
    this.known[state] ??= Object.fromEntries(names.flattened
      ? Object.entries(names.Block.fromStateId(state, 0).getProperties()).map(([key, value]) => [key, String(value)])
      : pairs(legacy.pc.blocks[`${state >> 4}:${state & 15}`]).filter(([key]) => !NOT_KEPT.has(key)))
    return this.known[state]
  }

  at (at) {
    return this.bot.world.getBlockStateId(at) ?? 0
  }

  // Before 1.13, each half of a door keeps a part of its properties.
  isSplitDoor (state) {
    return !this.names.flattened && this.names.palette[this.names.block(state)].endsWith('_door')
  }

  properties (at) {
    const state = this.at(at)
    if (this.isSplitDoor(state)) {
      const [lower, upper] = state & UPPER ? [this.at(at.offset(0, -1, 0)), state] : [state, this.at(at.offset(0, 1, 0))]
      const { facing = 'east', open = 'false' } = this.of(lower)
      return { facing, open, half: state & UPPER ? 'upper' : 'lower', hinge: upper & 1 ? 'right' : 'left' }
    }
    const own = this.of(state)
    if (this.names.flattened || own.type !== 'single' || !RIGHT_OF[own.facing]) return own
    const joins = (sign) => this.at(at.offset(...RIGHT_OF[own.facing].map((n) => n * sign))) >> 4 === state >> 4
    return { ...own, type: joins(1) ? 'left' : joins(-1) ? 'right' : 'single' }
  }

  // `below` is the state under it.
  number (state, below) {
    const shut = this.names.block(state)
    const open = this.names.opened[shut]
    if (!open) return shut
    return this.of(this.isSplitDoor(state) && state & UPPER ? below : state).open === 'true' ? open : shut
  }

  nameAt (at) {
    return this.names.palette[this.names.block(this.at(at))]
  }

  // Whether the block has a shape, and yet a body can be in its cell: a ladder, or an open door, gate or trapdoor.
  isPassage (at) {
    return this.nameAt(at) === 'ladder' || this.numberAt(at) !== this.names.block(this.at(at))
  }

  // Whether a body can hold on there: a ladder, or an open trapdoor over one.
  isLadder (at) {
    const isHatch = this.nameAt(at).endsWith('_trapdoor') && this.isPassage(at)
    return this.nameAt(isHatch ? at.offset(0, -1, 0) : at) === 'ladder'
  }

  numberAt (at) {
    return this.number(this.at(at), this.at(at.offset(0, -1, 0)))
  }
}

module.exports = { States }
