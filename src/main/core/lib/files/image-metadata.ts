import { HoldfastError } from '#shared/api/result.ts'

// Each format is cut down to the parts that draw the picture, so that nothing unknown stays.

const PNG_CHUNKS = /^(IHDR|PLTE|IDAT|IEND|tRNS|gAMA|cHRM|sRGB|acTL|fcTL|fdAT)$/
const WEBP_CHUNKS = /^(VP8[ LX]|ALPH|ANIM|ANMF)$/

function png(bytes: Buffer): Buffer[] {
  const kept = [bytes.subarray(0, 8)]
  for (let at = 8, name = ''; name !== 'IEND'; ) {
    const end = at + 12 + bytes.readUInt32BE(at)
    name = bytes.toString('latin1', at + 4, at + 8)
    if (PNG_CHUNKS.test(name)) kept.push(bytes.subarray(at, end))
    at = end
  }
  return kept
}

function jpeg(bytes: Buffer): Buffer[] {
  const [END, SCAN, COMMENT, ADOBE_COLOURS] = [0xd9, 0xda, 0xfe, 0xee]
  const isMarkerAt = (at: number): boolean =>
    bytes.readUInt8(at) === 0xff && bytes[at + 1] !== 0 && (bytes.readUInt8(at + 1) & 0xf8) !== 0xd0
  const kept = [bytes.subarray(0, 2)]
  for (let at = 2; ; ) {
    while (bytes.readUInt8(at + 1) === 0xff) at += 1
    const marker = bytes.readUInt8(at + 1)
    if (marker === END) return [...kept, bytes.subarray(at, at + 2)]
    let end = at + 2 + bytes.readUInt16BE(at + 2)
    while (marker === SCAN && !isMarkerAt(end)) end += 1
    if (marker === ADOBE_COLOURS || ((marker & 0xf0) !== 0xe0 && marker !== COMMENT))
      kept.push(bytes.subarray(at, end))
    at = end
  }
}

function webp(bytes: Buffer): Buffer[] {
  const FLAGS_OF_METADATA = 0x2c
  const chunks: Buffer[] = []
  for (let at = 12; at < 8 + bytes.readUInt32LE(4); ) {
    const size = bytes.readUInt32LE(at + 4)
    const chunk = Buffer.from(bytes.subarray(at, at + 8 + size + (size % 2)))
    const name = chunk.toString('latin1', 0, 4)
    if (name === 'VP8X') chunk.writeUInt8(chunk.readUInt8(8) & ~FLAGS_OF_METADATA, 8)
    if (WEBP_CHUNKS.test(name)) chunks.push(chunk)
    at += chunk.length
  }
  const head = Buffer.from(bytes.subarray(0, 12))
  head.writeUInt32LE(4 + Buffer.concat(chunks).length, 4)
  return [head, ...chunks]
}

function gif(bytes: Buffer): Buffer[] {
  const [PICTURE, TIMING, END] = [0x2c, 0xf9, 0x3b]
  const paletteAt = (at: number): number =>
    bytes.readUInt8(at) & 0x80 ? 3 * 2 ** ((bytes.readUInt8(at) & 7) + 1) : 0
  let at = 13 + paletteAt(10)
  const kept = [bytes.subarray(0, at)]
  while (bytes.readUInt8(at) !== END) {
    const isPicture = bytes[at] === PICTURE
    let end = isPicture ? at + 11 + paletteAt(at + 9) : at + 2
    while (bytes.readUInt8(end) > 0) end += 1 + bytes.readUInt8(end)
    if (isPicture || bytes[at + 1] === TIMING) kept.push(bytes.subarray(at, end + 1))
    at = end + 1
  }
  return [...kept, Buffer.of(END)]
}

const FORMATS: Record<string, (bytes: Buffer) => Buffer[]> = {
  'image/png': png,
  'image/jpeg': jpeg,
  'image/webp': webp,
  'image/gif': gif,
}

export function withoutMetadata(bytes: Buffer, mediaType: string, name: string): Buffer {
  try {
    return Buffer.concat((FORMATS[mediaType] as typeof png)(bytes))
  } catch {
    throw new HoldfastError('bad-input', `The image ${name} is damaged, so its metadata can't be taken out.`)
  }
}
