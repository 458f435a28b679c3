const { pathToFileURL } = require('node:url')

module.exports = {
  testDir: 'e2e',
  reporter: 'list',
  workers: 1,
  use: {
    baseURL: `${pathToFileURL(__dirname)}/`,
    // The flag lets a page that is opened from disk load module scripts.
    launchOptions: { executablePath: process.env.HOLDFAST_CHROMIUM, args: ['--allow-file-access-from-files'] },
  },
}
