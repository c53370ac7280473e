// An enchanting table: reading its three offers, and taking one.
const { LAG } = require('./job')

const [ITEM, LAPIS] = [0, 1]
const HINTS = 4 // of the window's properties, the first three are the levels, and three from here on the hints

function enchant ({ bot, names, windows, senses }, job, { at, item, offer }) {
  const shown = []
  job.listen(bot._client, 'craft_progress_bar', ({ property, value }) => { shown[property] = value })
  senses.offers = []
  return windows.within(job, at, async () => {
    const { window } = windows
    await windows.deal(job, item, [ITEM])
    await job.until(() => shown.slice(0, 3).some((level) => level > 0), LAG)
    await job.wait(2) // for the rest of them
    senses.offers = [0, 1, 2].map((index) => shown[index] > 0 ? [shown[index], names.enchantment(shown[HINTS + index])] : [0, null])
    const refusal = offer === null ? null : await buy(window, senses.offers[offer][0])
    await windows.collect(job, [ITEM, LAPIS]) // some servers throw out what is left when it closes
    if (refusal) throw new Error(refusal)
  })

  async function buy (window, level) {
    if (!level) return 'the table has no such offer'
    if (bot.experience.level < Math.max(level, offer + 1)) return 'too few levels are held'
    await windows.deal(job, 'lapis_lazuli', Array(offer + 1).fill(LAPIS))
    bot._client.write('enchant_item', { windowId: window.id, enchantment: offer })
    const done = await job.until(() => window.slots[ITEM] && names.enchantments(window.slots[ITEM]).length, LAG)
    return done ? null : 'the server did not let it be enchanted'
  }
}

module.exports = { enchant }
