#!/usr/bin/env bash
# Tests the command on systems that this one is made to look like: file systems without locks or
# syncs, by strace, and control groups, by files in a mount namespace of its own. Needs root.
#
# Usage: tests/system.sh PATH-TO-QUEENS
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
    queens=$(realpath "${1:?give the path of the queens command}")
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    unshare --mount "$(realpath "$0")" --inside "$queens" "$work"
    exit
fi

queens=$2
cd "$3"
unset RAYON_NUM_THREADS
export XDG_STATE_HOME=$PWD/state

# Runs a command, which must exit with $1, write $2 lines to standard error, and say $3 somewhere.
expect() {
    local status=0
    "${@:4}" >out 2>err || status=$?
    if [[ $status != "$1" || $(wc -l <err) != "$2" ]] || ! grep --quiet -- "$3" out err; then
        echo "FAILED with status $status: ${*:4}" >&2
        cat out err >&2
        exit 1
    fi
}

# The command, on a new journal, while the system call $1 fails with the error $2.
failing() {
    rm -f q
    strace --follow-forks --seccomp-bpf --output /dev/null --trace "$1" --inject "$1:error=$2" \
        "$queens" "${@:3}"
}

# The command, in the control groups $1.
in_groups() (
    echo "$1" >groups
    mount --bind groups "/proc/$BASHPID/cgroup"
    exec "$queens" "${@:2}"
)

# Writes $2 to the file $1 of the control groups.
put() {
    mkdir -p "/sys/fs/cgroup/$(dirname "$1")"
    echo "$2" >"/sys/fs/cgroup/$1"
}

echo "A file system without locks or syncs gets one warning, but one that fails stops the count."
for error in ENOLCK 524 ENOSYS; do
    expect 0 1 'cannot lock q' failing flock "$error" 12 --journal q
    [[ ! -e .q.lock ]]
done
for error in EINVAL EOPNOTSUPP ENOTTY 524; do
    expect 0 1 'cannot sync q' failing fdatasync "$error" 12 --journal q
done
cp q whole
expect 0 1 'cannot lock q' failing flock ENOLCK merge whole --output q
expect 0 1 'cannot sync q' failing fdatasync EINVAL merge whole --output q
expect 0 0 '^14200$' "$queens" merge q
expect 1 1 'cannot write q' failing fdatasync EIO 12 --journal q

echo "A journal that the count keeps by itself cannot stop it."
mkdir -p state/queens
head -5 whole >state/queens/count-12-bitmask.journal
expect 0 2 '^14200$' failing fdatasync EIO 12
grep --quiet 'going on without a journal' err
[[ ! -e state/queens ]]

echo "The tightest control group limits the memory, unless --memory says otherwise."
mount -t tmpfs none /sys/fs/cgroup
put slurm/job/step/memory.max max
put slurm/job/memory.max 3000000
put slurm/job/memory.stat $'anon_thp 0\nanon 1000000'
put slurm/memory.max 1000000000
expect 1 1 'may use only 2.0 MB' in_groups 0::/slurm/job/step 16
expect 0 1 'only 2.0 MB seems free' in_groups 0::/slurm/job/step 16 --memory 100MB
expect 0 0 '^14772512$' in_groups 0::/slurm/other 16
put memory/job/step/memory.limit_in_bytes 3000000
expect 1 1 'may use only 3.0 MB' in_groups $'4:memory:/job/step\n0::/' 16

echo "A CPU quota on a parent group limits the threads."
put cgroup.controllers cpu
put slurm/cgroup.controllers cpu
put slurm/cpu.max '100000 100000'
put slurm/other/cgroup.controllers cpu
put slurm/other/cpu.max 'max 100000'
expect 0 0 '"threads":1,' in_groups 0::/slurm/other 12 --json

echo "Memory that cannot be read is unknown."
mount --bind /dev/null /proc/meminfo
expect 0 0 '^14772512$' in_groups 0::/ 16
expect 1 1 'may use only 2.0 MB' in_groups 0::/slurm/job/step 16
echo "The system test passed."
