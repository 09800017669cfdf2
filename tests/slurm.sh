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
fixtures=$(dirname "$0")/runs/fixtures
queens=$2
work=$3
folder="$work/q19 100%"
# shellcheck source=tests/common/shell.sh
source "$(dirname "$0")/common/shell.sh"
cd "$work"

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
MaxArraySize=5
GresTypes=card
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=2000 Gres=card:1
PartitionName=all Nodes=localhost Default=YES State=UP
PartitionName=other Nodes=localhost Hidden=YES State=UP
END
    echo 'Name=card Count=1 Flags=CountOnly' >gres.conf
    slurmctld -D >slurmctld.log 2>&1 &
    slurmd -D >slurmd.log 2>&1 &
    await node_is_idle
}

node_is_idle() { [[ $(sinfo --partition all --noheader --format %t 2>/dev/null) == idle ]]; }
queue_is_empty() { sleep 0.5 && [[ -z $(squeue --all --noheader) ]]; }
has_a_record() { grep --quiet --no-messages '^unit ' "$folder/shard-$1.journal"; }

slurm_sh() { PATH=$work/bin:$PATH QUEENS=$work/queens "$script" "$folder" "$@"; }
submit() { slurm_sh 4 --mem=1000M -- "${1:-19}"; }
expect_count() {
    await queue_is_empty
    [[ $(<"$folder/count") == "$1" ]] || fail "the merge job wrote '$(<"$folder/count")'"
}

# Slurm's commands, but they note their arguments. They drop the cluster, which needs a database,
# and tell shard 4 once that its end is near.
mkdir bin
for command in sbatch squeue scontrol; do
    cat >"bin/$command" <<END
#!/usr/bin/env bash
echo "$command \$*" >>${work@Q}/calls
if [[ \$1 == --clusters ]]; then
    shift 2
    [[ $command != squeue ]] || echo 'CLUSTER: far'
fi
if [[ \$* == *'_4 --format %e' && ! -e pid-4 ]]; then exec date -d '4 seconds' +%s; fi
exec $(command -v "$command") "\$@"
END
    chmod +x "bin/$command"
done

# The command, but it notes its arguments. The first sittings of shards 1 and 3 are slow enough to
# be caught halfway, and that of shard 4 lasts until it is stopped.
cat >queens <<END
#!/usr/bin/env bash
echo "queens \$*" >>${work@Q}/calls
shard=\${SLURM_ARRAY_TASK_ID:-}
if [[ \$shard == [134] && ! -e pid-\$shard ]]; then
    echo "\$SLURM_ARRAY_JOB_ID" >array
    echo \$\$ >"pid-\$shard"
    if ((shard == 4)); then
        trap 'exit 143' TERM
        ${queens@Q} "\$@"
        while :; do sleep 0.1; done
    fi
    set -- "\$@" --simd portable
fi
exec ${queens@Q} "\$@"
END
chmod +x queens
start_slurm

echo "Shard 1 is killed, shard 3 is warned of its time limit, and shard 4 keeps its own time."
submit
SQUEUE_PARTITION=other SQUEUE_STATES=F expect_refusal 'still in the queue' submit
await has_a_record 1
kill -KILL "$(<pid-1)"
await has_a_record 3
scancel --batch --signal USR1 "$(<array)_3"
await queue_is_empty
grep --quiet resuming "$folder/shard-3.log" || fail "shard 3 was not requeued"
[[ $(grep --count 'slurm.sh: job' "$folder/shard-4.log") == 2 ]] || fail "shard 4 was not requeued"
grep --quiet 'rerun shard 1/4 with' "$folder/merge.log" || fail "the merge did not miss shard 1 alone"
[[ ! -s $folder/count ]] || fail "a part was given as the count"

echo "The same command finishes shard 1."
submit 2>&1 | tee submission
grep --quiet 'shards 1 of 4' submission || fail "more than shard 1 was submitted"
expect_count 4968057848
grep --quiet resuming "$folder/shard-1.log" || fail "shard 1 did not resume"

echo "A finished folder gives its count, but not for another board."
[[ $(submit) == 4968057848 ]] || fail "the count was not printed"
expect_refusal 'use another folder' submit 18

echo "A unit that an audit has found false sends its shard back to work."
forge_last_record "$folder/shard-2.journal"
if "$queens" audit "$folder/shard-2.journal" --unit "$unit" >/dev/null 2>&1; then fail "the audit passed"; fi
submit 2>&1 | tee submission
grep --quiet 'shards 2 of 4' submission || fail "shard 2 alone was not submitted"
expect_count 4968057848

echo "A folder keeps its method and plan, even if only its journals name them, and loses no file."
folder=$work/old
mkdir "$folder"
echo "4 shards of '16'" >"$folder/request"
head -n 1 "$fixtures/families-16.journal" >"$folder/shard-2.journal"
"$queens" 16 --shard 2/4 --journal "$folder/shard-2.journal"
: >"$folder/shard-3.journal"
printf 'Dear diary' >"$folder/shard-4.journal"
expect_refusal 'shard-4.journal is not a journal' submit 16
[[ $(<"$folder/shard-4.journal") == 'Dear diary' ]] || fail "a file was overwritten"
rm "$folder/shard-4.journal"
submit 16
expect_count 14772512

echo "An audit's shards confirm it."
slurm_sh 4 -- audit
expect_count 14772512
grep --quiet '100.0% of the work is confirmed' "$folder/merge.log" || fail "some is not confirmed"

echo "More shards than an array holds take turns, and the merge asks for no resources of theirs but the cards."
folder=$work/picture
printf '%s\n' ...Q.... ........ ........ ........ ........ ........ ........ ........ >board.txt
: >calls
SBATCH_MEM_PER_CPU=800 SBATCH_EXCLUSIVE=exclusive SLURM_MEM_PER_NODE=7 \
    slurm_sh 6%1 --hold --quiet -M far -p other -c2 --gres card:1 --time=5:00:00 -- --board board.txt
sed -i 1s/...Q/Q.../ board.txt
squeue --all --noheader --sort i --format '%K %P %C %m %l %b %E' |
    sed 's/ *([^)]*)//g; s/:[0-9]*_[*]//g; s/gres[:/]//' >queue
diff - queue <<END || fail "other jobs were submitted"
1-4%1 other 2 800M 5:00:00 card:1
1-2%1 other 2 800M 5:00:00 card:1 afterany
N/A other 1 1G 10:00 card:1 afterany,afterany
END
scontrol release "$(squeue --all --noheader --format %F | paste --serial --delimiters ,)"
expect_count 18
grep --quiet 'memory 1200MiB --shard 6/6' calls || fail "shard 6 did not take its own memory"
if grep '^s' calls | grep -v '^[a-z]* --clusters far'; then fail "a command missed the cluster"; fi
if grep '^squeue' calls | grep -v -- --all; then fail "squeue may miss hidden partitions"; fi

echo "An edited board is refused."
expect_refusal 'use another folder' slurm_sh 6 -- --board board.txt
[[ $(slurm_sh 6 -- 8 --queen 1,4) == 18 ]] || fail "the count was not printed"
expect_refusal '64%10' slurm_sh 6 --array=%10 -- 8 --queen 1,4
echo "The Slurm test passed."
