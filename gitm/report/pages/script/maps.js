/* eslint-env browser */
// The map from above and the cut from the side. Unlike the first-person view, they show only what was seen by then.
import { AIR, countBy } from './reel.js'
import { clamp } from './caster.js'
import { distance, figuresAt, LEAP, poseAt } from './camera.js'

const BACKDROP = '#161b24'
const TUNNEL = [255, 244, 214]
const PATH = '#ff5c39'
const NEAR = 32 // blocks across, when it follows the agent
const MARGIN = 64 // blocks around the path, otherwise
const MOST_STRETCH = 8
const SLICE = 3 // blocks to either side of the path that the cut shows at full strength

const colours = new WeakMap()

// An ore shows as its metal, which differs most from the rock; all else as the mean of its top.
function colourOf (look) {
  if (!colours.has(look)) {
    const texels = Array.from({ length: 128 }, (_, n) => look.tiles.slice(4 * n, 4 * n + 4)).filter(texel => texel[3]).slice(0, 64)
    const mean = [0, 1, 2].map(channel => texels.reduce((sum, texel) => sum + texel[channel], 0) / texels.length)
    const odd = texels.reduce((a, b) => distance(a, texels[0]) > distance(b, texels[0]) ? a : b)
    colours.set(look, look.name.endsWith('_ore') ? odd : mean)
  }
  return colours.get(look)
}

function extent (poses, axis) {
  let [low, high] = [Infinity, -Infinity]
  for (const { place } of poses) [low, high] = [Math.min(low, place[axis]), Math.max(high, place[axis])]
  return { middle: (low + high) / 2, length: high - low }
}

// How one axis of the world falls on so many pixels, at `scale` pixels a block. `sign` is -1 where it runs upward.
function rulerOf (axis, pixels, middle, scale, sign = 1) {
  const step = Math.ceil(1 / scale) // blocks to a cell of the image
  const cells = 2 * Math.ceil(pixels / scale / step / 2) + 4
  const first = Math.round(sign * middle) - step * cells / 2
  const pixel = value => pixels / 2 + sign * (value - middle) * scale
  const cell = value => Math.floor((sign * value - first) / step)
  return { axis, scale, cells, cell, pixel, origin: pixel(sign * (first - 0.5)), length: cells * step * scale }
}

// The rulers across and down. A cut of a long path is stretched upward, or it would be one line.
function frameOf (canvas, path, axes, isWhole) {
  const sizes = [canvas.clientWidth, canvas.clientHeight].map(size => Math.round(size * devicePixelRatio) || 1)
  ;[canvas.width, canvas.height] = sizes
  const spans = axes.map(axis => extent(isWhole ? path : path.slice(-1), axis))
  const fits = spans.map(({ length }, n) => sizes[n] / (isWhole ? 1.2 * length + MARGIN : NEAR))
  const isCut = axes[1] === 1
  const scales = [Math.min(...fits), isCut && isWhole ? Math.min(fits[1], MOST_STRETCH * fits[0]) : Math.min(...fits)]
  return axes.map((axis, n) => rulerOf(axis, sizes[n], spans[n].middle, scales[n], axis === 1 ? -1 : 1))
}

const pathBy = (agent, tick) => [...agent.poses.slice(0, countBy(agent.poses, tick)), poseAt(agent.poses, tick)]
const pointOf = (frame, place) => frame.map(ruler => ruler.pixel(place[ruler.axis]))

// For each cell of the image, the row of the block that `rank` puts highest.
function project ({ blocks, rows }, tick, [across, down], rank) {
  const best = new Float32Array(across.cells * down.cells).fill(-Infinity)
  const chosen = new Int32Array(best.length).fill(-1)
  for (let at = 0; at < 6 * rows && blocks[at] <= tick; at += 6) {
    const column = across.cell(blocks[at + 1 + across.axis])
    const row = down.cell(blocks[at + 1 + down.axis])
    if (column < 0 || column >= across.cells || row < 0 || row >= down.cells || blocks[at + 5] <= tick) continue
    const cell = row * across.cells + column
    const score = rank(at, column)
    if (score > best[cell]) {
      best[cell] = score
      chosen[cell] = at
    }
  }
  return { best, chosen }
}

function paint (canvas, [across, down], chosen, colourAt) {
  const image = new ImageData(across.cells, down.cells)
  chosen.forEach((at, cell) => {
    if (at >= 0) image.data.set(colourAt(at, cell), 4 * cell)
  })
  const cells = new OffscreenCanvas(across.cells, down.cells)
  cells.getContext('2d').putImageData(image, 0, 0)
  const pen = canvas.getContext('2d')
  pen.fillStyle = BACKDROP
  pen.fillRect(0, 0, canvas.width, canvas.height)
  pen.imageSmoothingEnabled = false
  pen.drawImage(cells, across.origin, down.origin, across.length, down.length)
  return pen
}

function drawPath (pen, frame, reel, agent, tick) {
  const dot = (place, radius, colour) => {
    pen.beginPath()
    pen.arc(...pointOf(frame, place), radius * devicePixelRatio, 0, 2 * Math.PI)
    Object.assign(pen, { fillStyle: colour, strokeStyle: BACKDROP, lineWidth: devicePixelRatio })
    pen.fill()
    pen.stroke()
  }
  for (const one of [...reel.agents.values()].filter(one => one.poses.length)) {
    pen.beginPath()
    pathBy(one, tick).forEach(({ place }, n) => {
      pen[n && distance(place, one.poses[n - 1].place) < 4 * LEAP ? 'lineTo' : 'moveTo'](...pointOf(frame, place))
    })
    Object.assign(pen, { strokeStyle: one === agent ? PATH : '#c9a2ff', lineWidth: 1.5 * devicePixelRatio, lineJoin: 'round' })
    pen.stroke()
  }
  for (const { look, place } of figuresAt(reel, agent, tick)) dot(place, 3, `rgb(${colourOf(reel.looks[look]).slice(0, 3)})`)
  dot(poseAt(agent.poses, tick).place, 4.5, '#fff')
}

function label (pen, text, x, y) {
  Object.assign(pen, { font: `${11 * devicePixelRatio}px system-ui, sans-serif`, fillStyle: '#e8ecf2', strokeStyle: BACKDROP, lineWidth: 3 * devicePixelRatio })
  pen.strokeText(text, x, y)
  pen.fillText(text, x, y)
}

const roundStep = least => [4, 8, 16, 32, 64, 128, 256, 512, 1024, 4096].find(step => step >= least) ?? 16384

export function drawMap (canvas, reel, agent, tick, isWhole) {
  const { blocks, looks } = reel
  const frame = frameOf(canvas, pathBy(agent, tick), [0, 2], isWhole)
  const [{ cells: columns, scale }] = frame
  const { best, chosen } = project(reel, tick, frame, at => blocks[at + 4] === AIR ? -Infinity : blocks[at + 2])
  const pen = paint(canvas, frame, chosen, (at, cell) => {
    const light = chosen[cell - columns] >= 0 ? 1 + 0.08 * clamp(best[cell] - best[cell - columns], -2, 2) : 1
    const [red, green, blue] = colourOf(looks[blocks[at + 4]])
    return [red * light, green * light, blue * light, 255]
  })
  drawPath(pen, frame, reel, agent, tick)
  const [bar, margin] = [roundStep(canvas.width / scale / 10), 8 * devicePixelRatio]
  label(pen, `${bar} blocks`, margin, canvas.height - 1.7 * margin)
  pen.fillRect(margin, canvas.height - margin, bar * scale, 2 * devicePixelRatio)
}

// The cut runs along the longer side of the path, and bends with it: each column is cut where the agent last passed.
export function drawCut (canvas, reel, agent, tick, isWhole) {
  const { blocks, looks } = reel
  const across = extent(agent.poses, 0).length >= extent(agent.poses, 2).length ? 0 : 2
  const path = pathBy(agent, tick)
  const frame = frameOf(canvas, path, [across, 1], isWhole)
  const planes = new Float64Array(frame[0].cells).fill(path.at(-1).place[2 - across])
  for (const { place } of path) planes[frame[0].cell(place[across])] = place[2 - across]
  const { best, chosen } = project(reel, tick, frame, (at, column) => (
    blocks[at + 4] === AIR ? 1 : -Math.abs(blocks[at + 3 - across] - planes[column])
  ))
  const pen = paint(canvas, frame, chosen, (at, cell) => {
    const [red, green, blue] = blocks[at + 4] === AIR ? TUNNEL : colourOf(looks[blocks[at + 4]])
    return [red, green, blue, best[cell] >= -SLICE ? 255 : 90]
  })
  drawPath(pen, frame, reel, agent, tick)
  for (let y = -1024; y <= 1024; y += roundStep(32 * devicePixelRatio / frame[1].scale)) {
    const row = frame[1].pixel(y)
    const isInside = y >= -64 && y <= 320 && row > 34 * devicePixelRatio && row < canvas.height - 4
    if (isInside) label(pen, `y ${y}`, 8 * devicePixelRatio, row + 4)
  }
}
