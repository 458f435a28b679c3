appId: app.holdfast.workstation
copyright: The Holdfast authors
artifactName: ${name}-${version}-${os}-${arch}.${ext}
# One prebuilt SQLite binding serves both Node and Electron.
npmRebuild: false

files:
  - out
  - examples
  - resources
  - LICENSE
  - "!out/.compiled"
  - "!out/.holdfast-stamp"
  - "!node_modules/**/*.{map,md,ts,cts,mts}"
  - "!node_modules/**/{src,tests}/**"
  - "!node_modules/node-addon-api/**"
  - "!node_modules/better-sqlite3/{deps/**,binding.gyp}"
  # Helpers for Windows, Java and socket filters, which Holdfast's sandbox never starts.
  - "!node_modules/@anthropic-ai/sandbox-runtime/vendor/**"

# What worker threads load or read. They need package.json to know their files for modules.
asarUnpack:
  - package.json
  - out/main/**
  - node_modules/**
  - examples/**
  - resources/**

electronFuses:
  runAsNode: false
  enableCookieEncryption: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Apple silicon won't start a binary that was changed after its last signature.
  resetAdHocDarwinSignature: true

fileAssociations:
  - ext: pack
    name: Holdfast pack
    description: Holdfast pack
    mimeType: application/x-holdfast-pack
    role: Viewer
    rank: Alternate

# Each system's files name out again, because a list of exclusions alone would take in the whole checkout.
# Signed where CSC_LINK and CSC_KEY_PASSWORD are set, and notarised where the APPLE_ variables are too.
mac:
  target: [{ target: dmg, arch: [arm64, x64] }]
  category: public.app-category.developer-tools
  minimumSystemVersion: "13.0"
  hardenedRuntime: true
  entitlements: build/entitlements.mac.plist
  entitlementsInherit: build/entitlements.mac.plist
  files: [out, "!node_modules/better-sqlite3/prebuilds/!(darwin-${arch}).node"]

# Signed where WIN_CSC_LINK and WIN_CSC_KEY_PASSWORD are set.
win:
  target: nsis
  files: [out, "!node_modules/better-sqlite3/prebuilds/!(win32-${arch}).node"]

nsis:
  oneClick: false
  # Only an installation for all users can register a file type.
  perMachine: true

# No AppImage, whose launcher turns Chromium's sandbox off.
linux:
  target: deb
  # "holdfast" is the command line.
  executableName: holdfast-desktop
  category: Development
  maintainer: The Holdfast authors
  files: [out, "!node_modules/better-sqlite3/prebuilds/!(linux-${arch}).node"]

deb:
  recommends: [bubblewrap, socat]
