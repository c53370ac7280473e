// Moving items into a chest and out of it, as many as there are and as fit.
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

const inChest = (inward) => ({ windows }, job, order) => windows.within(job, order.at, () => {
  const { inventoryStart, inventoryEnd } = windows.window
  const [chest, own] = [[0, inventoryStart], [inventoryStart, inventoryEnd]]
  return inward ? shift(windows, job, order, own, chest) : shift(windows, job, order, chest, own)
})

module.exports = { stash: inChest(true), fetch: inChest(false) }
