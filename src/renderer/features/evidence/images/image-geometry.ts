export interface Size {
  width: number
  height: number
}

export interface Point {
  x: number
  y: number
}

/** In fractions of an image's width and height. */
export type Region = Point & Size

/** How far images are magnified, and which of their pixels is in the middle. */
export interface View extends Point {
  scale: number
}

const LEAST_SCALE = 0.02
const MOST_SCALE = 32
const MARGIN = 24
const LEAST_SIDE = 0.01

function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value))
}

export function fitted(image: Size, room: Size): View {
  const scale = Math.min(1, (room.width - MARGIN) / image.width, (room.height - MARGIN) / image.height)
  return { scale: Math.max(LEAST_SCALE, scale), x: image.width / 2, y: image.height / 2 }
}

/** The pixel at `offset` from the middle stays where it is. */
export function zoomed(view: View, factor: number, offset: Point = { x: 0, y: 0 }): View {
  const scale = clamp(view.scale * factor, LEAST_SCALE, MOST_SCALE)
  const shift = 1 / view.scale - 1 / scale
  return { scale, x: view.x + offset.x * shift, y: view.y + offset.y * shift }
}

/** Some of the image always stays in the middle, so that it can't be lost. */
export function panned(view: View, by: Point, image: Size): View {
  return {
    scale: view.scale,
    x: clamp(view.x + by.x / view.scale, 0, image.width),
    y: clamp(view.y + by.y / view.scale, 0, image.height),
  }
}

/** The nearest region that lies within the image. */
export function inside(region: Region): Region {
  const rounded = (value: number): number => Math.round(value * 10_000) / 10_000
  const width = rounded(clamp(region.width, LEAST_SIDE, 1))
  const height = rounded(clamp(region.height, LEAST_SIDE, 1))
  return {
    x: rounded(clamp(region.x, 0, 1 - width)),
    y: rounded(clamp(region.y, 0, 1 - height)),
    width,
    height,
  }
}

export function between(from: Point, to: Point): Region {
  const x = clamp(Math.min(from.x, to.x), 0, 1)
  const y = clamp(Math.min(from.y, to.y), 0, 1)
  const right = clamp(Math.max(from.x, to.x), 0, 1)
  const bottom = clamp(Math.max(from.y, to.y), 0, 1)
  return inside({ x, y, width: right - x, height: bottom - y })
}
