import { comparePixels } from './image-pixels.ts'

function pixelsOf(bitmap: ImageBitmap): ImageData {
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d', {
    willReadFrequently: true,
  })
  if (!context) throw new Error('there is too little memory')
  context.drawImage(bitmap, 0, 0)
  return context.getImageData(0, 0, bitmap.width, bitmap.height)
}

addEventListener(
  'message',
  ({ data: [a, b, ignoreFaint] }: MessageEvent<[ImageBitmap, ImageBitmap, boolean]>) => {
    const difference = comparePixels(pixelsOf(a), pixelsOf(b), ignoreFaint)
    postMessage(difference, { transfer: [difference.data.buffer] })
  },
)
