// What tells one world from another at the same address: a digest of the hash of its seed, which servers send from
// 1.15 on. The hash itself stays here. The spawn would not do, since a bed or a command moves it.
const { createHash } = require('crypto')

class Identity {
  constructor (bot) {
    this.id = ''
    bot._client.once('login', (packet) => {
      const hash = String((packet.worldState ?? packet).hashedSeed ?? 0)
      if (/[1-9]/.test(hash)) this.id = createHash('sha256').update(hash).digest('hex').slice(0, 16)
    })
  }
}

module.exports = { Identity }
