import { readFileSync } from 'node:fs'

const APPARMOR_SWITCH = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns'

export function isRestrictedByAppArmor(): boolean {
  try {
    return readFileSync(APPARMOR_SWITCH, 'latin1').trim() === '1'
  } catch {
    return false
  }
}

/** What to do about the sandbox's own failure to start, going by what it printed. */
export function adviceOnSandbox(printed: string, isAppArmor = isRestrictedByAppArmor()): string {
  if (/unknown option/i.test(printed)) return 'Install bubblewrap 0.8 or later.'
  if (/ENOSPC|max_\w+_namespaces|nesting depth/i.test(printed))
    return 'The system allows no more namespaces. Raise user.max_user_namespaces with sysctl.'
  if (/no space left|read-only file system/i.test(printed))
    return 'Set TMPDIR to a folder that has room and can be written.'
  if (/can't mount proc/i.test(printed))
    return 'A container hides parts of /proc, which stops a sandbox inside it. Start it with --security-opt systempaths=unconfined, or run Holdfast outside it.'
  if (!/namespace|uid map|RTM_NEWADDR|not permitted|permission denied/i.test(printed))
    return 'Try "bwrap --ro-bind / / true" to see whether bubblewrap works here.'
  return isAppArmor
    ? 'AppArmor stops it from making user namespaces, as Ubuntu does by default. Give bwrap a profile that allows them, or set kernel.apparmor_restrict_unprivileged_userns to 0.'
    : "It may not make user namespaces here. Set kernel.unprivileged_userns_clone to 1, or in a container allow them in the container's seccomp profile."
}

/** What to do about a program that works outside the sandbox and not inside. `path` is its real location. */
export function adviceOnProgram(path: string, printed: string): string {
  if (/(^|\/)snap(\/|$)/.test(path) || /\bsnapd?\b/.test(printed))
    return 'It is a snap, which needs services that the sandbox hides. Install a build that is not a snap, and put it first on the PATH.'
  if (/flatpak/.test(path + printed))
    return 'It is a Flatpak, which has a sandbox of its own. Install an ordinary build, and put it first on the PATH.'
  const library = /error while loading shared libraries: ([^:]+)/.exec(printed)?.[1]
  if (library) return `Install ${library}, or add the folder that holds it to HOLDFAST_SANDBOX_READ.`
  const unseen = /(\/[^\s:'"]+)\/[^\s:/'"]+['"]?: (?:No such file|not found|bad interpreter)/.exec(
    printed,
  )?.[1]
  return `Add ${unseen ?? 'the folders that it needs'} to HOLDFAST_SANDBOX_READ, or put another build first on the PATH.`
}
