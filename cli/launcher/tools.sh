# shellcheck shell=bash
# The pinned conda-forge environment, made once in the user's cache.

packages=(
  openjdk=25.0.2 temporalio-cli=1.7.0 postgresql=18.6 pgvector=0.8.1 redis-server=8.8.0
  bubblewrap=0.11.1 socat=1.8 ripgrep=15 git=2 nodejs=26
)
cache=${XDG_CACHE_HOME:-${HOME:-~}/.cache}/reeve

# Under another locale the JVM cannot name files or read arguments outside ASCII.
export LC_ALL=C.UTF-8

say() { printf 'reeve: %s\n' "$*" >&2; }

fail() {
  say "$@"
  exit 1
}

# Waits for the lock file $1, and holds it on descriptor 8.
take_lock() {
  exec 8>>"$1"
  flock --nonblock 8 && return
  say "waiting for another reeve that is setting up"
  flock 8
}

# Runs a slow step, titled $1, with its output in the log $2. Shows that time passes, and quotes a failure.
step() {
  local title=$1 log=$2 began=$SECONDS status=0
  shift 2
  printf 'reeve: %s ' "$title" >&2
  (while sleep 2 && kill -0 $$; do printf . >&3; done) 3>&2 >/dev/null 2>&1 8>&- 9<&- &
  local ticker=$!
  "$@" >"$log" 2>&1 </dev/null || status=$?
  kill "$ticker" 2>/dev/null || true
  if ((status == 0)); then
    printf ' %s s\n' $((SECONDS - began)) >&2
  else
    printf ' failed. From %s:\n' "$log" >&2
    { grep -m 20 '^\[ERROR\]' "$log" || tail -n 20 "$log"; } >&2
  fi
  return "$status"
}

# Sets $prefix to an environment, named after $1, that has the packages which follow.
ensure_environment() {
  local name=$1 sum conda
  shift
  sum=$(cksum <<<"$*")
  prefix=$cache/$name-${sum%% *}
  [[ -e $prefix/.complete ]] && return
  conda=$(type -P micromamba || type -P mamba || type -P conda || echo "${MAMBA_EXE:-${CONDA_EXE:-}}")
  [[ -x $conda ]] || fail "Reeve takes Java, PostgreSQL, Redis and Temporal from conda-forge, and needs micromamba," \
    "mamba or conda on the PATH to do so. micromamba is a single file:" \
    "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
  mkdir -p "$cache"
  take_lock "$prefix.lock"
  if [[ ! -e $prefix/.complete ]]; then
    rm -rf "$prefix"
    step "installing $name from conda-forge into $prefix, once" "$prefix.log" \
      "$conda" create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" || exit 1
    sync --file-system "$prefix"
    touch "$prefix/.complete"
  fi
  exec 8>&-
}

# Before 25.0.3 a virtual thread's timer can fire late and its wake can be lost (JDK-8370887, JDK-8369227), and
# conda-forge has nothing later. So the machine's JDK is taken if it is one, as a copy that no upgrade or agent changes.
adopt_later_jdk() {
  local copy=$prefix/lib/later-jvm found
  [[ ! -e $copy && -w $prefix/lib ]] || return 0
  found=$(realpath -- "$(type -P "${JAVA_HOME:+$JAVA_HOME/bin/}javac")" 2>/dev/null) || return 0
  found=${found%/bin/javac}
  grep -qsE '^JAVA_VERSION="25\.0\.([3-9]|[1-9][0-9])' "$found/release" || return 0
  [[ ! -e $copy.refused || $(<"$copy.refused") != "$(<"$found/release")" ]] || return 0
  take_lock "$prefix.lock"
  if [[ ! -e $copy ]]; then
    rm -rf "$copy.new"
    # A distribution's JDK may have links that lead nowhere.
    cp --recursive --dereference "$found" "$copy.new" 2>/dev/null || true
    # Reeve's options and start-up caches are HotSpot's, which OpenJ9 does not have.
    if "$copy.new/bin/javac" -version &>/dev/null && [[ $("$copy.new/bin/java" -version 2>&1) == *"Server VM"* ]]; then
      sync --file-system "$copy.new"
      mv "$copy.new" "$copy"
    else
      rm -rf "$copy.new"
      cat "$found/release" >"$copy.refused"
    fi
  fi
  exec 8>&-
}

# Exports REEVE_TOOLS, and sets $jdk. Tools that are already set are used as they are.
ensure_tools() {
  [[ $OSTYPE == linux* ]] || fail "Reeve runs on Linux, whose namespaces make its jail."
  local program
  for program in flock setsid setpriv unshare; do
    hash "$program" 2>/dev/null || fail "$program is missing. Install the util-linux package."
  done
  if [[ -z ${REEVE_TOOLS:-} ]]; then
    ensure_environment tools "${packages[@]}"
    adopt_later_jdk
    REEVE_TOOLS=$prefix
  fi
  jdk=$REEVE_TOOLS/lib/later-jvm
  [[ -e $jdk ]] || jdk=$REEVE_TOOLS/lib/jvm
  [[ -x $jdk/bin/java ]] ||
    fail "$REEVE_TOOLS has no Java. Unset REEVE_TOOLS if you set it, or else remove that directory."
  export REEVE_TOOLS
}
