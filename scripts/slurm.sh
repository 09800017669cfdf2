#!/usr/bin/env bash
# Counts or audits a board on a Slurm cluster: job arrays of shards, and a job that merges their journals.
# Slurm runs a copy of this script for each job, with --shard-job or --merge-job first.
set -euo pipefail
shopt -s nullglob

# These would filter the answers of squeue.
unset "${!SQUEUE_@}"

# The cluster that was asked for, if any.
cluster=

usage() {
    cat <<'END'
Usage: slurm.sh FOLDER SHARDS[%AT-ONCE] [SBATCH OPTION...] -- N [COUNT OPTION...]
       slurm.sh FOLDER SHARDS[%AT-ONCE] [SBATCH OPTION...] -- audit [AUDIT OPTION...]

Submits the shards that FOLDER lacks, and a job that writes their sum to FOLDER/count.
With `audit` the shards compute their units again, to confirm them.
Run it again to finish what is missing. Once nothing is, it prints the count.
Every node must see FOLDER and the command, which is $QUEENS or else `queens` on the PATH.

Example: slurm.sh q26 64%10 --cpus-per-task=32 --mem=16G --time=30:00 -- 26
END
}

fail() {
    echo "slurm.sh: $2" >&2
    exit "$1"
}

# Runs one of Slurm's commands on the right cluster, without the heading that this can bring.
slurm() {
    "$1" ${cluster:+--clusters "$cluster"} "${@:2}" | sed '/^CLUSTER: /d'
}

jobs_in_queue() {
    SLURM_TIME_FORMAT=%s slurm squeue --all --noheader "$@"
}

recorded_units() {
    grep --count --text --no-messages '^unit ' "$1" || true
}

# Three quarters of the job's memory, in MiB, or 0 if Slurm sets no limit.
memory_for_lists() {
    echo $((${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * SLURM_CPUS_ON_NODE))} * 3 / 4))
}

# The seconds until a minute before the job's end, or half of those left if they are few. It is 0
# if no end is known.
seconds_to_count() {
    local end left
    end=$(jobs_in_queue --jobs "$1" --format %e) || true
    if [[ $end =~ ^[0-9]+$ ]]; then
        left=$((end - $(date +%s)))
        echo $((left > 120 ? left - 60 : left > 2 ? left / 2 : 1))
    else
        echo 0
    fi
}

shard_job() {
    # Slurm's warning of the time limit may come before this script runs, after a long prolog. So
    # the job also keeps its own time.
    local counter=''
    trap '[[ -z $counter ]] || kill -TERM "$counter" || true' USR1

    local queens=$1 folder=$2 shards=$3 shard=$(($4 + SLURM_ARRAY_TASK_ID))
    cluster=$5
    shift 5
    local job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID journal=$folder/shard-$shard.journal
    exec >>"$folder/shard-$shard.log" 2>&1
    echo "slurm.sh: job $job on $HOSTNAME"

    local memory before seconds status=0
    memory=$(memory_for_lists)
    if ((memory > 0)) && [[ " $*" != *" --memory"* ]]; then
        set -- "$@" --memory "${memory}MiB"
    fi
    before=$(recorded_units "$journal")
    seconds=$(seconds_to_count "$job")
    RAYON_NUM_THREADS=$SLURM_CPUS_ON_NODE timeout --foreground --preserve-status "$seconds" \
        "$queens" "$@" --shard "$shard/$shards" --journal "$journal" &
    counter=$!
    # The signal ends the first wait early.
    wait "$counter" || true
    wait "$counter" || status=$?

    # Slurm requeues after preemption or a node's failure, but not at the time limit. A job that
    # recorded nothing in its time would go round for ever, and a cancelled one would come back.
    if ((status == 143 && $(recorded_units "$journal") + 0 > before + 0)) &&
        [[ $(jobs_in_queue --jobs "$job" --format %T) == RUNNING ]]; then
        slurm scontrol requeue "$job"
    fi
    exit "$status"
}

merge_job() {
    local queens=$1 folder=$2
    exec "$queens" merge --time "$folder"
}

# Sorts the options for sbatch into shard_options, merge_options and cluster. The merge gets those
# that say where and for whom a job runs. Of the resources it gets only GPUs, since a partition that
# has them may refuse a job that asks for none.
sort_options() {
    local name value has_memory=${SBATCH_MEM_PER_NODE:-}${SBATCH_MEM_PER_CPU:-}
    cluster=${SBATCH_CLUSTERS:-${SLURM_CLUSTERS:-}}
    while (($# > 0)); do
        case $1 in
        --*=*) name=${1%%=*} value=${1#*=} ;;
        -[!-]?*) name=${1:0:2} value=${1:2} ;;
        *) name=$1 value=${2:-} ;;
        esac
        case $name in
        -a | --ar*) fail 2 "the script sets the array; for at most 10 of 64 shards at once, give 64%10" ;;
        -Q | --qu*) ;; # It would hide the job's number.
        -W | --wait) merge_options+=(--wait) ;;
        -M | --cluster | --clusters)
            cluster=$value
            [[ $1 != "$name" ]] || shift
            ;;
        -[ACDGpqx] | --acco* | --chdir | --comment | --constraint | --exclude | --export | --gres | \
            --gpus | --gpus-per-node | --gpus-per-task | --mail-* | --part* | --qos | --res* | --wckey)
            merge_options+=("$name" "$value")
            shard_options+=("$1")
            ;;
        *)
            [[ $name != --mem && $name != --mem-per-* ]] || has_memory=1
            shard_options+=("$1")
            ;;
        esac
        shift || fail 2 "$name needs a value"
    done
    [[ $cluster != *,* && $cluster != all ]] ||
        fail 2 "name one cluster, since the jobs depend on each other"
    # A cluster that does not count memory refuses a job that asks for any.
    [[ -z $has_memory ]] || merge_options+=(--mem 1G)
}

# The most tasks for one array. Beyond 10,000 their list could be too long for a command line.
largest_array() {
    local config most=10000
    config=$(slurm scontrol show config) || exit 1
    if [[ $config =~ MaxArraySize\ *=\ *([0-9]+) ]]; then
        most=$((BASH_REMATCH[1] - 1 < most ? BASH_REMATCH[1] - 1 : most))
    fi
    if [[ $config =~ max_array_tasks=([0-9]+) ]]; then
        most=$((BASH_REMATCH[1] < most ? BASH_REMATCH[1] : most))
    fi
    ((most > 0)) || fail 1 "this cluster takes no job arrays"
    echo "$most"
}

# Ascending numbers, each less $1, as --array takes them: 2-4,7.
ranges() {
    local offset=$1 number list='' last=-1
    for number in "${@:2}"; do
        if ((number != last + 1)); then
            list+=,$((number - offset))
        elif [[ ${list##*,} == *-* ]]; then
            list=${list%-*}-$((number - offset))
        else
            list+=-$((number - offset))
        fi
        last=$number
    done
    echo "${list#,}"
}

# Only those of sbatch's variables reach the merge whose options do.
forget_resources() {
    local variable
    for variable in "${!SBATCH_@}"; do
        [[ $variable =~ ^SBATCH_(ACCOUNT|CONSTRAINT|EXPORT|PARTITION|QOS|RESERVATION|WCKEY)$ ||
            $variable =~ ^SBATCH_(GRES|GPUS|GPUS_PER_NODE|GPUS_PER_TASK)$ ]] || unset "$variable"
    done
}

submit() {
    [[ $# -ge 2 ]] || fail 2 "give a folder, the number of shards, -- and the board; see --help"
    [[ $2 =~ ^([1-9][0-9]*)(%[1-9][0-9]*)?$ ]] ||
        fail 2 "the number of shards must be 1 or more, as in 64 or 64%10, not '$2'"
    local folder=$1 shards=${BASH_REMATCH[1]} throttle=${BASH_REMATCH[2]} options=() queens
    shift 2
    while [[ $# -gt 0 && $1 != -- ]]; do
        options+=("$1")
        shift
    done
    [[ $# -ge 2 ]] || fail 2 "the board must follow --, as in: slurm.sh q26 64 -- 26"
    shift
    local shard_options=() merge_options=()
    sort_options "${options[@]}"
    queens=$(command -v "${QUEENS:-queens}") || fail 2 "cannot find queens; set QUEENS to its path"
    command -v sbatch >/dev/null || fail 2 "cannot find sbatch; run this where Slurm takes jobs"
    mkdir -p -- "$folder"
    folder=$(realpath -- "$folder")

    local name queued
    name=queens-$(cksum <<<"$folder" | cut -d ' ' -f 1)
    queued=$(jobs_in_queue --me --name "$name" --format %i)
    [[ -z $queued ]] || fail 1 "jobs named $name are still in the queue for $folder"

    local answer words missing
    [[ $1 == audit ]] || set -- count "$@"
    answer=$("$queens" folder "$folder" "$shards" "$@")
    { read -ra words && read -r missing; } <<<"$answer"
    if [[ -z $missing ]]; then
        "$queens" merge "$folder" | tee "$folder/count"
        return
    fi
    : >"$folder/count"
    submit_jobs
}

# Submits the missing shards and their merge, by the variables of submit.
submit_jobs() {
    # Slurm sets only one of these for a job, so that of an enclosing job could pass for its own.
    unset SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU
    # In the name of a log, Slurm gives % a meaning.
    local logs=${folder//%/%%} size shard index groups=() job jobs='' turn=() status=0
    local common=(--parsable --job-name "$name" --nodes 1 --ntasks 1 --requeue)
    size=$(largest_array)
    for shard in $missing; do
        groups[(shard - 1) / size]+=" $shard"
    done
    for index in "${!groups[@]}"; do
        # A task's number is its shard's, less the offset.
        local offset=$((index * size)) group
        read -ra group <<<"${groups[index]}"
        job=$(slurm sbatch "${shard_options[@]}" "${common[@]}" "${turn[@]}" \
            --array "$(ranges "$offset" "${group[@]}")$throttle" --signal B:USR1@60 \
            --open-mode append --output "$logs/slurm.log" \
            "$0" --shard-job "$queens" "$folder" "$shards" "$offset" "$cluster" "${words[@]}") || true
        job=${job%;*}
        if [[ ! $job =~ ^[0-9]+$ ]]; then
            [[ $jobs ]] || fail 1 "sbatch gave no job number"
            echo "slurm.sh: sbatch took no shard above $offset; run this again when the others end" >&2
            status=1
            break
        fi
        echo "slurm.sh: job $job counts shards $(ranges 0 "${group[@]}") of $shards" >&2
        jobs+=:$job
        # A throttle holds for one array, so they take turns.
        [[ -z $throttle ]] || turn=(--dependency "afterany:$job")
    done

    forget_resources
    job=$(slurm sbatch "${merge_options[@]}" "${common[@]}" --time 10 --dependency "afterany$jobs" \
        --open-mode truncate --output "$logs/count" --error "$logs/merge.log" \
        "$0" --merge-job "$queens" "$folder") || status=$?
    [[ $job ]] || fail 1 "sbatch took no job for the merge; run this again when the shards end"
    echo "slurm.sh: job ${job%;*} merges them into $folder/count" >&2
    return "$status"
}

case ${1:-} in
-h | --help) usage ;;
--shard-job) shard_job "${@:2}" ;;
--merge-job) merge_job "${@:2}" ;;
*) submit "$@" ;;
esac
