import { ImageOff } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TraceDetail, TraceImage } from '#shared/trace.ts'
import { imageUrl } from '../../client/core.ts'
import { VirtualList } from '../../ui/virtual-list.tsx'

export function Picture({ image, label }: { image: TraceImage; label: string }): ReactNode {
  if (image.kind === 'stored')
    return <img className="trace-image" src={imageUrl(image.blob)} alt={label} draggable={false} />
  return (
    <p className="row muted wrap">
      <ImageOff />
      This image is not in the log, and was not fetched: {image.reference}
    </p>
  )
}

export function Gallery({ images }: { images: TraceDetail['imageList'] }): ReactNode {
  return (
    <VirtualList label="Images" items={images} rowHeight={400}>
      {({ step, image }, index) => (
        <figure className="section stack tight">
          <figcaption className="muted small">Step {step + 1}</figcaption>
          <Picture image={image} label={`Image ${index + 1}, from step ${step + 1}`} />
        </figure>
      )}
    </VirtualList>
  )
}
