#!/usr/bin/env bash
# Counts a board on a Slurm cluster: a job array of shards, and a job that merges their journals.
# Slurm runs a copy of this script for each job, with --shard-job or --merge-job first.
set -euo pipefail
shopt -s nullglob

usage() {
    cat <<'END'
Usage: slurm.sh FOLDER SHARDS [SBATCH OPTION...] -- N [COUNT OPTION...]

Submits the shards that FOLDER lacks, and a job that writes their sum to FOLDER/count.
Run it again to finish what is missing. Once nothing is, it prints the count.
Every node must see FOLDER and the command, which is $QUEENS or else `queens` on the PATH.

Example: slurm.sh q26 64 --cpus-per-task=32 --mem=16G --time=12:00:00 -- 26
END
}

fail() {
    echo "slurm.sh: $2" >&2
    exit "$1"
}

recorded_units() {
    grep --count --text --no-messages '^unit ' "$1" || true
}

# Three quarters of the job's memory, in MiB, or 0 if Slurm sets no limit.
memory_for_lists() {
    echo $((${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * SLURM_CPUS_ON_NODE))} * 3 / 4))
}

shard_job() {
    local queens=$1 folder=$2 shards=$3
    shift 3
    local journal=$folder/shard-$SLURM_ARRAY_TASK_ID.journal
    local memory before counter out_of_time='' status=0
    memory=$(memory_for_lists)
    if ((memory > 0)) && [[ " $*" != *" --memory"* ]]; then
        set -- "$@" --memory "${memory}MiB"
    fi
    before=$(recorded_units "$journal")

    RAYON_NUM_THREADS=$SLURM_CPUS_ON_NODE "$queens" count "$@" --time --progress plain \
        --shard "$SLURM_ARRAY_TASK_ID/$shards" --journal "$journal" &
    counter=$!
    trap 'out_of_time=1; kill -TERM "$counter" || true' USR1
    # The signal ends the first wait early.
    wait "$counter" || true
    wait "$counter" || status=$?

    # Slurm requeues after preemption or a node's failure, but not at the time limit. A job that
    # recorded nothing in its time would go round for ever, and a cancelled one would come back.
    local job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
    if [[ $out_of_time ]] && ((status != 0 && $(recorded_units "$journal") + 0 > before + 0)) &&
        [[ $(squeue --noheader --jobs "$job" --format %T) == RUNNING ]]; then
        scontrol requeue "$job"
    fi
    exit "$status"
}

merge_job() {
    local queens=$1 folder=$2
    exec "$queens" merge --time "$folder"/shard-*.journal
}

# The shards to submit, as --array takes them, or nothing if the count is finished.
missing_shards() {
    local queens=$1 status
    shift
    status=$("$queens" merge --json "$@") || [[ $status ]] || exit 1
    sed -E 's/.*"rerun":\[([^]]*)\].*/\1/; s/"([0-9]+)\/[0-9]+"/\1/g' <<<"$status"
}

submit() {
    [[ $# -ge 2 ]] || fail 2 "give a folder, the number of shards, -- and the board; see --help"
    local folder=$1 shards=$2 options=() journals=() queens file
    shift 2
    [[ $shards =~ ^[1-9][0-9]*$ ]] || fail 2 "the number of shards must be 1 or more, not '$shards'"
    while [[ $# -gt 0 && $1 != -- ]]; do
        options+=("$1")
        shift
    done
    [[ $# -ge 2 ]] || fail 2 "the board must follow --, as in: slurm.sh q26 64 -- 26"
    shift
    queens=$(command -v "${QUEENS:-queens}") || fail 2 "cannot find queens; set QUEENS to its path"
    command -v sbatch >/dev/null || fail 2 "cannot find sbatch; run this where Slurm takes jobs"
    mkdir -p -- "$folder"
    folder=$(realpath -- "$folder")

    local name queued
    name=queens-$(cksum <<<"$folder" | cut -d ' ' -f 1)
    queued=$(squeue --me --noheader --name "$name")
    [[ -z $queued ]] || fail 1 "jobs named $name are still in the queue for $folder"

    # A journal that was cut off within its first line says nothing of the count.
    for file in "$folder"/shard-*.journal; do
        if read -r _ <"$file"; then journals+=("$file"); fi
    done

    # The jobs get the board and the method spelled out, and those must be the journals' own.
    local array=1-$shards request words held='' refusal
    ((${#journals[@]} == 0)) || held=$(<"$folder/request")
    refusal="$folder holds $held; ask for the same, or use another folder"
    [[ -z $held || $held == "$shards shards of "* ]] || fail 2 "$refusal"
    if ! request=$("$queens" count "$@" --dry-run --shard "1/$shards" \
        --journal "${journals[0]:-$folder/shard-1.journal}"); then
        [[ -z $held ]] || fail 2 "$refusal"
        exit 2
    fi
    read -ra words <<<"$request"
    if [[ $held ]]; then
        array=$(missing_shards "$queens" "${journals[@]}")
        if [[ -z $array ]]; then
            "$queens" merge "${journals[@]}" | tee "$folder/count"
            return
        fi
    fi
    echo "$shards shards of $request" >"$folder/request"

    # In the name of a log, Slurm gives % a meaning.
    local logs=${folder//%/%%} shard_jobs merge
    options+=(--parsable --job-name "$name" --nodes 1 --ntasks 1 --requeue)
    shard_jobs=$(sbatch "${options[@]}" --array "$array" --signal B:USR1@60 --open-mode append \
        --output "$logs/shard-%a.log" \
        "$0" --shard-job "$queens" "$folder" "$shards" "${words[@]}")
    merge=$(sbatch "${options[@]}" --dependency "afterany:${shard_jobs%;*}" --open-mode truncate \
        --output "$logs/count" --error "$logs/merge.log" "$0" --merge-job "$queens" "$folder")
    echo "slurm.sh: job ${shard_jobs%;*} counts shards $array of $shards," \
        "and job ${merge%;*} merges them into $folder/count" >&2
}

case ${1:-} in
-h | --help) usage ;;
--shard-job) shard_job "${@:2}" ;;
--merge-job) merge_job "${@:2}" ;;
*) submit "$@" ;;
esac
