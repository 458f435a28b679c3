import { splitCents } from './split.js'

/** What each member is owed (positive) or owes (negative) after `expenses`. */
export function balances(expenses) {
  const owed = new Map()
  const add = (member, cents) => owed.set(member, (owed.get(member) ?? 0) + cents)
  for (const { paidBy, cents, shares } of expenses) {
    add(paidBy, cents)
    const parts = splitCents(cents, shares.map((share) => share.weight))
    shares.forEach((share, index) => add(share.member, -parts[index]))
  }
  return Object.fromEntries(owed)
}
