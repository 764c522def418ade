# Starts OpenCode with a home of its own, since it would load plugins and tools from the agent's.
# Arguments: that home, then the command.
set -eu
# Its first line of output says that it listens.
exec > >(read -r _ && echo '{"listening":true}' && exec cat > /dev/null)
for name in HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME XDG_STATE_HOME; do
  [[ ! -v $name ]] || export "OPENCODE_OUTER_$name=${!name}"
  unset "$name"
done
cd "$1"
shift
# By standard input, so that no other process of the jail has it in its environment.
read -r password
HOME=$PWD XDG_CONFIG_HOME=$PWD OPENCODE_SERVER_PASSWORD=${password//\"/} exec "$@" < /dev/null
