// Block states: finding one by its properties, and the game's rules for which one a click places.
const { Vec3 } = require('vec3')

const WAYS = { down: [0, -1, 0], up: [0, 1, 0], north: [0, 0, -1], south: [0, 0, 1], west: [-1, 0, 0], east: [1, 0, 0] }
const FACES = Object.keys(WAYS) // as the protocol numbers them
const BY_YAW = ['south', 'west', 'north', 'east']

const turn = (facing, quarters) => BY_YAW[(BY_YAW.indexOf(facing) + quarters + 4) % 4]
const toward = (at, way) => at.plus(new Vec3(...WAYS[way]))

// The block's default state, but for these properties.
function stateOf (registry, name, changes) {
  const Block = require('prismarine-block')(registry)
  const { defaultState, minStateId, maxStateId } = registry.blocksByName[name]
  const usual = Block.fromStateId(defaultState, 0).getProperties()
  for (let state = minStateId; state <= maxStateId; state++) {
    const properties = Object.entries(Block.fromStateId(state, 0).getProperties())
    if (properties.every(([key, value]) => String(value) === String(changes[key] ?? usual[key]))) return state
  }
  throw new Error(`${name} has no such state`)
}

// The name and properties of what an item is placed as. `inPlace` is whether the empty cell itself was clicked.
function placement (name, { face, cursor, yaw, inPlace }) {
  const look = BY_YAW[Math.round(yaw / 64) & 3]
  const onSide = BY_YAW.includes(face)
  const half = face === 'down' || (onSide && cursor.y > 0.5) ? 'top' : 'bottom'
  if (name.endsWith('_stairs')) return [name, { facing: look, half }]
  if (name.endsWith('_slab')) return [name, { type: half }]
  if (name.endsWith('_log')) return [name, { axis: 'yzx'[FACES.indexOf(face) >> 1] }]
  if (name.endsWith('_trapdoor')) {
    return [name, onSide && !inPlace ? { facing: face, half } : { facing: turn(look, 2), half: face === 'up' ? 'bottom' : 'top' }]
  }
  if (name.endsWith('_door')) {
    const isRight = cursor.offset(-0.5, 0, -0.5).dot(new Vec3(...WAYS[turn(look, 1)])) > 0
    return [name, { facing: look, hinge: isRight ? 'right' : 'left' }]
  }
  if (/_bed$|_fence_gate$/.test(name)) return [name, { facing: look }]
  if (/^(chest|furnace|smoker)$/.test(name)) return [name, { facing: turn(look, 2) }]
  if (/^(torch|ladder)$/.test(name) && onSide) return [name.replace('torch', 'wall_torch'), { facing: inPlace ? turn(look, 2) : face }]
  return [name, {}]
}

module.exports = { FACES, placement, stateOf, toward, turn }
