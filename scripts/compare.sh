#!/usr/bin/env bash
# Times the kernel of families in this checkout against that of a commit, with benches/tables.rs.
# Both must have that benchmark, and the same newest plan.
#
# Usage: scripts/compare.sh COMMIT [SIZE...] [INSTRUCTION_SET...]
set -euo pipefail
cd "$(dirname "$0")/.."

commit=$(git rev-parse --verify "${1:?usage: scripts/compare.sh COMMIT [SIZE...] [INSTRUCTION_SET...]}^{commit}")
shift
folder=target/compare
if [[ ! -d $folder/$commit ]]; then
    rm -rf "$folder/partial"
    mkdir -p "$folder/partial"
    git archive "$commit" | tar -xm -C "$folder/partial"
    # Cargo cannot link two packages of one name and version.
    perl -pi -e 's/^version = .*/version = "0.0.0"/' "$folder/partial/Cargo.toml"
    mv "$folder/partial" "$folder/$commit"
fi
cat >"$folder/Cargo.toml" <<EOF
[package]
name = "compare"
edition = "2024"

[[bin]]
name = "compare"
path = "../../benches/tables.rs"

[dependencies]
queens = { path = "../..", default-features = false }
baseline = { path = "$commit", package = "queens", default-features = false }

[profile.release]
codegen-units = 1
EOF
cp Cargo.lock "$folder"
cd "$folder"
cargo rustc --release --target-dir target -- --cfg baseline --check-cfg 'cfg(baseline)'
target/release/compare "$@"
