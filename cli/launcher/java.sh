# shellcheck shell=bash
# How the JVM is started, and the ahead-of-time caches that make it start fast.

# The conda JDK's own list of certificate authorities lacks those that the machine's owner added.
trust=()
for store in /etc/ssl/certs/java/cacerts /etc/pki/ca-trust/extracted/java/cacerts; do
  if [[ -r $store ]]; then
    trust=("-Djavax.net.ssl.trustStore=$store")
    break
  fi
done

# Sets the array $java to the command, up to the main class, for a client or a server ($1) of the build in $2.
java_command() {
  local kind=$1 build=$2 extra
  java=(
    "$REEVE_TOOLS/lib/jvm/bin/java" -Xlog:disable -Xlog:all=error:stderr -XX:-UsePerfData -XX:+UseCompactObjectHeaders
    --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow "${trust[@]}" -cp "$build/lib/*"
  )
  [[ ! -e $build/$kind.aot ]] || java+=("-XX:AOTCache=$build/$kind.aot")
  if [[ $kind == client ]]; then
    java+=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
  else
    read -ra extra <<<"${REEVE_JAVA_OPTS:-}"
    java+=(-XX:+UseSerialGC -Xms128m -XX:+ExitOnOutOfMemoryError "${extra[@]}")
  fi
}
