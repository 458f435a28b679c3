import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { verifierPage } from './scripts/build-verifier.js'

export default defineConfig({
  main: {
    plugins: [verifierPage()],
    build: {
      license: { fileName: 'licences.md' },
      rolldownOptions: {
        input: { index: 'src/main/index.ts', cli: 'src/main/cli/index.ts', worker: 'src/main/worker.ts' },
        // What every start loads goes in one file, since finding two hundred takes longer than running them.
        output: {
          codeSplitting: {
            groups: [
              {
                name: 'core',
                tags: ['$initial'],
                test: /src[\\/](main[\\/]core|shared)[\\/]/,
                minShareCount: 3,
              },
            ],
          },
        },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload must be one CommonJS file.
      externalizeDeps: false,
      rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } },
    },
  },
  renderer: {
    plugins: [react()],
    worker: { format: 'es' },
    build: {
      license: { fileName: 'licences.md' },
      minify: true,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 5000,
    },
  },
})
