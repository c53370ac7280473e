// Who wrote a chat message. In doubt nobody did, since an owner's words are orders.

const NAME = /^\w{1,16}$/
const NO_UUID = /^[0-]*$/
const MOST_ODD_NAMES = 200

// Whether it is a whisper, by the kind of message. /me, /say and every other kind are missing on purpose.
const CHAT_TYPES = { chat: false, raw: false, msg_command: true, msg_command_incoming: true }
const TEMPLATES = { 'chat.type.text': false, 'commands.message.display.incoming': true }

// Bare text. What a player types always follows its own name, so only the start of a line counts.
const FORMATS = [
  [/^<(?:\[[^\]<>]*] ?)*(\w+)> (.+)$/, false],
  [/^\[MSG: (\w+)] (.+)$/, true], // Cuberite
  [/^\[(\w+) -> me] (.+)$/, true], // Essentials
  [/^(\w+) whispers(?: to you)?: (.+)$/, true]
]
// "[Admin] Al: hi" could be the /say of a player called Admin, so such a format counts only with the sender's UUID.
const ANY_FORMAT = /^(?:\[[^\]]*] ?)*<?(?:\[[^\]]*] ?)*~?\w+ ?[>:»] (.+)$/

class Speakers {
  constructor (bot) {
    this.bot = bot
    this.ChatMessage = require('prismarine-chat')(bot.registry)
    this.oddNames = [] // such as "Al> x", which some servers let in; kept, since a farewell comes after the player has left
    bot.on('playerJoined', ({ username }) => {
      if (username && !NAME.test(username)) this.oddNames = [username, ...this.oddNames].slice(0, MOST_ODD_NAMES)
    })
  }

  // The speaker's name, the text and whether it is a whisper; or nothing.
  read (chat) {
    const hasUuid = !NO_UUID.test(chat.sender ?? '')
    const sender = hasUuid ? this.bot.uuidToUsername[chat.sender] : undefined
    if (hasUuid && !sender) return undefined
    const [name, text, isWhisper] = this.split(chat, sender) ?? []
    const speaker = sender ?? name
    return speaker && text && isWhisper !== undefined && !/[\n\r]/.test(text) ? [speaker, text, isWhisper] : undefined
  }

  // From 1.19 on, the name and the text come apart. Before, they do in the game's own templates.
  split ({ type, senderName, plainMessage, formattedMessage }, sender) {
    const parse = (component) => this.ChatMessage.fromNotch(component)
    if (senderName && (sender || parse(senderName).toString())) {
      const kind = this.bot.registry.chatFormattingById?.[type?.chatType ?? type]?.name.replace(/^.*:/, '')
      return [accountOf(parse(senderName).json), plainMessage ?? parse(formattedMessage).toString(), CHAT_TYPES[kind]]
    }
    const message = parse(formattedMessage)
    if (!message.translate) return this.splitText(message.toString(), sender)
    const [who, text] = message.with ?? []
    if (message.translate === 'chat.type.text' && !accountOf(who?.json)) return this.splitText(message.toString(), sender)
    return [accountOf(who?.json), text?.toString(), TEMPLATES[message.translate]]
  }

  splitText (line, sender) {
    const [pattern, isWhisper] = FORMATS.find(([pattern]) => pattern.test(line)) ?? []
    const [, name, text] = pattern?.exec(line) ?? []
    if (!sender) return name && !this.mightBeAnothers(line, name, text) ? [name, text, isWhisper] : undefined
    if (name) return [sender, text, isWhisper]
    return line.startsWith(`[${sender}] `) ? undefined : [sender, ANY_FORMAT.exec(line)?.[1], false]
  }

  // Whether another player's odd name, nickname or prefix could have made this line.
  mightBeAnothers (line, name, text) {
    const isShownAs = ({ displayName }) => displayName?.toString().toLowerCase().split(/\W+/).includes(name.toLowerCase())
    const others = Object.values(this.bot.players).filter(({ username }) => NAME.test(username) && username.toLowerCase() !== name.toLowerCase())
    return this.oddNames.some((odd) => odd.toLowerCase().includes(name.toLowerCase()) && line.includes(odd)) ||
      others.some((other) => isShownAs(other) || text.startsWith(`${other.username}> `))
  }
}

// The game puts a player's own name into `insertion`, whatever prefix or nickname it shows. A named mob has its UUID there.
function accountOf (component) {
  const name = component?.insertion ?? component?.extra?.map(accountOf).find(Boolean)
  return NAME.test(name ?? '') ? name : undefined
}

module.exports = { NAME, Speakers }
