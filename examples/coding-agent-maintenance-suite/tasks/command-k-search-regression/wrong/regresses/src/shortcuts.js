/** Whether a key event is the given shortcut, such as "/" or "mod+k". */
export function matches(shortcut, event) {
  const wantsMod = shortcut.startsWith('mod+')
  const key = wantsMod ? shortcut.slice('mod+'.length) : shortcut
  const hasMod = event.metaKey || event.ctrlKey
  return event.key.toLowerCase() === key && hasMod === wantsMod && !event.altKey
}

export function bindShortcuts(root, actions) {
  root.addEventListener('keydown', (event) => {
    const shortcut = Object.keys(actions).find((candidate) => matches(candidate, event))
    if (!shortcut) return
    event.preventDefault()
    actions[shortcut]()
  })
}
