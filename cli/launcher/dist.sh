# shellcheck shell=bash disable=SC2154
# Packs the checkout's build with its launcher and manual.

# Prints the path of the archive.
make_package() {
  local version stage
  ensure_tools
  ensure_build
  version=$("$root/reeve" --version)
  local name=reeve-${version##* }
  mkdir -p "$root/target"
  stage=$(mktemp -d "$root/target/dist-XXXXXX")
  (
    trap 'rm -rf "$stage"' EXIT
    mkdir -p "$stage/$name"/{bin,lib}
    cd "$root" || exit
    cp reeve "$stage/$name/bin"
    cp --recursive --parents LICENSE README.md CHANGELOG.md CONTRIBUTING.md docs/*.{md,png} docs/examples \
      cli/launcher/{tools,java,build}.sh "$stage/$name"
    cd "$stage/$name/lib" || exit
    ln --symbolic --target-directory . "$build"/lib/*.jar
    md5sum -- *.jar >MD5SUMS
    # Jars are compressed already.
    tar --create --directory "$stage" --dereference --sort=name --owner=0 --group=0 --numeric-owner \
      --mode=u=rwX,go=rX "$name" | gzip --fast >"$stage/archive"
    mv "$stage/archive" "$root/target/$name.tar.gz"
  )
  echo "$root/target/$name.tar.gz"
}
