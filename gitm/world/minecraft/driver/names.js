// Translates a version's ids into today's names, and its block states into numbers of Python's palette.
const { legacy } = require('minecraft-data')

const bare = (id) => id?.replace(/^minecraft:|\[.*/g, '')

class Names {
  constructor (registry, { palette, renamed }) {
    this.registry = registry
    this.renamed = new Map(Object.entries(renamed))
    this.numbers = new Map(palette.map((name, number) => [name, number]))
    this.flattened = registry.supportFeature('theFlattening')
    this.Block = require('prismarine-block')(registry)
    this.states = []
  }

  today (name) {
    return this.renamed.get(name) ?? name
  }

  item (item) {
    if (this.flattened) return this.today(item.name)
    const { items } = legacy.pc
    return this.today(bare(items[`${item.type}:${item.metadata}`] ?? items[`${item.type}:0`]) ?? item.name)
  }

  block (state) {
    return (this.states[state] ??= this.numbers.get(this.today(this.blockName(state))) ?? this.numbers.get('barrier'))
  }

  blockName (state) {
    if (this.flattened) {
      const block = this.Block.fromStateId(state, 0)
      return block.isWaterlogged && block.boundingBox === 'empty' ? 'water' : block.name
    }
    const metas = [state & 15, ...Array(16).keys()]
    return bare(metas.map((meta) => legacy.pc.blocks[`${state >> 4}:${meta}`]).find(Boolean))
  }
}

module.exports = { Names }
