// An evaluation's episodes: the failures by cause, and all of them behind a filter.
import { card, choice, clock, cost, el, fill, folded, note, number, plural, table, tokens, words } from './dom.js'
import { verdict } from './episode.js'

const AT_A_TIME = 15
const CAUSES_SHOWN = 8

const link = (run, episode, text) => el('a', { href: `#episode/${run}/${episode.name}` }, text)

// The first few, and a button for more.
function growing (things, view, step = AT_A_TIME) {
  const holder = el('div')
  const show = count => fill(holder, view(things.slice(0, count)),
    things.length > count && el('button.more', { onclick: () => show(4 * count) }, `Show more (${number(things.length - count)} left)`))
  return show(step)
}

function causes (run, index) {
  const groups = new Map()
  for (const episode of run.episodes.filter(one => !one.success)) {
    (groups.get(episode.cause) ?? groups.set(episode.cause, []).get(episode.cause)).push(episode)
  }
  const sorted = [...groups].sort(([, a], [, b]) => b[0].scored - a[0].scored || b.length - a.length)
  const most = Math.max(...sorted.map(([, episodes]) => episodes.length))
  const links = episodes => el('ul.links', episodes.map(episode => el('li',
    link(index, episode, `${episode.task}, seed ${episode.seed}${episode.condition === 'clean' ? '' : `, ${words(episode.condition)}`}`),
    episode.replay != null && el('span.note', ' ▸ replay'), episode.ending !== 'timeout' && note(episode.reason))))
  const group = ([cause, episodes]) => folded(
    [el('span', cause), el(`span.bar.${episodes[0].scored ? '' : 'unscored'}`, el('i', { style: { width: `${100 * episodes.length / most}%` } })), el('b', number(episodes.length))],
    () => growing(episodes, links))
  return sorted.length ? growing(sorted, some => el('div.causes', some.map(group)), CAUSES_SHOWN) : note('None.')
}

export function failuresCard (runs) {
  return card('Failures by cause', el('div.halves', runs.map((run, n) => el('div', runs.length > 1 && el('h3', run.name), causes(run, n)))))
}

export function episodesCard (runs) {
  const all = runs.flatMap((run, index) => run.episodes.map(episode => (
    { index, episode, text: [episode.task, episode.name, episode.status, episode.cause, episode.reason, runs.length > 1 ? run.name : ''].join(' ').toLowerCase().replaceAll('_', ' ') }
  )))
  const columns = [
    ['Task', ({ index, episode }) => link(index, episode, episode.task)],
    runs.length > 1 && ['Run', ({ index }) => runs[index].name],
    ['Seed', ({ episode }) => episode.seed],
    all.some(({ episode }) => episode.condition !== 'clean') && ['Condition', ({ episode }) => words(episode.condition)],
    ['Outcome', ({ episode }) => verdict(episode)],
    ['Time', ({ episode }) => clock(episode.game_seconds)],
    runs.some(run => run.summary.model_calls) && ['Tokens', ({ episode }) => tokens(episode)],
    runs.some(run => run.summary.cost != null) && ['Cost', ({ episode }) => cost(episode)]
  ].filter(Boolean)
  const outcomes = { all: () => true, successes: one => one.success, failures: one => one.scored && !one.success, unscored: one => !one.scored, replays: one => one.replay != null }
  const [list, count] = [el('div'), el('span.note', { role: 'status' })]
  const search = el('input', { type: 'search', placeholder: 'Task, seed or cause', 'aria-label': 'Filter episodes', oninput: () => show() })
  const outcome = choice('Outcome', [['all', 'All outcomes'], ['successes', 'Successes'], ['failures', 'Failures'], ['unscored', 'Not scored'], ['replays', 'With a replay']], 'all', () => show())
  function show () {
    const terms = search.value.toLowerCase().split(/[\s_]+/)
    const found = all.filter(({ episode, text }) => outcomes[outcome.value](episode) && terms.every(term => text.includes(term)))
    count.textContent = plural(found.length, 'episode')
    fill(list, found.length > 0 && growing(found, some => table(columns.map(([name]) => name), some.map(one => columns.map(([, cell]) => cell(one))))))
  }
  show()
  return card('Episodes', el('div.filters', search, outcome, count), list)
}
