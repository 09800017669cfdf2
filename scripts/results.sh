#!/usr/bin/env bash
# Regenerates results/. Each part has a folder there, which is replaced only when the part succeeds,
# and results/README.md is made from all the folders.
# shellcheck disable=SC2016 # Backquotes are Markdown's, and dollar signs in single quotes are jq's.
set -euo pipefail

usage() {
    cat <<'END'
Usage: scripts/results.sh [PART...]

Parts (default: counts, audit, rows, estimates, score, bench, and peers if PEER_NAME is set):
  counts     The table from n = 0 to LAST. It resumes from its journals.
  audit      An audit of the published journal of the last count
  rows       Edge rows of OEIS A059963. It resumes from its journals.
  estimates  The sizes beyond the counts, up to n = 30
  score      This machine's score, shown beside those in others/*.json
  bench      The methods, the threads and the back ends
  peers      A side-by-side run with one other program. The runs with others stay.
  readme     Only README.md, which every other part also rewrites

Environment:
  LAST              The last size to count [the last in the results]
  JOURNALS          The folder of the counts' journals [journals, in the checkout]
  AUDIT_BUDGET      The time for the audit [30min]
  ROWS              The sizes whose edge rows are counted, such as '23 24' [those in the results, or 23]
  FIRST_ESTIMATE    The first size to estimate [the one after the counts]
  BUDGET, SEED      The time for each estimate [1min], and their seed [1]
  SCORE_TIME        The time for the score [1min]
  BENCH_OPTIONS     Options for the part bench [--time-limit 10s --runs 5 --reach 22]
  PEER_NAME         The other program's name
  PEER_COMMAND      Its command, with {n} and perhaps {threads}. It is published, so put it on PATH
  PEER_DESCRIPTION  Its source, commit, compiler and settings, in Markdown
  PEER_OPTIONS      Options for the part peers [--methods colour-split --sizes 16..19 --time-limit 30min]
  QUEENS            The command to measure [built from the checkout]
  RESULTS           The folder to write [results, in the checkout]

It needs Linux, jq and xz.
END
}

fail() {
    echo "results.sh: $*" >&2
    exit 2
}

# Runs the command under test, and records its words for the README.
queens() {
    local word line=queens
    for word; do
        if [[ $word =~ ^[[:alnum:].,_/-]+$ ]]; then line+=" $word"; else line+=" ${word@Q}"; fi
    done
    echo "$line" | tee -a "$part/commands.txt" >&2
    "$program" "$@"
}

describe_machine() {
    local cpu memory
    cpu=$(LC_ALL=C lscpu | sed -n 's/^Model name: *//p' | paste -sd/)
    memory=$(awk '/^MemTotal/ { printf "%.0f", $2 * 1024 / 1e9 }' /proc/meminfo)
    echo "$cpu ($("$program" 8 --json | jq -r .simd)), usable cores: $(nproc), memory: $memory GB," \
        "$(uname -sm). $("$program" --version)$build, on $(date -u +%F)."
}

# A resumed count has the times of earlier sittings, which may have been on other machines.
name_cpus_of_journals() {
    tar --extract --to-stdout --exclude '*-again.journal' --file "$1" |
        awk '/^queens-journal / { size = $3 } /^sitting / && !/ purpose=audit/ { print size, $0 }' |
        jq -rRn '[inputs
                | capture("^n=(?<n>[0-9]+) .* simd=(?<simd>\\w+) .* cpu=(?<cpu>[\\w.-]+)(.* gpus=(?<gpus>[^ ]+))?")
                | .cpu += " (\(.simd))" + (if .gpus then " with " + (.gpus | gsub("[0-9]+:"; "")) else "" end)]
            | group_by(.cpu)
            | map("\(.[0].cpu) at n = \(map(.n | tonumber) | [min, max] | unique | join(" to "))")
            | "The times come from the journals, whose CPUs are: \(join("; "))."'
}

# Names the journal of size $2 in the folder $1, and that of a second run if there is one.
journals_of() {
    echo "$1/$2.journal"
    if [[ -f $1/$2-again.journal ]]; then echo "$1/$2-again.journal"; fi
}

# The largest size in the results' counts, or $1 if there are none.
last_counted() {
    local counts=$results/counts/counts.json
    if [[ -f $counts ]]; then jq last.n "$counts"; else echo "$1"; fi
}

# The sizes of the results' edge rows, or 23 if there are none.
counted_rows() {
    local times=$results/rows/times.json
    if [[ -f $times ]]; then jq -r 'map(.n) | join(" ")' "$times"; else echo 23; fi
}

# Links the folder $1 as journals, unless its times are another version's.
link_journals() {
    local version
    version=$("$program" --version)
    mkdir -p "$1"
    ln -sfn "$1" journals
    if grep -shP "^sitting (?!.* program=\Q${version#* }\E )" journals/*.journal >/dev/null; then
        fail "$1 has times of another version than $version; move its journals away"
    fi
}

# The measurements. Each runs in a scratch folder, so that no command holds a local path.

measure_counts() {
    local n
    link_journals "$journals"
    queens table "0..$last" --unique --journal journals --json | tee counts/counts.json
    jq -r 'map(del(.gpus)) | (.[0] | keys_unsorted), (.[] | [.[]]) | join(",")' \
        counts/counts.json >counts/counts.csv
    # The new journals go over the published ones, so that a second run made elsewhere stays.
    mkdir -p kept/journals
    if [[ -f $archive ]]; then tar --extract --file "$archive" --directory kept; fi
    # The folder may also hold a larger board that is under way.
    for n in $(seq 0 "$last"); do
        journals_of journals "$n" | xargs cp --target-directory kept/journals
        (cd kept && journals_of journals "$n")
    done | tar --create --xz --owner=0 --group=0 --file counts/journals.tar.xz --directory kept --files-from -
}

measure_audit() {
    local audited
    [[ -f $archive ]] || fail "the part audit needs the journals of the part counts"
    mkdir -p published
    tar --extract --file "$archive" --directory published
    mapfile -t audited < <(journals_of published/journals "$(last_counted "$last")")
    queens audit "${audited[@]}" --budget "${AUDIT_BUDGET:-30min}" --report audit/report.md |
        tee audit/summary.txt
}

measure_rows() {
    local n journal kept=()
    link_journals "$journals/rows"
    for n in "${rows[@]}"; do
        queens squares "$n" --row 1 --journal journals --format csv | tee "rows/$n.csv"
        queens squares "$n" --row 1 --journal journals --format bfile >>rows/b059963.txt
        for journal in "journals/$n"-r01c??.journal; do
            kept+=("$journal")
            "$program" merge "$journal" --json >>squares.json
        done
    done
    jq --slurp 'group_by(.n) | map({n: .[0].n, core_seconds: (map(.core_seconds) | add)})' \
        squares.json >rows/times.json
    tar --create --xz --owner=0 --group=0 --file rows/journals.tar.xz "${kept[@]}"
}

measure_estimates() {
    local n first=${FIRST_ESTIMATE:-$(($(last_counted "$last") + 1))}
    for ((n = first; n <= 30; n++)); do
        queens estimate "$n" --budget "${BUDGET:-1min}" --seed "${SEED:-1}" --json
    done | jq --slurp . >estimates/estimates.json
}

measure_score() {
    queens score --time "${SCORE_TIME:-1min}" --json | jq . >score/score.json
}

measure_bench() {
    local options
    read -ra options <<<"${BENCH_OPTIONS---time-limit 10s --runs 5 --reach 22}"
    queens bench "${options[@]}" --output bench | tee bench/report.txt
}

measure_peers() {
    local options
    read -ra options <<<"${PEER_OPTIONS---methods colour-split --sizes 16..19 --time-limit 30min}"
    echo "**$PEER_NAME:** $PEER_DESCRIPTION" >"$part/peer.md"
    queens bench --parts peers --peer "$PEER_NAME=$PEER_COMMAND" "${options[@]}" --output "$part" |
        tee "$part/report.txt"
}

# The sections of the README. Each runs in the results folder.

formats='
def digits: if . <= 0 then 0 else
    pow(10; [2 - (log10 | floor), 0] | max) as $scale | . * $scale | round / $scale end;
def time: . as $seconds
    | [[2, 31557600, "years"], [2, 86400, "days"], [2, 3600, "h"], [2, 60, "min"], [1, 1, "s"],
       [0, 0.001, "ms"]]
    | first(.[] | select($seconds >= .[0] * .[1])) | "\($seconds / .[1] | digits) \(.[2])";
def power($exponent): . / pow(10; $exponent) | digits;
def grouped: if . then gsub("(?<digit>\\d)(?=(\\d{3})+$)"; "\(.digit),") else "-" end;
def row: "| " + (map(tostring) | join(" | ")) + " |";
def table($heading): ($heading | row), ($heading | map("--:") | row), (.[] | row);
'

show_counts() {
    cat <<'END'
## Counts

Every count here was computed by this program. It agrees if it equals the value in the
[OEIS](https://oeis.org): [A000170](https://oeis.org/A000170) for all solutions,
[A002562](https://oeis.org/A002562) for the unique ones, and A032522 and A033148 for the symmetric
ones. The time is on the clock, over all sittings, with the search for symmetric solutions.
[counts.csv](counts/counts.csv) adds the symmetry classes. [journals.tar.xz](counts/journals.tar.xz)
has the value of every unit for `queens audit`.

END
    jq -r "$formats"'
        map([.n, (.count, .unique | grouped), {true: "yes", false: "NO", null: "-"}["\(.agrees)"],
            (.seconds | time), .method, (.threads | if . == 0 then "none: GPU" else . end)])
        | table(["n", "solutions", "unique", "agrees", "time", "method", "threads"])
    ' counts/counts.json
}

show_audit() {
    cat <<'END'
## Audit

An [audit](../docs/long-runs.md#audit) of the largest count's published journals. Its
[report](audit/report.md) says what was checked, and how to check more.

END
    printf '```text\n%s\n```\n' "$(<audit/summary.txt)"
}

show_rows() {
    local n
    cat <<'END'
## Edge rows

[A059963](https://oeis.org/A059963) gives the solutions by the column of the top row's queen. The
newest copy that we have seen ends with row 22, from 2004, and we have seen no earlier computation
of a later row. Each square of the left half and the middle was counted by itself, and the rest are
their mirror images. The program gives a row only if it adds up to the published count.
[b059963.txt](rows/b059963.txt) has the terms with their indices, and
[journals.tar.xz](rows/journals.tar.xz) the value of every unit.
END
    for n in $(counted_rows); do
        echo
        jq -r --argjson n "$n" --rawfile row "rows/$n.csv" "$formats"'
            (.[] | select(.n == $n) | "[Row \(.n)](rows/\(.n).csv) took \(.core_seconds | time) of core time.\n"),
            ($row | rtrimstr("\n") | split(",")[:(($n + 1) / 2 | floor)] | to_entries
                | map([([.key + 1, $n - .key] | unique | map(tostring) | join(" or ")), (.value | grouped)])
                | table(["column", "solutions"]))
        ' rows/times.json
    done
}

show_estimates() {
    cat <<'END'
## Estimates

**These are estimates from random samples. This program has not counted these boards.** The
published values are from A000170, and the reported ones from `peterallenwebb/pnqueens` and
`SergeyChere/colorsplit-nqueens`. Ranges are in brackets, and the data is in
[estimates.json](estimates/estimates.json).

END
    jq -r --argjson counted "$(last_counted -1)" "$formats"'
        map(select(.n > $counted) | (.count | log10 | floor) as $e | [
            .n,
            "≈ \(.count | power($e)) (\(.count_low | power($e)) to \(.count_high | power($e)))"
                + " × 10<sup>\($e)</sup>",
            (.published, .reported | grouped),
            "≈ \(.core_seconds | time) (\(.core_seconds_low | time) to \(.core_seconds_high | time))",
            "≈ \(.memory_bytes / 1e9 | digits) GB on \(.threads) threads"
        ])
        | table(["n", "estimated solutions", "published", "reported",
            "projected time on one core", "projected memory"])
    ' estimates/estimates.json
}

show_score() (
    shopt -s nullglob
    cat <<'END'
## Scores

A point is a billionth of Q(27) in a second. The first row is [score.json](score/score.json). Any
others of the same workload are from [others/](others/README.md), where yours is welcome. That folder
also has the reports of GPUs.

END
    # One at a time, since jq skips a byte-order mark only at the start of its input.
    for score in score/score.json others/*.json; do jq . "$score"; done | jq -r --slurp "$formats"'
        def plain: gsub("[^\\w .,@()+-]"; " ");
        .[0].version as $workload | map(select(.version == $workload) | [
            ([.machine.cpu // .machine.architecture, .gpus[].name] | join(" + ") | plain),
            (.simd, .program_version | plain), .threads, (.score | digits),
            (.spread | if . then 100 * . | round | "\(.)%" + (if . > 10 then ", noisy" else "" end) else "-" end),
            (.single_thread_score | digits), "≈ \(.projected_seconds | time)"
        ])
        | table(["machine", "instructions", "version", "threads", "score", "spread", "one thread",
            "projected Q(27)"])
    '
)

show_bench() {
    printf '## Methods, threads and back ends\n\n'
    show_report bench
}

show_peers() {
    printf '## Beside %s\n\n%s\n\n' "${part#peers/}" "$(<"$part/peer.md")"
    show_report "$part"
}

show_report() {
    local name
    for name in methods threads backends peers; do
        if [[ -f $1/$name.svg ]]; then
            printf '![The plot of %s.csv](%s.svg)\n\nData: [%s.csv](%s.csv)\n\n' \
                "$name" "$1/$name" "$name" "$1/$name"
        fi
    done
    printf '```text\n%s\n```\n' "$(<"$1/report.txt")"
}

write_readme() (
    cd "$results"
    {
        printf '# Results\n\n`scripts/results.sh` writes this page, and measures all but what [others/](others/README.md) lists.\n'
        printf '[docs/benchmarking.md](../docs/benchmarking.md) explains the measurements.\n'
        for part in counts audit rows estimates score bench peers/*; do
            [[ -f $part/commands.txt ]] || continue
            echo
            "show_${part%/*}"
            printf '\nThe commands ran on %s\n\n```sh\n%s\n```\n' \
                "$(<"$part/hardware.txt")" "$(<"$part/commands.txt")"
        done
    } >"$scratch/README.md"
    mv "$scratch/README.md" README.md
)

parts=("$@")
((${#parts[@]})) || parts=(counts audit rows estimates score bench ${PEER_NAME:+peers})
for part in "${parts[@]}"; do
    case $part in
    counts | audit | rows | estimates | score | bench | readme) ;;
    peers)
        [[ ${PEER_NAME-} && ${PEER_COMMAND-} && ${PEER_DESCRIPTION-} ]] ||
            fail "the part peers needs PEER_NAME, PEER_COMMAND and PEER_DESCRIPTION"
        ;;
    -h | --help) usage && exit ;;
    *) fail "there is no part '$part'; see --help" ;;
    esac
done
command -v jq >/dev/null || fail "jq is not installed"

root=$(realpath "$(dirname "$0")/..")
results=$(realpath -m "${RESULTS:-$root/results}")
archive=$results/counts/journals.tar.xz
journals=$(realpath -m "${JOURNALS:-$root/journals}")
last=${LAST:-$(last_counted 20)}
read -ra rows <<<"${ROWS:-$(counted_rows)}"
for size in "$last" "${rows[@]}" "${FIRST_ESTIMATE:-0}"; do
    [[ $size =~ ^(0|[1-9][0-9]?)$ ]] || fail "LAST, ROWS and FIRST_ESTIMATE are board sizes, not '$size'"
done
# A b-file's indices must ascend.
mapfile -t rows < <(printf '%s\n' "${rows[@]}" | sort -nu)
for other in "$results"/others/*.json; do
    [[ ! -e $other ]] || jq -e --null-input 'input
        | all(.score, .single_thread_score, .projected_seconds; type == "number" and . > 0)
            and .seconds >= 20 and (.machine.debug_assertions | not)' "$other" &>/dev/null ||
        fail "$other is not the score of a release build over 20 s or more, saved as UTF-8"
done
build=
if [[ ${QUEENS-} ]]; then
    program=$(command -v "$QUEENS") || fail "QUEENS names no program: $QUEENS"
    program=$(realpath "$program")
elif [[ ${parts[*]} != readme ]]; then
    program=$(cd "$root" && cargo build --release --locked --message-format json-render-diagnostics |
        jq -r '.executable // empty')
    build=", built by $(cd "$root" && rustc --version | cut -d' ' -f1,2)"
fi

mkdir -p "$results"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_STATE_HOME=$scratch/state
for part in "${parts[@]}"; do
    if [[ $part != readme ]]; then
        if [[ $part == peers ]]; then part+=/${PEER_NAME//[^[:alnum:]]/-}; fi
        mkdir -p "$part"
        "measure_${part%/*}"
        describe_machine >"$part/hardware.txt"
        if [[ -f $part/journals.tar.xz ]]; then
            name_cpus_of_journals "$part/journals.tar.xz" >>"$part/hardware.txt"
        fi
        mkdir -p "$results/$part"
        rm -rf "${results:?}/$part"
        mv "$part" "$results/$part"
    fi
    write_readme
done
