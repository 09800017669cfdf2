#!/usr/bin/env bash
# Tests scripts/slurm.sh against a real Slurm of one node, which lives and dies in namespaces of its
# own. Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
#
# Usage: tests/slurm.sh PATH-TO-QUEENS
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
    queens=$(realpath "${1:?give the path of the queens command}")
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    unshare --net --uts --pid --fork --kill-child --mount-proc \
        "$(realpath "$0")" --inside "$queens" "$work"
    exit
fi

script=$(dirname "$0")/../scripts/slurm.sh
queens=$2
work=$3
folder="$work/q19 100%"
cd "$work"

fail() {
    echo "FAILED: $1" >&2
    tail -n 20 "$work"/*.log "$folder"/*.log >&2
    exit 1
}

await() {
    local deadline=$((SECONDS + 300))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.05
    done
}

start_slurm() {
    hostname localhost
    ip link set lo up
    # With 127.0.0.1 alone, the resolver finds no address of a configured family.
    ip address add 127.0.0.2/8 dev lo
    mkdir state spool
    mungekey --create --keyfile "$work/munge.key"
    munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
        --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" 2>munge.log &
    await test -S munge.socket

    export SLURM_CONF=$work/slurm.conf
    cat >"$SLURM_CONF" <<END
ClusterName=queens
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SlurmdParameters=config_overrides
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=2000
PartitionName=all Nodes=localhost Default=YES State=UP
END
    slurmctld -D >slurmctld.log 2>&1 &
    slurmd -D >slurmd.log 2>&1 &
    await node_is_idle
}

node_is_idle() { [[ $(sinfo --noheader --format %t 2>/dev/null) == idle ]]; }
queue_is_empty() { sleep 0.5 && [[ -z $(squeue --noheader) ]]; }
has_a_record() { grep --quiet --no-messages '^unit ' "$folder/shard-$1.journal"; }

submit() { QUEENS=$work/queens "$script" "$folder" 4 --mem=1000M -- "${1:-19}"; }

# The command, but the first sittings of shards 1 and 3 are slow enough to be caught halfway.
cat >queens <<END
#!/usr/bin/env bash
shard=\${SLURM_ARRAY_TASK_ID:-}
if [[ \$shard == [13] && ! -e pid-\$shard ]]; then
    echo "\$SLURM_ARRAY_JOB_ID" >array
    echo \$\$ >"pid-\$shard"
    set -- "\$@" --simd portable
fi
exec ${queens@Q} "\$@"
END
chmod +x queens
start_slurm

echo "Shard 1 is killed, and shard 3 is warned of its time limit."
submit
if submit 2>refusal; then fail "a second submission joined the first"; fi
grep --quiet 'still in the queue' refusal || fail "$(<refusal)"
await has_a_record 1
kill -KILL "$(<pid-1)"
await has_a_record 3
scancel --batch --signal USR1 "$(<array)_3"
await queue_is_empty
grep --quiet resuming "$folder/shard-3.log" || fail "shard 3 was not requeued"
grep --quiet 'rerun shard 1/4 with' "$folder/merge.log" || fail "the merge did not miss shard 1 alone"
[[ ! -s $folder/count ]] || fail "a part was given as the count"

echo "The same command finishes shard 1."
submit 2>&1 | tee submission
grep --quiet 'shards 1 of 4' submission || fail "more than shard 1 was submitted"
await queue_is_empty
grep --quiet resuming "$folder/shard-1.log" || fail "shard 1 did not resume"
[[ $(<"$folder/count") == 4968057848 ]] || fail "the merge job wrote '$(<"$folder/count")'"

echo "A finished folder gives its count, but not for another board."
[[ $(submit) == 4968057848 ]] || fail "the count was not printed"
if submit 18 2>refusal; then fail "the folder was taken for another board"; fi
grep --quiet 'use another folder' refusal || fail "$(<refusal)"

echo "A folder keeps its method, even if only its journals name it."
folder=$work/old
mkdir "$folder"
echo "4 shards of '14'" >"$folder/request"
"$queens" 14 --method bitmask --shard 2/4 --journal "$folder/shard-2.journal"
submit 14
await queue_is_empty
[[ $(<"$folder/count") == 365596 ]] || fail "the merge job wrote '$(<"$folder/count")'"
echo "The Slurm test passed."
