// One primitive in progress. Everything that waits does so through this, and so can be cancelled.
const { setTimeout: sleep } = require('timers/promises')

const TICK = 50
const LAG = 30 // ticks to wait for the server's word

class Job {
  constructor (ticks) {
    this.deadline = performance.now() + ticks * TICK
    this.stopped = null
    this.listeners = []
  }

  // For as long as the job lasts.
  listen (emitter, event, listener) {
    emitter.on(event, listener)
    this.listeners.push([emitter, event, listener])
  }

  close () {
    for (const [emitter, event, listener] of this.listeners.splice(0)) emitter.off(event, listener)
  }

  stop (reason) {
    this.stopped ??= reason
  }

  check () {
    if (performance.now() > this.deadline) this.stop('the server did not answer in time')
    if (this.stopped) throw new Error(this.stopped)
  }

  // Whether the condition came true within so many ticks.
  async until (condition, ticks = Infinity) {
    const end = performance.now() + ticks * TICK
    for (this.check(); !condition(); this.check()) {
      if (performance.now() >= end) return false
      await sleep(Math.min(10, end - performance.now()))
    }
    return true
  }

  async wait (ticks) {
    await this.until(() => false, ticks)
  }

  async finish (promise) {
    let settled = false
    promise.then(() => { settled = true }, () => { settled = true })
    await this.until(() => settled)
    return promise
  }
}

module.exports = { Job, LAG, TICK }
