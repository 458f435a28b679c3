/** Whether a key event is the given shortcut, such as "/" or "mod+k". */
export function matches(shortcut, event) {
  const wantsMod = shortcut.startsWith('mod+')
  const key = wantsMod ? shortcut.slice('mod+'.length) : shortcut
  const hasMod = event.metaKey || event.ctrlKey
  return event.key.toLowerCase() === key && hasMod === wantsMod && !event.altKey
}

const isTextField = (element) => element.isContentEditable || element.matches('input, textarea')

export function bindShortcuts(root, actions) {
  root.addEventListener('keydown', (event) => {
    const shortcut = Object.keys(actions).find((candidate) => matches(candidate, event))
    if (!shortcut) return
    // In a text field a bare key is typing, but a chord is still a command.
    if (isTextField(event.target) && !shortcut.startsWith('mod+')) return
    event.preventDefault()
    actions[shortcut]()
  })
}
