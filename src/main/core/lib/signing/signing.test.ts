import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { canonicalJson } from './canonical.ts'
import { leafHash, merkleProof, merkleRoot, rootFromProof } from './merkle.ts'
import { principalOf } from './ssh-format.ts'
import { checkSignature, fingerprintOf, publicKeyOf, signMessage } from './ssh-signature.ts'

describe('SSH signatures', () => {
  const seed = Buffer.from(Array.from({ length: 32 }, (_, index) => index))
  const message = Buffer.from('hello\n')

  test('the reference key and signature come out byte for byte', () => {
    expect(publicKeyOf(seed)).toBe('AAAAC3NzaC1lZDI1NTE5AAAAIAOhB7/zzhC+HXDdGOdLwJln5NYwm6UNXx3chmQSVTG4')
    expect(fingerprintOf(publicKeyOf(seed))).toBe('SHA256:lbmsoA0yIEcEiVDRnMWuzm+nV+3ZEEpVIURqFoeSspg')
    expect(signMessage(seed, 'file', message).split('\n').slice(1, -2).join('')).toBe(
      'U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAgA6EHv/POEL4dcN0Y50vAmWfk1jCbpQ1fHdyGZBJVMbgAAAAEZmlsZQAAAAAAAAAGc2hhNTEyAAAAUwAAAAtzc2gtZWQyNTUxOQAAAECj1RtZvt6I4PbyS3vCoOtxHNLn32IFU9PWZjMmd/bHTaE8/Am9GA2ObV4bitmidDqxVtLTMJrpBlsFIsyaaT4E',
    )
  })

  test('a signature holds only for its own message and namespace', () => {
    const signature = signMessage(seed, 'file', message)
    expect(checkSignature(signature, 'file', message)).toEqual({ ok: true, publicKey: publicKeyOf(seed) })
    expect(checkSignature(signature, 'other', message).ok).toBe(false)
    expect(checkSignature(signature, 'file', Buffer.from('hello\r\n')).ok).toBe(false)
  })

  test('changing any one character of a signature file fails it', () => {
    const signature = signMessage(seed, 'holdfast-brief', message)
    const changed = [...signature].map(
      (old, at) => signature.slice(0, at) + (old === 'A' ? 'B' : 'A') + signature.slice(at + 1),
    )
    expect(changed.filter((each) => checkSignature(each, 'holdfast-brief', message).ok)).toEqual([])
  })

  test('any name gives a principal that is one plain word', async () => {
    expect(principalOf('Équipe "R&D", *')).toBe('equipe-r-d')
    await fc.assert(
      fc.property(fc.string({ unit: 'binary' }), (name) =>
        /^[a-z0-9@_][a-z0-9@._-]*$/.test(principalOf(name)),
      ),
    )
  })
})

describe('canonical JSON', () => {
  test('it matches the reference vectors', () => {
    expect(canonicalJson(JSON.parse('[333333333.33333329,1E30,4.50,2e-3,1e-27]'))).toBe(
      '[333333333.3333333,1e+30,4.5,0.002,1e-27]',
    )
    expect(canonicalJson(JSON.parse('{"b":1,"a":[-0,1e21,1e-7,0.000001,4.50],"10":0,"9":0}'))).toBe(
      '{"10":0,"9":0,"a":[0,1e+21,1e-7,0.000001,4.5],"b":1}',
    )
    expect(canonicalJson({ '\uFB33': 1, '\u{1F600}': 2 })).toBe('{"\u{1F600}":2,"\uFB33":1}')
  })
})

describe('Merkle trees', () => {
  const leaves = [
    '',
    '00',
    '10',
    '2021',
    '3031',
    '40414243',
    '5051525354555657',
    '606162636465666768696a6b6c6d6e6f',
  ].map((hex) => leafHash(Buffer.from(hex, 'hex')))

  test.each([
    [1, '6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d'],
    [3, 'aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77'],
    [7, 'ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c'],
    [8, '5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328'],
  ])('the first %i reference leaves give the reference root', (count, root) => {
    expect(merkleRoot(leaves.slice(0, count)).toString('hex')).toBe(root)
  })

  test('the reference proof comes out', () => {
    expect(merkleProof(leaves.slice(0, 3), 2).map((hash) => hash.toString('hex'))).toEqual([
      'fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125',
    ])
  })

  test('a proof leads to the root from its own leaf and place, and from no other', async () => {
    await fc.assert(
      fc.property(fc.integer({ min: 2, max: 70 }), fc.nat(), (count, pick) => {
        const tree = Array.from({ length: count }, (_, index) => leafHash(Buffer.of(index)))
        const [index, other, root] = [pick % count, (pick + 1) % count, merkleRoot(tree)]
        const proof = merkleProof(tree, index)
        expect(rootFromProof(tree[index], index, count, proof)).toEqual(root)
        expect(rootFromProof(tree[other], index, count, proof)).not.toEqual(root)
        expect(rootFromProof(tree[index], other, count, proof)).not.toEqual(root)
        expect(rootFromProof(tree[index], index, count, proof.slice(1))).toBeNull()
      }),
    )
  })
})
