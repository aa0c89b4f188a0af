//! Names the packages to install when a system library is missing, which the crates that bind them do not.
//!
//! It only warns, since those crates may find a library where `tools/setup` does not look. Cargo would hold
//! it back behind their build scripts if a `-sys` crate were a direct dependency, so none is.

use std::process::Command;

fn main() {
    let purpose = if cfg!(feature = "mpi") { "build" } else { "threads" };
    let check = Command::new("bash").args(["tools/setup", purpose]).env("PLAYOUT_NO_INSTALL", "1").output();
    let advice = check.map(|check| String::from_utf8_lossy(&check.stderr).into_owned()).unwrap_or_default();
    for line in advice.lines() {
        println!("cargo::warning={}", line.trim_start_matches("setup: "));
    }
    // Cargo runs a script every time if it watches a file that does not exist.
    let watched = if advice.is_empty() { "build.rs" } else { "until-nothing-is-missing" };
    println!("cargo::rerun-if-changed={watched}");
}
