//! Checkpoints: the one writer of a result replaces it whole, and keeps the generation before.

use super::durable::{duplicate, fill, sync_folder};
use super::lease::Lease;
use super::{Ending, Record, beside, now, read_to_resume, write::run_file};
use crate::api::AnyGame;
use crate::{Error, Result, Solution};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{fmt, io};

pub(crate) struct Writer {
    /// As the user named it.
    name: PathBuf,
    path: PathBuf,
    pub lease: Lease,
    current: Current,
}

/// What is under the result's name now.
#[derive(Clone, Copy, PartialEq)]
enum Current {
    Nothing,
    Sound,
    Damaged,
}

impl Writer {
    /// Becomes the one writer of `name`, and reads what it holds.
    pub fn open(name: &Path) -> Result<(Self, Option<Record>)> {
        if name.is_dir() {
            return Err(Error::input(format!("{} is a folder", name.display()))
                .hint("--out names the result file itself"));
        }
        let path = real_path(name);
        let mut lease = Lease::take(&path)?;
        let found = read_to_resume(&path)?;
        let current = found.as_ref().map_or(Current::Nothing, |found| {
            if found.is_previous { Current::Damaged } else { Current::Sound }
        });
        if current == Current::Damaged {
            tracing::warn!(
                "{0} is damaged; falling back to the previous generation, {0}.prev",
                name.display()
            );
        }
        let mut record = found.map(|found| found.record);
        if let Some(record) = &mut record {
            record.close_launches(lease.inherited.take());
        }
        Ok((Self { name: name.to_owned(), path, lease, current }, record))
    }

    pub fn needs_mending(&self) -> bool {
        self.current == Current::Damaged
    }

    /// Replaces the result. Whenever this fails or is cut short, the name holds the last file or this one.
    pub fn checkpoint(
        &mut self,
        record: &mut Record,
        games: &[Box<dyn AnyGame>],
        exact: &[Solution],
    ) -> Result<()> {
        record.written = now();
        let bytes = run_file(record, games, exact)?;
        let scratch = self.lease.holder().scratch(&self.path);
        let written = self.replace(&scratch, &bytes);
        if written.is_err() {
            fs::remove_file(scratch).ok();
        }
        written
    }

    pub fn leave_note(&self, ending: Ending) {
        self.lease.leave_note(ending);
    }

    fn replace(&mut self, scratch: &Path, bytes: &[u8]) -> Result<()> {
        let name = self.name.clone();
        let failed = |error: io::Error| Error::storage(&name, error);
        File::create(scratch).and_then(|mut file| fill(&mut file, bytes)).map_err(failed)?;
        self.lease.check()?;
        self.keep_current().map_err(failed)?;
        fs::rename(scratch, &self.path).map_err(failed)?;
        self.current = Current::Sound;
        sync_folder(&self.path).map_err(failed)
    }

    /// Gives the file that is about to be replaced its next name.
    fn keep_current(&self) -> io::Result<()> {
        let previous = beside(&self.path, "prev");
        match self.current {
            Current::Damaged => {
                let numbered = (2..).map(|number| beside(&self.path, &format!("damaged-{number}")));
                let mut names = [beside(&self.path, "damaged")].into_iter().chain(numbered);
                let kept = names.find(|name| !name.exists()).expect("some name is free");
                duplicate(&self.path, &kept)?;
                tracing::warn!("the damaged file is kept as {}", kept.display());
                Ok(())
            }
            Current::Sound if self.path.exists() => {
                let next = beside(&self.path, "prev-next");
                remove(&next)?;
                duplicate(&self.path, &next)?;
                fs::rename(&next, previous)?;
                // Renaming one link of a file onto another leaves both.
                remove(&next)
            }
            Current::Sound => Ok(()),
            // A previous generation that outlived its file is of some other run.
            Current::Nothing => remove(&previous),
        }
    }
}

impl fmt::Display for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.display().fmt(f)
    }
}

/// The file that a symbolic link leads to, so that the link survives and both names share one lease.
pub(crate) fn real_path(name: &Path) -> PathBuf {
    let follow = |path: &PathBuf| Some(super::durable::folder_of(path).join(fs::read_link(path).ok()?));
    std::iter::successors(Some(name.to_owned()), follow).take(40).last().unwrap_or_default()
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
