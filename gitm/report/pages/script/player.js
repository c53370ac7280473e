/* eslint-env browser */
// The replay of an episode: the pictures, the timeline, and the cards that follow it.
import { card, choice, el, fill, folded, note, plural, words } from './dom.js'
import { countBy, lastBy, Reel } from './reel.js'
import { clamp } from './caster.js'
import { drawView } from './camera.js'
import { drawCut, drawMap } from './maps.js'
import { goalsAt, goalTree } from './goals.js'
import { entriesOf, entryRow, entryView, exchangeView, hasFailed, timeOf } from './plans.js'
import { Timeline } from './timeline.js'

const FULL = 20 // health, and food
const REFLEX_SHOWN = 60 // ticks

export function inventoryView (inventory) {
  const items = Object.entries(inventory)
  return items.length ? el('ul.items', items.map(([item, count]) => el('li', el('b', String(count)), words(item)))) : note('Nothing is held.')
}

function gauge (name, value) {
  const bar = el('span.bar', el('i', { style: { width: `${100 * clamp(value / FULL)}%` } }))
  return value != null && el(`div.gauge.${name.toLowerCase()}`, el('span', name), bar, el('b', String(value)))
}

function reveal (list, item) {
  const [outer, inner] = [list.getBoundingClientRect(), item?.getBoundingClientRect()]
  if (inner && (inner.top < outer.top || inner.bottom > outer.bottom)) list.scrollTop += inner.top - outer.top - outer.height / 2
}

export class Player {
  reel = new Reel()
  timeline = new Timeline(this.reel, tick => this.#show(tick))
  success = false
  #agent
  #entries = []
  #picked // among plans of one tick
  #isWhole = true
  #shown = {}
  #view = el('canvas', { width: 320, height: 180, role: 'img', 'aria-label': 'First-person view' })
  #map = el('canvas', { role: 'img', 'aria-label': 'Map from above' })
  #cut = el('canvas', { role: 'img', 'aria-label': 'Cut from the side' })
  #caption = el('figcaption')
  #agents = el('span')
  #goals = el('div.pane')
  #plans = el('ol.plans')
  #plan = el('div.plan')
  #body = el('div')
  #chat = el('ol.chat.pane')
  #chatCard = card('Team chat', this.#chat)
  #others = el('div')

  constructor () {
    const zoom = choice('Zoom', [['whole', 'Whole path'], ['near', 'Close up']], 'whole', value => {
      this.#isWhole = value === 'whole'
      this.refresh()
    })
    this.timeline.element.append(zoom)
    this.element = el('div.player',
      el('div.screens',
        el('figure.view', this.#view, this.#agents, this.#caption),
        el('figure', this.#map, el('figcaption', 'From above')),
        el('figure', this.#cut, el('figcaption', 'From the side'))
      ),
      this.timeline.element,
      el('div.cards', card('Goals', this.#goals), card('Plans', this.#plans, this.#plan, this.#others),
        el('div.stack', card('Health and inventory', this.#body), this.#chatCard))
    )
    new ResizeObserver(() => this.refresh()).observe(this.#map)
  }

  refresh () {
    this.timeline.seek(this.timeline.tick)
  }

  add (cut) {
    const known = this.reel.agents.size
    this.reel.add(cut)
    const names = [...this.reel.agents.keys()]
    this.#follow(this.#agent?.name ?? names[0])
    if (names.length > Math.max(1, known)) {
      fill(this.#agents, choice('Agent', names.map(name => [name, name]), this.#agent.name, name => this.#follow(name)))
    }
    this.#chatCard.hidden = names.length < 2 && !this.reel.story.some(told => told.kind === 'said')
    if (cut.exchanges.length) this.#listOthers()
  }

  #follow (name) {
    if (name !== this.#agent?.name) this.#shown = {}
    this.#agent = this.reel.agents.get(name)
    const story = this.#agent?.story ?? []
    this.#entries = entriesOf(story)
    if (this.#hasChanged('story', story.length)) {
      this.#shown.row = undefined
      fill(this.#plans, this.#entries.map((entry, number) => entryRow(entry, () => {
        this.#picked = number
        this.timeline.play(false)
        this.timeline.seek(entry.tick)
      })))
    }
    this.timeline.mark([
      ...story.filter(told => told.kind === 'goal_met').map(({ tick, text }) => ({ tick, text: `Met: ${text}`, tone: 'good' })),
      ...this.#entries.filter(hasFailed).map(({ tick, kind, goal, text }) => ({ tick, text: kind === 'died' ? text : `Failed: ${goal || text}`, tone: 'bad' }))
    ])
    this.refresh()
  }

  #listOthers () {
    const claimed = new Set(this.reel.story.map(told => told.asked))
    const others = this.reel.exchanges.filter((_, number) => !claimed.has(number))
    const list = () => others.map(exchange => folded(exchange.about, () => exchangeView(exchange)))
    fill(this.#others, others.length > 0 && folded(plural(others.length, 'other model call'), list))
  }

  // A card is built anew only when it has changed, so that what was unfolded or selected in it stays.
  #hasChanged (part, ...state) {
    const before = this.#shown[part]
    this.#shown[part] = state.join()
    return before !== this.#shown[part]
  }

  #show (tick) {
    const { reel } = this
    const agent = this.#agent
    if (!agent?.poses.length) return
    drawView(this.#view, reel, agent, tick)
    drawMap(this.#map, reel, agent, tick, this.#isWhole)
    drawCut(this.#cut, reel, agent, tick, this.#isWhole)
    this.#showGoals(tick, agent.story.slice(0, countBy(agent.story, tick)))
    this.#showPlan(tick)
    const { place, health, food } = lastBy(agent.poses, tick) ?? agent.poses[0]
    if (this.#hasChanged('body', place, health, food, countBy(agent.inventories, tick))) {
      const inventory = lastBy(agent.inventories, tick)?.inventory ?? {}
      fill(this.#body, gauge('Health', health), gauge('Food', food), note(`At ${place.join(', ')}`), inventoryView(inventory))
    }
    const said = reel.story.filter(told => told.kind === 'said' && told.tick <= tick)
    if (this.#hasChanged('chat', said.length)) {
      const lines = said.map(line => el('li', el('time', timeOf(line)), el('b', `${line.agent} `), line.text))
      fill(this.#chat, lines.length ? lines : el('li.note', 'Nothing has been said yet.')).scrollTop = this.#chat.scrollHeight
    }
  }

  #showGoals (tick, story) {
    const isMet = this.success && tick >= this.reel.end
    const { roots, current } = goalsAt(story, isMet)
    if (this.#hasChanged('goals', story.length, isMet)) {
      reveal(fill(this.#goals, goalTree(roots)), this.#goals.querySelector('.current'))
    }
    const doing = story.findLast(told => told.kind === 'action' || (told.kind === 'reflex' && tick - told.tick < REFLEX_SHOWN))
    fill(this.#caption, current && el('b', current.text), doing && el('span', (doing.kind === 'reflex' ? 'Reflex: ' : '') + doing.text))
  }

  #showPlan (tick) {
    const number = this.#entries[this.#picked]?.tick === tick ? this.#picked : countBy(this.#entries, tick) - 1
    const entry = this.#entries[number]
    if (this.#hasChanged('row', number)) {
      for (const [n, row] of [...this.#plans.children].entries()) row.className = n === number ? 'current' : n > number ? 'later' : ''
      reveal(this.#plans, this.#plans.children[number])
    }
    const { isLive } = this.timeline
    if (this.#hasChanged('plan', number, isLive, JSON.stringify(entry?.steps))) fill(this.#plan, entryView(entry, this.reel.exchanges, isLive))
  }
}
