# shellcheck shell=bash disable=SC2154
# Builds the checkout or the package in $root. Each state of the sources gets a directory of its own, which never
# changes once it is complete and is kept while anything runs from it.

# A package comes with its jars, and a list of their digests.
is_package() { [[ -e $root/lib/MD5SUMS ]]; }

maven() {
  hash mvn 2>/dev/null || fail "Reeve is built with Maven 3.10 or later. Put its mvn on the PATH."
  PATH=$REEVE_TOOLS/bin:$PATH JAVA_HOME=$jdk MAVEN_OPTS="${trust[*]} ${MAVEN_OPTS:-}" \
    mvn --batch-mode "$@"
}

# Applies find's actions to the files under the current directory that the product is made from.
find_sources() {
  if is_package; then
    find lib/MD5SUMS cli/launcher/java.sh "$@"
    return
  fi
  find pom.xml .mvn {docs,e2e}/pom.xml workflows sandbox stack migrations activities worker api cli \
    -regextype posix-extended -regex '[^/]+/(target|src/test)|.*/node_modules' -prune -o -type f "$@"
}

sources() { find_sources -print0 | sort -z; }

# What the JVM's caches depend on, besides the sources.
circumstances() { echo "$root $jdk ${REEVE_REHEARSE:-}"; }

# Prints a digest of the sources in $1.
fingerprint() {
  cd "$1" && { sources | xargs -0 md5sum && circumstances; } | md5sum
}

# Prints a digest that changes whenever the fingerprint does, without reading the sources. A file that was just written
# may be written again within one tick of its clock, so it gives a digest that will not recur.
stamp() {
  cd "$root" && {
    find_sources -printf '%p %i %s %C@\n' -newerct '2 seconds ago' -printf "$$ $RANDOM\n" && circumstances
  } | md5sum
}

# Sets $build to a complete build of the sources, and marks it as in use on descriptor 9.
ensure_build() {
  local builds=$root/target/builds digest now seen name
  # Nothing is written into a package, or into another user's checkout.
  if is_package || [[ ! -O $root ]]; then
    builds=$cache/builds
  fi
  [[ $builds != *:* ]] || fail "Java cannot load its classes from $builds, since that path has a colon."
  now=$(stamp)
  if read -r name seen 2>/dev/null <"$builds/last" && [[ $seen == "$now" ]]; then
    build=$builds/$name
    use_build && return
  fi
  while true; do
    digest=$(fingerprint "$root")
    build=$builds/${digest:0:16}
    use_build && break
    mkdir -p "$builds"
    take_lock "$builds/lock"
    [[ -e $build/complete ]] || make_build
    exec 8>&-
  done
  # The directory may be read-only.
  echo "${build##*/} $now" 2>/dev/null >"$builds/last" || true
}

use_build() {
  [[ -e $build/complete ]] && exec 9<"$build/complete" && flock --shared 9 && [[ -e $build/complete ]]
}

make_build() {
  rm -rf "$build"
  mkdir "$build"
  if is_package; then
    copy_jars
  else
    compile_jars
  fi
  # The sources changed while they were copied.
  [[ -d $build/lib ]] || return 0
  [[ ${REEVE_REHEARSE:-} == no ]] || step "preparing a fast start" "$build/rehearsal.log" rehearse "$build" || true
  sync --file-system "$build"
  touch "$build/complete"
  remove_unused_builds
}

# A copy lets the package be replaced under a running server, and leaves out the jars of an older one beneath it.
copy_jars() {
  mkdir "$build/lib"
  (cd "$root/lib" && md5sum --check --quiet MD5SUMS >&2) || fail "The package in $root is damaged. Unpack it again."
  (cd "$root/lib" && cut -d ' ' -f 3- MD5SUMS | xargs -d '\n' cp --target-directory "$build/lib")
}

compile_jars() {
  # A copy keeps this apart from a developer's own Maven runs, and from what they leave in target/.
  local copy=$build/sources
  mkdir "$copy"
  (cd "$root" && sources | xargs -0 cp --parents --target-directory "$copy")
  [[ $(fingerprint "$copy") == "$digest" ]] || return 0
  step "building" "$build/build.log" maven --file "$copy/pom.xml" --projects cli --also-make \
    -Dmaven.test.skip=true package || exit 1
  mv "$copy/cli/target/lib" "$build/lib"
  rm -rf "$copy"
}

remove_unused_builds() {
  local old
  for old in "$builds"/*/; do
    [[ $old == "$build/" ]] || flock --nonblock "$old/complete" rm -rf "$old/complete" "$old" || true
  done
}
