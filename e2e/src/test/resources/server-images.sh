#!/usr/bin/env bash
# Adds localhost/postgres, localhost/redis and localhost/temporal to the Podman that podman.sh made in $1. They hold
# the programs of Reeve's tools, and take the arguments and variables of the stock images.
set -euo pipefail
tools=${REEVE_TOOLS:?}
cd "$1"

# Puts these programs, and the libraries that they load, at their own paths in the image.
add() {
  {
    printf '%s\n' "$@"
    ldd "$@" 2>/dev/null | grep -oP '/\S+(?= \()' || true
  } | xargs realpath --no-symlinks | sort -u | xargs cp --dereference --parents --target-directory image
}

# Imports the directory as localhost/$1, with the entry point $2.
import() {
  mkdir -p image/{etc,tmp,var/lib/postgresql}
  chmod -R a+rX image
  chmod 1777 image/tmp image/var/lib/postgresql
  echo 'server:x:999:999::/tmp:/bin/sh' >image/etc/passwd
  tar -C image -cf image.tar .
  bin/podman import --quiet --signature-policy "${REEVE_TEST_PODMAN:?}/etc/containers/policy.json" \
    --change "ENV PATH=$tools/bin:/usr/bin" --change 'USER 999' --change "ENTRYPOINT [\"$2\"]" image.tar "localhost/$1"
  rm -rf image image.tar
  mkdir image
}

mkdir image
add /usr/bin/env "$tools/bin/redis-server"
import redis env

# The shell brings the loader, which ldd does not list for this program.
add /bin/sh "$tools/bin/temporal"
import temporal temporal

add /bin/sh "$tools"/bin/{postgres,initdb,pg_ctl,pg_isready}
library=$("$tools/bin/pg_config" --pkglibdir)
add "$library"/{vector,plpgsql,dict_snowball}.so
share=$("$tools/bin/pg_config" --sharedir)
cp --recursive --dereference --parents --target-directory image "$share"/{*.bki,*.sql,*.txt,*.sample} \
  "$share"/{extension,timezonesets,tsearch_data,zoneinfo}
cat >image/start <<'END'
#!/bin/sh
set -e
export PGDATA=/var/lib/postgresql/data
if [ ! -e $PGDATA ]; then
  echo "$POSTGRES_PASSWORD" >/tmp/password
  initdb --username="$POSTGRES_USER" --pwfile=/tmp/password --encoding=UTF8 --locale=C --no-sync
  echo "host all all all scram-sha-256" >>$PGDATA/pg_hba.conf
  echo "create database $POSTGRES_USER" | postgres --single postgres
  # The stock image, too, runs a server without a port first.
  pg_ctl start --options=--listen_addresses=
  pg_ctl stop
fi
exec "$@" '--listen_addresses=*'
END
chmod +x image/start
import postgres /start
