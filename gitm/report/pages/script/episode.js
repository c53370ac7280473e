// An episode's page: how it ended, and its replay if there is one.
import { badge, card, clock, cost, el, fill, note, number, percent, planningCounts, plural, setting, table, tokens, words } from './dom.js'
import { unpack } from './replay_data.js'
import { inventoryView, Player } from './player.js'
import { liveNews } from './live.js'

const isUnscored = episode => episode.scored === false

export const verdictText = episode => words(episode.ending && !isUnscored(episode) && episode.status !== 'judge_failure' && !episode.success ? episode.ending : episode.status)
export const verdict = episode => badge(verdictText(episode), isUnscored(episode) ? '' : episode.success ? 'good' : 'bad')

function heading (episode, unfinished) {
  const killers = Object.keys(episode.death_causes ?? {}).filter(cause => cause !== 'unknown').map(words)
  const refused = episode.refused_parameters ?? []
  const facts = episode.status && [
    `${clock(episode.game_seconds)} of game time`,
    episode.built != null && `${percent(episode.built)} built`,
    episode.deaths > 0 && plural(episode.deaths, 'death') + (killers.length ? ` (${killers.join(', ')})` : ''),
    episode.model_calls > 0 && `${plural(episode.model_calls, 'model call')}, ${tokens(episode)} tokens`,
    episode.cost != null && `cost ${cost(episode)}`
  ]
  return [
    el('div.title', el('h1', episode.task, episode.new_goal && `, replaced by: ${episode.new_goal}`), episode.status ? verdict(episode) : badge(unfinished), facts && note(facts.filter(Boolean).join(' · '))),
    setting(episode),
    planningCounts(episode),
    episode.new_goal && note('The task was replaced midway. The result is for the new goal.'),
    episode.status === 'unscored' && note('Nothing could check this task, so it counts as no success, and as no failure among the scored.'),
    episode.reason && el('p.reason', episode.reason),
    refused.length > 0 && el('p.warning', `The model's server refused these parameters, so they were left out: ${refused.join(', ')}.`),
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
  player.episode = episode
  player.add(await unpack(document.querySelectorAll('script.replay')[episode.replay].textContent))
  player.restore()
}

// Resolves once the page shows what has happened so far, and goes on following the episode.
export function watchEpisode (main, episode) {
  const [header, player] = [el('header', heading(episode, 'live')), new Player()]
  const thinking = el('span.thinking', { role: 'status' })
  header.firstChild.append(thinking)
  fill(main, header, player.element)
  const follow = async onFirstNews => {
    let isFirst = true
    for await (const news of liveNews()) {
      for (const cut of await Promise.all(news.cuts.map(unpack))) player.add(cut)
      const text = news.thinking?.length ? `The model is thinking: ${news.thinking.map(words).join('; ')}` : ''
      if (text !== thinking.textContent) fill(thinking, text)
      player.timeline.isLive = !news.isLast
      if (news.isLast) {
        player.episode = news.end ?? episode
        player.refresh()
        fill(header, heading(player.episode, 'gitm has stopped'))
      }
      if (isFirst) onFirstNews(player.restore({ isWatched: true }))
      isFirst = false
    }
  }
  return new Promise((resolve, reject) => follow(resolve).catch(reject))
}
