#!/usr/bin/env bash
# Compiles the Java helpers with warnings denied, and lints them, the examples and their tests.
set -euo pipefail
cd "$(dirname "$0")/../.."

home="${CUPEL_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cupel-test-tools}/java"
jars="$home/lint-$(git hash-object .ci/lint/java.pom.xml)"
[[ -s $jars ]] || "$home/bin/mvn" --batch-mode --quiet --file .ci/lint/java.pom.xml \
  org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath -Dmdep.outputFile="$jars"

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
gradle=$(echo "$home"/share/gradle-*/lib)
mapfile -t helpers < <(git ls-files 'plugins/languages/java/*.java')
javac -J-XX:TieredStopAtLevel=1 -source 8 -target 8 -proc:none -Werror -Xlint:all,-options,-path,-classfile -d "$out" \
  -classpath "$home/opt/maven/lib/*:$(cat "$jars"):$gradle/*:$gradle/plugins/*" "${helpers[@]}"
git ls-files -z '*.java' | xargs -0 java -XX:TieredStopAtLevel=1 -classpath "$(cat "$jars")" com.puppycrawl.tools.checkstyle.Main -c .ci/lint/checkstyle.xml
