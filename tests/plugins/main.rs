//! The packages that `scripts/dist` has built into the directory that `BOOTLAYER_TEST_DIST` names, in real builds.

#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod gradle;
mod maven;
mod packages;

use std::path::PathBuf;

use support::Output;

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn dist() -> PathBuf {
    std::path::absolute(std::env::var_os("BOOTLAYER_TEST_DIST").expect("BOOTLAYER_TEST_DIST is not set"))
        .unwrap()
}

/// What a failed build says to paste, from the word that it starts with to the end of its line.
#[track_caller]
fn printed<'a>(build: &'a Output, start: &str) -> &'a str {
    let line = build.stdout.lines().find(|line| line.contains("brings no new fault"));
    let line = line
        .filter(|_| build.status != Some(0))
        .unwrap_or_else(|| panic!("{}{}", build.stdout, build.stderr));
    &line[line.find(start).unwrap()..]
}

#[track_caller]
fn assert_says(build: &Output, passes: bool, texts: &[&str]) {
    let holds = (build.status == Some(0)) == passes && texts.iter().all(|text| build.says(text));
    assert!(holds, "expected {texts:?} in:\n{}{}", build.stdout, build.stderr);
}
