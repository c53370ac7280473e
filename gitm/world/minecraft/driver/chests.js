// Looking into a chest, and moving items into it and out of it, as many as there are and as fit.
const { RIGHT } = require('./windows')

const kind = (item) => JSON.stringify([item.type, item.metadata, item.nbt, item.components])

async function shift (windows, job, { item, count }, from, to) {
  const { slots } = windows.window
  const total = () => windows.among(slots.slice(...to), item).reduce((sum, stack) => sum + stack.count, 0)
  for (const goal = total() + count; total() < goal;) {
    const [source] = windows.among(slots.slice(...from), item)
    if (!source) return
    const { slot, stackSize } = source
    const targets = [...slots.keys()].slice(...to)
    const joins = (index) => slots[index] && kind(slots[index]) === kind(source) && slots[index].count < stackSize
    const target = targets.find(joins) ?? targets.find((index) => !slots[index])
    if (target === undefined) return
    const [before, fitting] = [total(), Math.min(source.count, stackSize - (slots[target]?.count ?? 0))]
    await windows.click(job, slot)
    if (fitting <= goal - before) await windows.click(job, target)
    else for (let moved = before; moved < goal; moved++) await windows.click(job, target, RIGHT)
    if (windows.window.selectedItem) await windows.click(job, slot)
    if (total() === before) throw new Error('the server did not let it be moved')
  }
}

// The work is given the ranges of the chest's slots and of the bot's own. However it ends, the contents are noted.
const inChest = (work) => ({ windows, senses, names }, job, order) => windows.within(job, order.at, async () => {
  const { inventoryStart, inventoryEnd, slots } = windows.window
  try {
    await work(windows, job, order, [0, inventoryStart], [inventoryStart, inventoryEnd])
  } finally {
    senses.chest = slots.slice(0, inventoryStart).filter(Boolean).map((item) => [names.item(item), item.count])
  }
})

module.exports = {
  open: inChest(() => {}),
  stash: inChest((windows, job, order, chest, own) => shift(windows, job, order, own, chest)),
  fetch: inChest(shift)
}
