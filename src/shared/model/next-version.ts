/** The month after a version that names one, else its last number plus one. */
export function nextVersion(version: string): string {
  const [, year, between, month] = /^(\d{4})([-./])(0[1-9]|1[0-2])$/.exec(version) ?? []
  if (year && month) {
    const next = (Number(month) % 12) + 1
    return `${Number(year) + Number(next === 1)}${between}${String(next).padStart(2, '0')}`
  }
  const raised = version.replace(/\d+(?=\D*$)/, (digits) =>
    String(BigInt(digits) + 1n).padStart(digits.length, '0'),
  )
  return raised === version ? `${version}-2` : raised
}
