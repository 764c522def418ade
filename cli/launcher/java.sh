# shellcheck shell=bash disable=SC2154
# How the JVM is started, and the ahead-of-time caches that make it start fast.

# The conda JDK's own list of certificate authorities lacks those that the machine's owner added.
trust=()
for store in /etc/ssl/certs/java/cacerts /etc/pki/ca-trust/extracted/java/cacerts; do
  if [[ -r $store ]]; then
    trust=("-Djavax.net.ssl.trustStore=$store")
    break
  fi
done

# Sets the array $java to the command, up to the main class, for a client or a server ($1) of the build in $2. A client
# has only its own libraries, unless $3 is "all": the JDK opens every jar on the path to look for its service providers.
java_command() {
  local kind=$1 build=$2 libraries=${3:-} extra classpath
  printf -v classpath '%s:' "$build"/lib/{info.picocli.,*reeve-,tools.jackson.core.,org.{yaml,jspecify}.}*.jar \
    "$build"/lib/com.{fasterxml.jackson.core.jackson-annotations,google.guava.}*.jar
  [[ ! -e $build/picocli.jar ]] || classpath=$build/picocli.jar:$classpath
  [[ $kind == client && $libraries != all ]] || classpath+="$build/lib/*"
  java=(
    "$jdk/bin/java" -Xlog:disable -Xlog:all=error:stderr -XX:-UsePerfData -XX:+UseCompactObjectHeaders
    --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow "${trust[@]}"
    -cp "${classpath%:}"
    # Moving the cache to a random address rewrites most of its pages, which are then private and resident.
    -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0
  )
  [[ ! -e $build/$kind.aot ]] || java+=("-XX:AOTCache=$build/$kind.aot")
  if [[ $kind == client ]]; then
    # A client is over before compiling, verifying or generating code would pay.
    java+=(
      -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-BytecodeVerificationRemote -XX:-AOTReplayTraining
      -Djdk.reflect.useNativeAccessorOnly=true -Dpicocli.disable.closures=true '-Dpicocli.converters.excludes=java.sql.*'
    )
  else
    read -ra extra <<<"${REEVE_JAVA_OPTS:-}"
    tune_compiler
    # Platform threads that poll wake a waiting turn in one hop, where the default takes two.
    java+=(-XX:+UseSerialGC -XX:+ExitOnOutOfMemoryError -Djdk.pollerMode=1)
    # gRPC would keep two buffers of 2 MB for each core, and Temporal's messages are small.
    java+=(-Dio.grpc.netty.shaded.io.netty.allocator.maxOrder=5)
    # The young generation is always resident. The rest goes back in one full collection, when the server is idle.
    java+=(-Xms104m -Xmn48m -XX:-ShrinkHeapInSteps -XX:MarkSweepDeadRatio=0 "${extra[@]}")
  fi
}

# On its defaults the optimising compiler keeps a core busy for minutes, mostly on libraries that run once a turn. These
# keep the quick compiler's code, since no method fits a limit of one node.
tune_compiler() {
  local library
  java+=(
    -XX:MaxInlineLevel=5 -XX:FreqInlineSize=80 -XX:InlineSmallCode=800 -XX:-DoEscapeAnalysis -XX:LoopOptsCount=5
    -XX:TrimNativeHeapInterval=5000 '-XX:CompileCommand=quiet'
  )
  # JDK 25 keeps methods that were lukewarm in the rehearsal interpreted for 20,000 calls, and unoptimised for 50,000.
  java+=(-XX:Tier0ProfileDelayFactor=0.1 -XX:Tier2ProfileDelayFactor=10)
  for library in org.{jooq,springframework} io.{temporal,grpc,netty} com.{google.protobuf,fasterxml} \
    org.apache.{catalina,coyote,tomcat} jdk.internal.classfile; do
    java+=("-XX:CompileCommand=MaxNodeLimit,$library.*::*,1")
  done
}

# Plays one scripted turn on the build in $1, and saves the classes and profiles of both its sides as caches.
# A side that cannot be recorded merely starts more slowly.
rehearse() {
  local build=$1 stage server kind jobs=()
  stage=$(mktemp -d -t reeve-rehearsal-XXXXXX)
  java_command client "$build"
  "${java[@]}" dev.reeve.cli.CacheableJar "$build"/lib/info.picocli.*.jar "$build/picocli.jar" ||
    rm -f "$build/picocli.jar"
  REEVE_JAVA_OPTS='' java_command server "$build"
  server=("${java[@]}" -XX:AOTMode=record "-XX:AOTConfiguration=$build/server.record" dev.reeve.cli.Main up)
  java_command client "$build"
  REEVE_HOME=$stage/home REEVE_API_TOKEN='' REEVE_URL='' REEVE_METRICS_PORT='' OTEL_SDK_DISABLED=true timeout --foreground 300 \
    "${java[@]}" -XX:AOTMode=record "-XX:AOTConfiguration=$build/client.record" \
    dev.reeve.cli.Rehearsal "$stage" "${server[@]}" || echo "The rehearsal failed."
  rm -rf "$stage"
  for kind in client server; do
    (
      REEVE_JAVA_OPTS='' java_command "$kind" "$build"
      "${java[@]}" -XX:AOTMode=create "-XX:AOTConfiguration=$build/$kind.record" "-XX:AOTCache=$build/$kind.aot" ||
        rm -f "$build/$kind.aot"
      rm -f "$build/$kind.record"
    ) &
    jobs+=($!)
  done
  wait "${jobs[@]}"
}
