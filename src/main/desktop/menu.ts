import { app, Menu, type MenuItemConstructorOptions } from 'electron'
import type { MenuCommand } from '#shared/api/events.ts'

export function installMenu(run: (command: MenuCommand) => void): void {
  const isMac = process.platform === 'darwin'
  const item = (label: string, accelerator: string, command: MenuCommand): MenuItemConstructorOptions => ({
    label,
    accelerator,
    click: () => run(command),
  })
  const separator: MenuItemConstructorOptions = { type: 'separator' }
  const template: MenuItemConstructorOptions[] = [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        item('Import Traces…', 'CmdOrCtrl+O', 'import'),
        separator,
        item('Settings', 'CmdOrCtrl+,', 'settings'),
        item('Lock Vault', 'CmdOrCtrl+L', 'lock'),
        separator,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        item('Suite', 'CmdOrCtrl+1', 'suite'),
        item('Tasks', 'CmdOrCtrl+2', 'tasks'),
        item('Runs', 'CmdOrCtrl+3', 'runs'),
        item('Traces', 'CmdOrCtrl+4', 'traces'),
        item('Review', 'CmdOrCtrl+5', 'queues'),
        item('Brief', 'CmdOrCtrl+6', 'brief'),
        item('Search', 'CmdOrCtrl+Shift+F', 'search'),
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        ...(app.isPackaged ? [] : [separator, { role: 'toggleDevTools' } as const]),
      ],
    },
    { role: 'windowMenu' },
    { role: 'help', submenu: [{ role: 'about' }] },
  ]
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
}
