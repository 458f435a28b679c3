import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import { imageUrl } from '../../../client/core.ts'
import type { PixelDifference } from './image-pixels.ts'
import PixelWorker from './image-pixels.worker.ts?worker'

const MOST_MEGAPIXELS = 40

export function useImage(blob: string | undefined): UseQueryResult<HTMLImageElement> {
  return useQuery({
    queryKey: ['image', blob],
    enabled: blob !== undefined,
    // Stored images never change, so a change to the vault need not read them again.
    staleTime: 'static',
    gcTime: 5000,
    queryFn: () =>
      new Promise<HTMLImageElement>((resolve, reject) => {
        const image = new Image()
        image.onload = () => resolve(image)
        image.onerror = () => reject(new Error('This image is damaged, or too large to draw.'))
        image.src = imageUrl(blob ?? '')
      }),
  })
}

/** Compared on a thread of its own, which ends when the comparison is left. */
export function useDifference(
  images: HTMLImageElement[] | null,
  ignoreFaint: boolean,
): UseQueryResult<PixelDifference> {
  return useQuery({
    queryKey: ['image difference', images?.map((image) => image.src), ignoreFaint],
    enabled: images !== null,
    staleTime: 'static',
    gcTime: 0,
    structuralSharing: false,
    async queryFn({ signal }) {
      const most = (side: 'width' | 'height'): number =>
        Math.max(...(images ?? []).map((image) => image[side]))
      if (most('width') * most('height') > MOST_MEGAPIXELS * 1e6)
        throw new Error(`Pixels are compared up to ${MOST_MEGAPIXELS} megapixels. Use the slider for these.`)
      const bitmaps = await Promise.all((images ?? []).map((image) => createImageBitmap(image)))
      const worker = new PixelWorker()
      return new Promise<PixelDifference>((resolve, reject) => {
        signal.addEventListener('abort', reject)
        worker.onmessage = ({ data }) => resolve(data)
        worker.onerror = ({ message }) => reject(new Error(`The images could not be compared: ${message}`))
        worker.postMessage([...bitmaps, ignoreFaint], bitmaps)
      }).finally(() => worker.terminate())
    },
  })
}
