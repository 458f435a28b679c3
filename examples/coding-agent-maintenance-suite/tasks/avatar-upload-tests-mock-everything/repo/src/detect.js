const FORMATS = [
  { signature: [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a], extension: 'png', contentType: 'image/png' },
  { signature: [0xff, 0xd8, 0xff], extension: 'jpg', contentType: 'image/jpeg' },
]

export function detectImage(bytes) {
  return FORMATS.find(({ signature }) => signature.every((byte, index) => bytes[index] === byte)) ?? null
}
