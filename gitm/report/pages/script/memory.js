// Each goal's reference plan and its record.
import { getHashState } from './address.js'
import { keptFold, matcher, searchBox } from './controls.js'
import { badge, card, clock, el, fill, note, number, plural, words } from './dom.js'

const ROLES = { plan: '', summary: ', as a summary', dropped: ', as a summary that was dropped' }

function planView (plan) {
  return [
    el('ol.steps', plan.actions.map(action => el('li', el('code', action)))),
    note(`${number(plan.successes)} met, ${number(plan.failures)} failed, ${clock(plan.game_seconds)} on average. By ${plan.planner}${plan.unassisted ? ' (unassisted)' : ''}${ROLES[plan.role]}.`)
  ]
}

function goalCard ({ goal, proven, plans }, memoryIndex) {
  const others = plans.filter(plan => !plan.reference)
  const section = card(words(goal), plans[0].reference ? planView(plans[0]) : note('It has no reference plan.'),
    others.length > 0 && keptFold(`plans${memoryIndex}.${goal}`, plural(others.length, 'other plan'), () => others.map(planView)))
  section.firstChild.append(' ', proven ? badge('proven', 'good') : badge('not proven'))
  return section
}

// The goals whose name matches come first, and then those whose card or folded plans do.
function matchingCards (goals, memoryIndex) {
  const matches = matcher(getHashState('q') ?? '')
  const found = goals
    .map(one => ({ ...one, section: goalCard(one, memoryIndex) }))
    .filter(({ section, plans }) => matches(`${section.textContent} ${el('div', plans.map(planView)).textContent}`))
  return found.sort((a, b) => matches(b.goal) - matches(a.goal)).map(({ section }) => section)
}

export function memoryView (memories) {
  const list = el('div.stack')
  const show = () => fill(list, memories.map(({ title, goals }, n) => {
    const found = matchingCards(goals, n)
    const none = goals.length ? 'No goal matches.' : 'Nothing is remembered yet. gitm solve and gitm learn store the plans that work.'
    return [note(`${title}. A goal's reference plan comes first.`), found.length ? el('div.shelves', found) : el('p', none)]
  }))
  return el('div.stack', el('header.title', el('h1', 'Memory'), searchBox('q', 'Filter goals', 'Goal, action or planner', show)), show())
}
