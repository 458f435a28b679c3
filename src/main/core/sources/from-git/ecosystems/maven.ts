import { posix } from 'node:path'
import type { Tree } from '#core/lib/patches/tree.ts'
import { shellWord } from '../../coding/shorten.ts'
import { digestOf, type Ecosystem, INSTALLED, pathsNamed, textAt } from './ecosystem.ts'

function dependencies(tree: Tree): string {
  return pathsNamed(tree, 'pom.xml')
    .flatMap(
      (path) =>
        textAt(tree, path).match(
          /<(parent|properties|dependencies|dependencyManagement|build|modules)>.*?<\/\1>/gs,
        ) ?? [],
    )
    .join('')
    .replace(/<!--.*?-->|\s+/gs, '')
}

export const maven: Ecosystem = {
  name: 'Maven',
  commands: /\bmvnw?\b/,
  isIn: (tree) => tree.has('pom.xml'),
  isManifest: (path) => /(^|\/)pom\.xml$/.test(path),
  dependencies,
  fitted: (typed) => typed.replace('./mvnw', 'mvn'),
  environment(tree) {
    const poms = pathsNamed(tree, 'pom.xml')
    // Maven fetches a compiler and a test runner only when it has something to compile and to run.
    const stubs = `for module in ${poms.map((path) => shellWord(posix.dirname(path))).join(' ')}; do mkdir -p "$module"/src/{main,test}/java && echo 'class Stub {}' > "$module/src/main/java/Stub.java" && echo 'public class StubTest {}' > "$module/src/test/java/StubTest.java"; done`
    const lenient = [
      'maven.test.failure.ignore',
      'checkstyle.skip',
      'rat.skip',
      'license.skip',
      'spotless.check.skip',
    ].map((name) => `-D${name}=true`)
    return {
      test: 'mvn -o -B -q test',
      toolchain: ['mvn', 'java'],
      ignore: ['target/'],
      prepare: {
        command: `${stubs} && mvn -B -q test -DfailIfNoTests=false ${lenient.join(' ')} -Dmaven.repo.local="$PWD/${INSTALLED}/maven"`,
        inputs: poms,
        outputs: [INSTALLED],
        env: {
          // The compiler overflows the usual stack on a string that is joined from hundreds of pieces, as tests' often are.
          MAVEN_OPTS: `-Dmaven.repo.local={dependencies}/${INSTALLED}/maven -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xss16m`,
        },
        digest: digestOf(dependencies(tree)),
      },
    }
  },
}
