// An episode's page: how it ended, and its replay if there is one.
import { badge, card, clock, cost, el, fill, note, number, percent, plural, setting, table, tokens, words } from './dom.js'
import { unpack } from './reel.js'
import { inventoryView, Player } from './player.js'

const POLL_MS = 250

export const verdict = episode => badge(words(episode.ending && episode.scored !== false && episode.status !== 'judge_failure' && !episode.success ? episode.ending : episode.status),
  episode.success ? 'good' : episode.scored === false ? '' : 'bad')

function heading (episode, unfinished) {
  const facts = episode.status && [
    `${clock(episode.game_seconds)} of game time`,
    episode.built != null && `${percent(episode.built)} built`,
    episode.deaths > 0 && plural(episode.deaths, 'death'),
    episode.model_calls > 0 && `${plural(episode.model_calls, 'model call')}, ${tokens(episode)} tokens`,
    episode.cost != null && `cost ${cost(episode)}`
  ]
  return [
    el('div.title', el('h1', episode.task), episode.status ? verdict(episode) : badge(unfinished), facts && note(facts.filter(Boolean).join(' · '))),
    setting(episode),
    episode.reason && el('p.reason', episode.reason),
    episode.warnings?.map(warning => el('p.warning', warning))
  ]
}

function withoutReplay (episode) {
  const why = episode.damage ??
    (episode.file && ['Its replay was left out, to keep this page small. In the results folder, run ', el('code', `gitm view ${episode.file}`)]) ??
    (episode.success ? ['An evaluation keeps no trace of a success unless it is given ', el('code', '--traces all'), '.'] : 'No trace was kept of it.')
  const firsts = Object.entries(episode.milestones).map(([item, seconds]) => [words(item), clock(seconds)])
  return [
    el('p.warning', why),
    el('div.halves', card('Held at the end', inventoryView(episode.inventory)),
      card(`First held (${number(firsts.length)})`, firsts.length ? table(['Item', 'Game time'], firsts) : note('Nothing.')))
  ]
}

export async function showEpisode (main, episode) {
  const header = el('header', heading(episode, 'unfinished'))
  if (episode.replay == null) return fill(main, header, withoutReplay(episode))
  const player = new Player()
  fill(main, header, player.element)
  player.success = episode.success
  player.add(await unpack(document.querySelectorAll('script.replay')[episode.replay].textContent))
}

export async function watchEpisode (main, episode) {
  const [header, player] = [el('header', heading(episode, 'live')), new Player()]
  fill(main, header, player.element)
  player.timeline.isLive = true
  player.timeline.play(true)
  let [have, news] = [0, {}]
  while (news && !news.end) {
    news = await fetch(`news?have=${have}`).then(response => response.json()).catch(() => null)
    for (const cut of news?.cuts ?? []) player.add(await unpack(cut))
    have += news?.cuts.length
    if (!news?.end) await new Promise(resolve => setTimeout(resolve, POLL_MS))
  }
  player.timeline.isLive = false
  player.success = news?.end.success
  player.refresh()
  fill(header, heading(news?.end ?? episode, 'gitm has stopped'))
}
