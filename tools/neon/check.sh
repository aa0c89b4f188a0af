#!/bin/sh
# Checks the NEON kernels on an x86-64 Debian machine. It builds playout for 64-bit Arm, runs the
# jobs below under qemu-user on the NEON path, and compares each digest with that of the reference
# kernels on this machine.
#
# It needs what `make test` needs, and
#   apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
#   rustup target add aarch64-unknown-linux-gnu
# It installs nothing: Debian's Arm build of HDF5 is unpacked under target/neon.
#
# Usage: cargo build --release && tools/neon/check.sh
set -eu
cd "$(dirname "$0")/../.."
native=$PWD/target/release/playout
triple=aarch64-unknown-linux-gnu
work=$PWD/target/neon
libraries=$work/root/usr/lib/aarch64-linux-gnu

fail() {
    echo "error: $1" >&2
    exit 1
}

# Apt keeps its lists and packages in our folder, and leaves the system's alone.
arm_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$work/apt" \
        -o Dir::State::status=/dev/null -o Dir::Cache="$work/apt" -o Debug::NoLocking=true "$@"
}

unpack_hdf5() {
    mkdir -p "$work/apt/lists/partial" "$work/apt/archives/partial"
    arm_apt update
    arm_apt install --download-only --no-install-recommends libhdf5-dev
    for package in "$work"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$work/root"
    done
    touch "$work/unpacked"
}

# Of the dependencies, only the generator needs to be fast here.
build() {
    flags="-L $libraries/hdf5/serial -C link-arg=-Wl,--allow-shlib-undefined"
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS=$flags \
        cargo build --release --locked --no-default-features --target $triple --target-dir "$work" \
        --config 'profile.release.package."*".opt-level=0' \
        --config 'profile.release.package.rand_chacha.opt-level=3'
}

digest() {
    "$native" show "$1" --format json | sed -n 's/.*"digest": *"\([0-9a-f]*\)".*/\1/p'
}

# Takes the arguments of `playout run`.
compare() {
    rm -f "$scratch"/*
    PLAYOUT_CPU=scalar "$native" run -q "$@" --out "$scratch/scalar.h5" >/dev/null
    PLAYOUT_CPU=neon qemu-aarch64 -L "$work/root" "$work/$triple/release/playout" \
        run -q "$@" --out "$scratch/neon.h5" >/dev/null
    scalar=$(digest "$scratch/scalar.h5")
    [ -n "$scalar" ] && [ "$scalar" = "$(digest "$scratch/neon.h5")" ] ||
        fail "NEON counts differently: $*"
    echo "same digest: $*"
}

[ -x "$native" ] || fail "there is no $native; run \`cargo build --release\` first"
for tool in aarch64-linux-gnu-gcc qemu-aarch64; do
    command -v $tool >/dev/null || fail "$tool is missing; the head of $0 says what to install"
done
[ -f "$work/unpacked" ] || unpack_hdf5
build
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

for reshuffle in false true; do
    for pick in random first most-similar; do
        compare set --games 200003 --set rules.pick=$pick --set rules.reshuffle=$reshuffle
    done
done
for sampler in 1 2; do
    compare set-rare --games 1003 --set sampler=$sampler
done
compare snakes --games 1000003
compare snakes --games 300003 --set rules.finish=exact --set rules.six_rolls_again=true
compare snakes-family --games 100003
compare farkle --games 200003
compare farkle --games 200003 --set 'rules.players=["naive", "naive", "naive"]' \
    --set rules.scoring=doubling
compare farkle --games 50003 --set 'rules.players=["max-turn", "naive", "bank:300"]' \
    --set rules.last_round=true --set rules.three_farkles=1000
compare farkle --games 20003 --set rules.goal=1500 --set rules.last_round=true \
    --set 'rules.players=["optimal", "naive"]'
compare farkle-optimal --games 200003 --set rules.goal=1500
compare blackjack --games 200003 --set rules.decks=1
compare blackjack-counting --games 5003
