/** The theme that the address asks for, or null to follow the system. */
export function chosenTheme(search) {
  const theme = new URLSearchParams(search).get('theme')
  return theme === 'light' || theme === 'dark' ? theme : null
}
