# The launcher installs from package-lock.json. Left to itself, pnpm would install again, unlocked and over the network.
verifyDepsBeforeRun: false
