#!/usr/bin/env bash
# Counts or audits a board on machines that share no disk. GNU parallel hands out the shards, and each new
# line of a machine's journal comes back at once, so one that vanishes loses only the units under way.
set -euo pipefail

usage() {
    cat <<'END'
Usage: ssh.sh FOLDER SHARDS HOSTS_FILE -- N [COUNT OPTION...]
       ssh.sh FOLDER SHARDS HOSTS_FILE -- audit [AUDIT OPTION...]

Runs the shards that FOLDER lacks, one at a time on each machine, and prints the count.
With `audit` it computes the units again, until all are confirmed. Run it again to finish what is left.
HOSTS_FILE has a line [USER@]HOST[:PORT] for each machine, and may change meanwhile.
The machines get a copy of $QUEENS, or else of `queens` on the PATH, unless $REMOTE_QUEENS names their own.

Example: ssh.sh q26 200 hosts.txt -- 26
END
}

fail() {
    echo "ssh.sh: $2" >&2
    exit "$1"
}

# What a machine does. A unit that an audit finds false is a result, so no other machine must try again.
# An audit that adds no record has failed, so another does.
# shellcheck disable=SC2016
job='shard=$1/$2 journal=shard-$1.journal; shift 2
lines=$(wc -l <"$journal")
"$@" --shard "$shard" --journal "$journal" >&2 &
tail -n "+$((lines + 1))" --pid $! --sleep-interval 0.2 --follow "$journal"
wait $! && { [ "$2" != audit ] || tail -n "+$((lines + 1))" "$journal" | grep -q "^unit "; } ||
    { [ "$2" = audit ] && grep -q "^doubt " "$journal"; }'

# Parallel takes a carriage return, a space or a comment for a part of a host's name. To `:`, its name for
# this machine, it would copy nothing.
tidy_hosts() {
    sed -E 's/^\xef\xbb\xbf//; s/\r/\n/g' "$hosts" | sed -E 's/#.*//; s/^\s+|\s+$//g; s/^:$/localhost/; /^$/d' >.hosts.new
    [[ ! -s .hosts.new ]] || cmp --silent .hosts.new .hosts || mv .hosts.new .hosts
}

# Appends each line to its shard's journal. A broken connection can leave half a line, which then stands
# before the next one's tag.
gather() {
    local line tagged=$'\t([0-9]+)\t([^\t]*)$'
    while IFS= read -r line; do
        [[ ! $line =~ $tagged ]] || echo "${BASH_REMATCH[2]}" >>"shard-${BASH_REMATCH[1]}.journal"
    done
}

# Tries each of these shards, if need be on every machine. It runs in the folder.
run_shards() {
    local file shard copy=()
    for shard; do
        # A journal must end in a whole line, and its machine must see the doubts that stand beside it.
        file=shard-$shard.journal
        : >>"$file"
        [[ ! -s $file || ! $(tail --bytes 1 "$file") ]] || sed -i '$d' "$file"
        [[ ! -f $file.doubts ]] || { cat "$file.doubts" >>"$file" && rm "$file.doubts"; }
    done
    [[ ${REMOTE_QUEENS:-} ]] || copy=(--transferfile .queens)
    printf '%s\n' "$@" | {
        parallel --plain --sshloginfile ./.hosts --jobs 1 --retries $(($(wc -l <.hosts) + 1)) \
            --ssh "${PARALLEL_SSH:-ssh} -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=20" \
            --workdir ".cache/queens/$(cksum <<<"$HOSTNAME $folder" | cut -d ' ' -f 1)" \
            "${copy[@]}" --transferfile 'shard-{}.journal' --joblog +jobs.log --line-buffer --tagstring '\t{}' \
            --quote sh -c "$job" sh {} "$shards" "${REMOTE_QUEENS:-./.queens}" "${words[@]}" \
            2>>ssh.log {lock}<&- || true
    } | gather
}

# Sets the words of a shard's command, and the shards that are left. The answer changes with any progress.
ask() {
    answer=$("$queens" folder "$folder" "$shards" "$@")
    { read -ra words && read -ra left; } <<<"$answer"
}

[[ ${1:-} != -h && ${1:-} != --help ]] || { usage && exit; }
[[ $# -ge 5 && $4 == -- ]] || fail 2 "give a folder, the number of shards, a file of hosts, -- and the board; see --help"
[[ $2 =~ ^[1-9][0-9]*$ ]] || fail 2 "the number of shards must be 1 or more, not '$2'"
[[ -f $3 ]] || fail 2 "cannot find the file of hosts $3"
queens=$(command -v "${QUEENS:-queens}") || fail 2 "cannot find queens; set QUEENS to its path"
hash parallel rsync ssh flock || fail 2 "install GNU parallel, rsync, ssh and flock"
mkdir -p -- "$1"
folder=$(realpath -- "$1") shards=$2 hosts=$(realpath -- "$3") queens=$(realpath -- "$queens")
shift 4
[[ $1 == audit ]] || set -- count "$@"
exec {lock}<"$folder"
flock --nonblock "$lock" || fail 1 "another ssh.sh is at work in $folder"
ask "$@"

cd "$folder"
trap 'rm -f .queens .hosts .hosts.new; kill ${watcher:-} 2>/dev/null || true' EXIT
trap 'exit 130' INT
: >.hosts && tidy_hosts
[[ -s .hosts ]] || fail 2 "$hosts names no machine"
while sleep 1 && kill -0 $$; do tidy_hosts || true; done {lock}<&- >/dev/null 2>&1 &
watcher=$!
install "$queens" .queens
while ((${#left[@]} > 0)); do
    echo "ssh.sh: ${#left[@]} of $shards shards are left; \`queens status $folder\` says how they go" >&2
    before=$answer
    run_shards "${left[@]}"
    ask "${words[@]}"
    if [[ $answer == "$before" && ${words[0]} == audit && $answer != "${stalled:-}" ]]; then
        # A machine may have recounted its own units, which confirms nothing. It will not do so again.
        stalled=$answer
    elif [[ $answer == "$before" ]]; then
        tail -n 5 ssh.log >&2
        [[ ${words[0]} != audit ]] || echo "ssh.sh: only another machine or engine confirms a unit" >&2
        fail 1 "no machine could add to the ${#left[@]} shards that are left; see $folder/ssh.log"
    fi
done
"$queens" merge "$folder" | tee count
