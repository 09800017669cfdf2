#!/usr/bin/env bash
# Checks the back ends that this CPU cannot run, under QEMU: one x86-64 binary on a CPU without AVX
# and on one without AVX-512, and the kernels' tests on 64-bit Arm.
#
# It runs on x86-64 Linux. It needs Debian's qemu-user, gcc-aarch64-linux-gnu and
# libc6-dev-arm64-cross, and Rust's target aarch64-unknown-linux-gnu.
#
# Usage: scripts/emulate.sh [x86] [arm]
set -euo pipefail
cd "$(dirname "$0")/.."

check_x86() {
    cargo build --release --locked
    local queens=${CARGO_TARGET_DIR:-target}/release/queens pair cpu simd method output
    for pair in Nehalem:portable Haswell:avx2; do
        cpu=${pair%:*} simd=${pair#*:}
        for method in bitmask colour-split families; do
            output=$(qemu-x86_64 -cpu "$cpu,check=off" "$queens" 14 --method "$method" --no-journal --json)
            echo "$cpu: $output"
            [[ $output == *'"count":"365596"'* && $output == *"\"simd\":\"$simd\""* ]]
        done
        # A table compares each of its counts with the published one.
        qemu-x86_64 -cpu "$cpu,check=off" "$queens" table 15..17 --no-journal
    done
}

check_arm() {
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'
    cargo test --locked --no-default-features --target aarch64-unknown-linux-gnu \
        --lib --test counting -- --skip estimates --skip beyond_32_bits
}

(($#)) || set -- x86 arm
for part; do
    case $part in
    x86) check_x86 ;;
    arm) check_arm ;;
    *)
        echo "usage: scripts/emulate.sh [x86] [arm]" >&2
        exit 2
        ;;
    esac
done
