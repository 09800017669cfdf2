# shellcheck shell=bash disable=SC2154
# What the tests of the scripts share. They set $work and $folder.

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

expect_refusal() {
    if "${@:2}" 2>refusal; then fail "this was taken: ${*:2}"; fi
    grep --quiet "$1" refusal || fail "$(<refusal)"
}

# Adds 8 to the value in a journal's last line, and sets $unit. A gzip file ends with the same CRC-32
# as a line does, and then a length.
forge_last_record() {
    local header value time clock line checksum
    header=$(head -n 1 "$1")
    read -r _ unit value time clock _ < <(tail -n 1 "$1")
    line="unit $unit $((value + 8)) $time $clock"
    checksum=$(printf '%s\n%s' "${header% *}" "$line" | gzip | tail -c 8 | od -An -N4 -tx4 --endian=little)
    sed -i "\$c $line$checksum" "$1"
}
