// Each goal's reference plan and its record.
import { badge, card, clock, el, fill, folded, note, number, plural, words } from './dom.js'

const ROLES = { plan: '', summary: ', as a summary', dropped: ', as a summary that was dropped' }

function planView (plan) {
  return [
    el('ol.steps', plan.actions.map(action => el('li', el('code', action)))),
    note(`${number(plan.successes)} met, ${number(plan.failures)} failed, ${clock(plan.game_seconds)} on average. By ${plan.planner}${ROLES[plan.role]}.`)
  ]
}

function goalCard ({ goal, proven, plans }) {
  const others = plans.filter(plan => !plan.reference)
  const section = card(words(goal), plans[0].reference ? planView(plans[0]) : note('It has no reference plan.'),
    others.length > 0 && folded(plural(others.length, 'other plan'), () => others.map(planView)))
  section.firstChild.append(' ', proven ? badge('proven', 'good') : badge('not proven'))
  return section
}

export function memoryView (memories) {
  const list = el('div.stack')
  const show = text => fill(list, memories.map(({ title, goals }) => {
    const found = goals.filter(({ goal }) => words(goal).includes(words(text.trim().toLowerCase())))
    const none = goals.length ? 'No goal matches.' : 'Nothing is remembered yet. gitm solve and gitm learn store the plans that work.'
    return [note(`${title}. A goal's reference plan comes first.`), found.length ? el('div.shelves', found.map(goalCard)) : el('p', none)]
  }))
  const search = el('input', { type: 'search', placeholder: 'Goal', 'aria-label': 'Filter goals', oninput: () => show(search.value) })
  return el('div.stack', el('header.title', el('h1', 'Memory'), search), show(''))
}
