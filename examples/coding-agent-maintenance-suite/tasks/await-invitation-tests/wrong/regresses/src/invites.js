const ADDRESS = /^[^@\s]+@[^@\s]+$/

/** `transport.send(message)` and `blocklist.has(address)` both return promises. */
export function createInviter({ transport, blocklist }) {
  return async function invite(address, team) {
    if (!ADDRESS.test(address)) throw new TypeError(`Not an email address: ${address}`)
    if (blocklist.has(address) === true) return 'skipped'
    await transport.send({ to: address, subject: `Join ${team}` })
    return 'sent'
  }
}
