#!/usr/bin/env bash
# Checks and times the GPU engine on a machine with a card, and prints one Markdown report. After the
# build it takes under ten minutes: a step that runs out of time is reported as such.
#
# Usage: scripts/card.sh [TUNING...] > card.md
#
# Each TUNING is a value of QUEENS_GPU_TUNING to try, such as memory=6GB,stride=16. The variable itself
# applies to every step. These change the rest:
#
#   GPU       as for --gpu [all]           QUEENS    a binary to use, instead of building one
#   CHECK     the boards to check [0..21]  TIME      the boards to time [22 23 24 25]
#   ESTIMATE  the boards to estimate [26 27 28 29 30]
#   SWEEP     the board whose estimate compares the tunings [27]
#   BUDGET    the time of each estimate [12s]
#
# It needs jq, and timeout from the GNU core utilities.
# The status is 1 if a count is wrong, a step fails, or the check does not finish.
set -euo pipefail

readonly ALL_SECONDS=570 TIMED_OUT=124
step_seconds=75
engines=(--gpu "${GPU:-all}" --threads 0)
status=0

if [[ -z ${QUEENS:-} ]]; then
    cd "$(dirname "$0")/.."
    cargo build --release --locked --features gpu
    QUEENS=${CARGO_TARGET_DIR:-target}/release/queens
fi
SECONDS=0

# Runs queens on the GPUs, and prints a table's row: the label, and what the filter makes of the JSON.
step() {
    local label=$1 filter=$2 limit=$((ALL_SECONDS - SECONDS)) json code=$TIMED_OUT
    shift 2
    ((limit < step_seconds)) || limit=$step_seconds
    if ((limit > 0)); then
        json=$(timeout "$limit" "$QUEENS" "$@" "${engines[@]}" --json) && code=0 || code=$?
    fi
    case $code in
        0) echo "| $label | $(jq -r "def rounded: . * 1000 | round / 1000; $filter" <<<"$json") |" ;;
        "$TIMED_OUT") echo "| $label | out of time | |" ;;
        *) echo "| $label | FAILED with status $code | |" && status=1 ;;
    esac
    last_code=$code
}

estimate() {
    step "$1" '"\(.wall_seconds | rounded) | \(.wall_seconds_low | rounded) to \(.wall_seconds_high | rounded)"' \
        estimate "$2" --budget "${BUDGET:-12s}" --seed 1
}

section() {
    printf '\n## %s\n\n| %s |\n|---|--:|--:|\n' "$1" "$2"
}

# A choice of GPUs that is refused ends the script here.
"$QUEENS" 1 --no-journal "${engines[@]}" >/dev/null
printf '# %s, %s\n\n' "$("$QUEENS" --version)" "$(date -u +%F)"
"$QUEENS" devices | sed 's/^/    /'
echo
echo "Every step has \`${engines[*]}\`, and the tuning \`${QUEENS_GPU_TUNING:-default}\`."

section "Counts, against the published ones" "n | agrees | seconds"
counted='"\(all(.agrees)) | \(map(.seconds) | add | rounded)"'
step "${CHECK:=0..21}" "$counted" table "$CHECK" --no-journal
((last_code == 0)) || status=1

section "Projections from samples" "n | seconds | 95% interval"
for size in ${ESTIMATE-26 27 28 29 30}; do
    estimate "$size" "$size"
done

if (($#)); then
    section "Tunings, projected for n = ${SWEEP:=27}" "tuning | seconds | 95% interval"
    for tuning in "" "$@"; do
        QUEENS_GPU_TUNING=${QUEENS_GPU_TUNING:-},$tuning estimate "${tuning:-as above}" "$SWEEP"
    done
fi

# Last, so that the largest board has all the time that is left.
section "Timed counts" "n | agrees | seconds"
step_seconds=$ALL_SECONDS
for size in ${TIME-22 23 24 25}; do
    step "$size" "$counted" table "$size..$size" --no-journal
done
exit "$status"
