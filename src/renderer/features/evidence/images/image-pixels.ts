import pixelmatch from 'pixelmatch'
import type { Size } from './image-geometry.ts'

export type Pixels = Size & { data: Uint8ClampedArray<ArrayBuffer> }

export interface PixelDifference extends Pixels {
  differing: number
  /** The pixels that either image has. */
  compared: number
}

const DIFFERENT: [number, number, number] = [220, 0, 90]

/** Images are laid corner to corner, and a pixel that only one of them has differs. */
export function comparePixels(a: Pixels, b: Pixels, ignoreFaint: boolean): PixelDifference {
  const width = Math.max(a.width, b.width)
  const height = Math.max(a.height, b.height)
  const shared = { width: Math.min(a.width, b.width), height: Math.min(a.height, b.height) }
  const area = (size: Size): number => size.width * size.height
  const marked = new Uint8ClampedArray(area(shared) * 4)
  const inShared = pixelmatch(cropped(a, shared), cropped(b, shared), marked, shared.width, shared.height, {
    threshold: ignoreFaint ? 0.1 : 0,
    includeAA: !ignoreFaint,
    alpha: 0.25,
    diffColor: DIFFERENT,
  })
  const data = new Uint8ClampedArray(width * height * 4)
  const words = new Uint32Array(data.buffer)
  const [colour = 0] = new Uint32Array(Uint8Array.of(...DIFFERENT, 255).buffer)
  for (const image of [a, b])
    for (let row = 0; row < image.height; row++) words.fill(colour, row * width, row * width + image.width)
  for (let row = 0; row < shared.height; row++)
    data.set(marked.subarray(row * shared.width * 4, (row + 1) * shared.width * 4), row * width * 4)
  const compared = area(a) + area(b) - area(shared)
  return { width, height, data, compared, differing: inShared + compared - area(shared) }
}

function cropped(image: Pixels, { width, height }: Size): Uint8ClampedArray {
  if (image.width === width) return image.data.subarray(0, width * height * 4)
  const data = new Uint8ClampedArray(width * height * 4)
  for (let row = 0; row < height; row++)
    data.set(image.data.subarray(row * image.width * 4, (row * image.width + width) * 4), row * width * 4)
  return data
}
