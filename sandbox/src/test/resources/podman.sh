#!/usr/bin/env bash
# Makes a Podman whose settings and storage lie in the directory $1, with the image localhost/test,
# built from this machine's programs. $1/bin is a PATH that has this Podman and no other engine.
set -euo pipefail
directory=$1 prefix=${REEVE_TEST_PODMAN:?}
mkdir -p "$directory"/{bin,image/{etc,tmp,usr/bin}}
cd "$directory"

cat >containers.conf <<END
[containers]
default_ulimits = []
seccomp_profile = "$prefix/share/containers/seccomp.json"
[network]
network_config_dir = "$directory/networks"
[engine]
cgroup_manager = "cgroupfs"
conmon_path = ["$prefix/bin/conmon"]
events_logger = "none"
helper_binaries_dir = ["$prefix/lib/podman"]
image_copy_tmp_dir = "$directory"
lock_type = "file"
runtime = "runc"
tmp_dir = "$directory/state"
[engine.runtimes]
runc = ["$prefix/bin/runc"]
END
cat >storage.conf <<END
[storage]
driver = "overlay"
graphroot = "$directory/storage"
rootless_storage_path = "$directory/storage"
runroot = "$directory/run"
[storage.options.overlay]
skip_mount_home = "true"
END
cat >bin/podman <<END
#!/bin/sh
export CONTAINERS_CONF=$directory/containers.conf CONTAINERS_STORAGE_CONF=$directory/storage.conf
export PODMAN_IGNORE_CGROUPSV1_WARNING=1
exec $prefix/bin/podman "\$@"
END
chmod +x bin/podman
find /usr/bin/ -mindepth 1 -maxdepth 1 ! -name '*docker*' ! -name 'podman*' -exec ln -s -t bin {} +

programs=(/usr/bin/{bash,sh,cat,chmod,cksum,curl,env,find,grep,head,id,ln,ls,mkdir,mkfifo,mktemp,mv,cp})
programs+=(/usr/bin/{readlink,realpath,rm,setsid,sleep,stat,tail,touch,uname})
cp -L "${programs[@]}" image/usr/bin
ln -s usr/bin image/bin
{
  ldd "${programs[@]}" | grep -oP '/\S+(?= \()'
  # What Reeve's own tools need of glibc.
  /sbin/ldconfig -p | grep -oP '=> \K/\S+/lib(dl|m|pthread|resolv|rt|util)\.so\.\d+$'
} | sort -u | xargs cp -L --parents -t image
echo test >image/etc/image
tar -C image -cf image.tar .
bin/podman import --quiet --signature-policy "$prefix/etc/containers/policy.json" \
  --change 'ENV PATH=/usr/bin' --change 'ENV FROM_IMAGE=yes' image.tar localhost/test
rm -r image image.tar
