import { detectImage } from './detect.js'
import { objectKey } from './keys.js'

export const MAX_BYTES = 64 * 1024

export function createUploader({ bucket, detect = detectImage, keyFor = objectKey }) {
  return async function upload(userId, bytes) {
    if (bytes.length > MAX_BYTES) throw new RangeError('The image is too large')
    const image = detect(bytes)
    if (!image) throw new TypeError('Only PNG and JPEG images are accepted')
    const key = keyFor(userId, bytes, image.extension)
    if (!(await bucket.exists(key))) await bucket.put(key, bytes, { contentType: image.contentType })
    return key
  }
}
