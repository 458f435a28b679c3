export const invoices = [
  { number: 'INV-1044', status: 'open', plan: 'Team, 14 seats', issued: '1 Apr 2031', due: '1 May 2031', cents: 68600 },
  { number: 'INV-1031', status: 'overdue', plan: 'Team, 14 seats', issued: '1 Mar 2031', due: '31 Mar 2031', cents: 68600 },
  { number: 'INV-1017', status: 'paid', plan: 'Team, 12 seats', issued: '1 Feb 2031', due: '3 Mar 2031', cents: 58800 },
  { number: 'INV-1002', status: 'paid', plan: 'Team, 12 seats', issued: '1 Jan 2031', due: '31 Jan 2031', cents: 58800 },
]

export function totals(list) {
  const sums = { paid: 0, open: 0, overdue: 0 }
  for (const { status, cents } of list) sums[status] += cents
  return { ...sums, owed: sums.open + sums.overdue }
}

const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' })
export const money = (cents) => dollars.format(cents / 100)
