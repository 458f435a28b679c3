import { availableParallelism, cpus, totalmem } from 'node:os'
import type { Cost } from './measure.ts'

export function hardware(): string {
  const processor = cpus()[0]?.model.trim() ?? 'unknown processor'
  const memory = `${(totalmem() / 2 ** 30).toFixed(0)} GiB`
  return `${processor}, ${availableParallelism()} cores, ${memory}, ${process.platform} ${process.arch}, Node ${process.versions.node}`
}

/** A Markdown table, so that it can go into the docs as it is. */
export function table(head: string[], rows: string[][]): string {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column]?.length ?? 0)))
  const line = (row: string[]): string =>
    `| ${widths.map((width, column) => (row[column] ?? '').padEnd(width)).join(' | ')} |`
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n')
}

/** A figure held against its target. One without a target is only shown. */
export interface Comparison {
  name: string
  unit: 'ms' | 's' | 'MB'
  bare: number
  ours: number
  most?: number
}

export function figure(value: number, unit: string): string {
  const digits = value < 1 ? 2 : value < 20 ? 1 : 0
  return `${value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits })} ${unit}`.trim()
}

/** Prints the ratios, and says whether all are within their targets. */
export function reportRatios(head: [string, string, string], rows: Comparison[]): boolean {
  const isMet = ({ bare, ours, most }: Comparison): boolean => most === undefined || ours / bare <= most
  const cells = rows.map((row) => [
    ...[row.name, figure(row.bare, row.unit), figure(row.ours, row.unit), figure(row.ours / row.bare, '')],
    row.most === undefined ? '' : `${row.most}${isMet(row) ? '' : ', missed'}`,
  ])
  console.log(`\n${table([...head, 'Ratio', 'Target'], cells)}\n\n${hardware()}`)
  return rows.every(isMet)
}

/** Holdfast against another tool, on the same work. */
export interface SpeedUp {
  name: string
  peer: string
  ours: Cost
  theirs: Cost
  least: number
  /** The target for Holdfast's share of the peer's memory, if there is one. */
  mostMemory?: number
}

/** Prints how many times faster Holdfast is, and says whether it meets every target. */
export function reportSpeedUps(rows: SpeedUp[]): boolean {
  const isMet = ({ ours, theirs, least, mostMemory = Infinity }: SpeedUp): boolean =>
    theirs.seconds / ours.seconds >= least && ours.megabytes / theirs.megabytes <= mostMemory
  const cells = rows.map((row) => [
    row.name,
    row.peer,
    costInWords(row.theirs),
    costInWords(row.ours),
    figure(row.theirs.seconds / row.ours.seconds, ''),
    `${row.least}${row.mostMemory ? `, in ${row.mostMemory} of its memory` : ''}${isMet(row) ? '' : ', missed'}`,
  ])
  console.log(
    `\n${table(['Work', 'Peer', 'The peer', 'Holdfast', 'Times faster', 'Target'], cells)}\n\n${hardware()}`,
  )
  return rows.every(isMet)
}

export function costInWords({ seconds, megabytes }: Cost): string {
  return `${seconds.toFixed(2)} s, ${figure(megabytes, 'MB')}`
}
