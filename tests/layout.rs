//! The rules of `docs/architecture.md` on how the source is laid out.

use std::path::{Path, PathBuf};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

fn games() -> Vec<String> {
    let folders = entries(&Path::new(SOURCE).join("games")).filter(|path| path.is_dir());
    let names = folders.map(|path| path.file_name().unwrap().to_str().unwrap().to_owned());
    names.filter(|name| name != "common").collect()
}

/// Fails if a file under `path`, tests aside, has one of these words or paths in it, in any case.
fn assert_never_names(path: &Path, banned: &[String]) {
    if path.file_stem().unwrap() == "tests" {
        return;
    }
    if path.is_dir() {
        return entries(path).for_each(|inner| assert_never_names(&inner, banned));
    }
    let text = std::fs::read_to_string(path).unwrap().to_lowercase();
    for word in banned {
        let stands_alone = |(at, _): (usize, &str)| {
            !text[..at].ends_with(char::is_alphabetic)
                && !text[at + word.len()..].starts_with(char::is_alphabetic)
        };
        assert!(!text.match_indices(word).any(stands_alone), "{} names `{word}`", path.display());
    }
}

#[test]
fn every_game_has_the_same_parts() {
    assert_eq!(games().len(), playout::GAMES.len());
    for game in games() {
        for part in
            ["about", "rules", "tables", "reference", "kernel", "estimates", "solver", "figures", "tests"]
        {
            let path = Path::new(SOURCE).join("games").join(&game).join(part);
            assert!(path.is_dir() || path.with_extension("rs").is_file(), "{game} has no `{part}`");
        }
    }
}

#[test]
fn no_game_names_the_engine_the_terminal_or_another_game() {
    let engine = ["analysis", "cli", "cluster", "engine", "job", "report", "run", "stats", "store"];
    let outside =
        ["mpi", "hdf5", "terminal", "console", "println", "eprintln", "std::io", "std::fs", "std::env"];
    for game in games() {
        let others =
            games().into_iter().filter(|other| *other != game).map(|other| format!("games::{other}"));
        let banned =
            engine.map(|part| format!("crate::{part}")).into_iter().chain(outside.map(str::to_owned));
        assert_never_names(
            &Path::new(SOURCE).join("games").join(&game),
            &Vec::from_iter(banned.chain(others)),
        );
    }
}

#[test]
fn the_engine_names_no_game() {
    // The name of Set is too common a word to look for.
    let banned: Vec<String> =
        games().into_iter().filter(|game| game != "set").chain(["crate::games".to_owned()]).collect();
    for path in entries(Path::new(SOURCE)).filter(|path| !path.ends_with("games")) {
        assert_never_names(&path, &banned);
    }
}
