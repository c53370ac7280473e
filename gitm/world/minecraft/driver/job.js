// One primitive in progress. Everything that waits does so through this, and so can be cancelled.

const TICK = 50
const LAG = 30 // ticks to wait for the server's word

class Job {
  constructor (ticks) {
    this.deadline = performance.now() + ticks * TICK
    this.stopped = null
    this.listeners = []
    this.wake = () => {} // ends the present pause between two looks at a condition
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
    this.wake()
  }

  check () {
    if (performance.now() > this.deadline) this.stop('the server did not answer in time')
    if (this.stopped) throw new Error(this.stopped)
  }

  // Whether the condition came true within so many ticks. It is looked at every `pause` ms.
  async until (condition, ticks = Infinity, pause = 10) {
    const end = performance.now() + ticks * TICK
    for (this.check(); !condition(); this.check()) {
      if (performance.now() >= end) return false
      await new Promise((resolve) => {
        const timer = setTimeout(resolve, Math.min(pause, end - performance.now()))
        this.wake = () => { clearTimeout(timer); resolve() }
      })
    }
    return true
  }

  async wait (ticks) {
    await this.until(() => false, ticks, 20 * TICK)
  }

  async finish (promise) {
    let settled = false
    promise.then(() => { settled = true }, () => { settled = true })
    await this.until(() => settled)
    return promise
  }
}

module.exports = { Job, LAG, TICK }
