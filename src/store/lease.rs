//! The one-writer guard: a file that names its holder and has a heartbeat. It needs no `flock`,
//! which cluster file systems often lack.

use super::{Ending, beside, durable::folder_of, now};
use crate::binary::program;
use crate::cluster::Process;
use crate::job::parse_duration;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const HEARTBEAT: Duration = Duration::from_secs(2);
/// How long a heartbeat on another host must stand still before its lease is taken over.
const PATIENCE: Duration = Duration::from_secs(30);
/// A heartbeat this many seconds old is dead, even by a clock that is some minutes out.
const LONG_DEAD: u64 = 600;
/// The file never grows, so it can be rewritten on a full disk.
const LENGTH: usize = 1024;

/// What a lease file says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Holder {
    pub host: String,
    pub pid: u32,
    pub slurm_job: Option<String>,
    /// Tells the process from a later one with its number, where the system can.
    birth: Option<String>,
    /// Processes can see each other only where this is the same.
    machine: String,
    pub heartbeat: u64,
    /// The games played so far, saved or not.
    pub games: u64,
    /// Left by a launch that could not record its ending in the result.
    pub note: Option<Ending>,
}

impl Holder {
    /// The holder of the lease on `result`, living or not.
    pub fn of(result: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(beside(result, "lock")).ok()?).ok()
    }

    /// Whether the holder seems to be running, without waiting to see.
    pub fn is_alive(&self) -> bool {
        self.known_alive().unwrap_or(now().saturating_sub(self.heartbeat) <= PATIENCE.as_secs())
    }

    /// The error for whoever else wants to write `result`.
    pub fn refusal(&self, result: &Path) -> Error {
        Error::input(format!("{} is being written by {}", result.display(), describe(self))).hint(format!(
            "`{} status` shows how far it is; stop it first, or name another file with --out",
            program()
        ))
    }

    fn known_alive(&self) -> Option<bool> {
        if self.note.is_some()
            || (self.is_local().is_none() && now().saturating_sub(self.heartbeat) > LONG_DEAD)
        {
            return Some(false);
        }
        self.is_local().map(|birth_then| birth(self.pid).as_ref() == Some(birth_then))
    }

    fn is_local(&self) -> Option<&String> {
        self.birth.as_ref().filter(|_| self.host == host() && self.machine == machine())
    }

    fn is(&self, other: &Self) -> bool {
        (&self.host, self.pid, &self.birth, &self.machine)
            == (&other.host, other.pid, &other.birth, &other.machine)
    }

    /// The name under which this holder writes a file before renaming it.
    pub(super) fn scratch(&self, result: &Path) -> PathBuf {
        beside(result, &format!("tmp-{}-{}", self.host.replace('/', "-"), self.pid))
    }
}

pub(super) fn host() -> String {
    gethostname::gethostname().to_string_lossy().into_owned()
}

/// The space in which process numbers mean something: containers may share a host name.
fn machine() -> String {
    fs::read_link("/proc/self/ns/pid").map(|space| space.display().to_string()).unwrap_or_default()
}

/// When a living process started, and in which boot.
fn birth(pid: u32) -> Option<String> {
    if !Path::new("/proc/self/stat").exists() {
        // SAFETY: signal 0 is never sent; the call only asks whether the process exists.
        let exists = unsafe { libc::kill(pid as libc::pid_t, 0) } == 0;
        return (exists || io::Error::last_os_error().kind() == ErrorKind::PermissionDenied)
            .then(String::new);
    }
    let process = Process::of(pid).filter(|process| !process.is_zombie)?;
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    Some(format!("{} {}", boot.trim(), process.started))
}

/// The right to write one result. Dropping it gives that up.
pub(crate) struct Lease {
    result: PathBuf,
    state: Arc<Mutex<(File, Holder)>>,
    /// The ending that the last holder could not record.
    pub inherited: Option<Ending>,
    _stop_heartbeat: Sender<()>,
}

impl Lease {
    pub fn take(result: &Path) -> Result<Self> {
        let path = beside(result, "lock");
        let mut inherited = None;
        let file = loop {
            match File::create_new(&path) {
                Ok(file) => break file,
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    inherited = take_over(result, &path)?
                }
                Err(error) => return Err(unwritable(result, &error)),
            }
        };
        let pid = std::process::id();
        let slurm_job = crate::cluster::slurm::job_id();
        let holder = Holder {
            host: host(),
            pid,
            slurm_job,
            birth: birth(pid),
            machine: machine(),
            heartbeat: 0,
            games: 0,
            note: None,
        };
        let state = Arc::new(Mutex::new((file, holder)));
        if let Err(error) = beat(&state) {
            fs::remove_file(&path).ok();
            return Err(unwritable(result, &error));
        }
        let (stop, stopped) = channel();
        let beating = state.clone();
        std::thread::spawn(move || {
            while stopped.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                // A missed beat matters only if another run takes over, which `check` finds out.
                beat(&beating).ok();
            }
        });
        Ok(Self { result: result.to_owned(), state, inherited, _stop_heartbeat: stop })
    }

    pub fn holder(&self) -> Holder {
        self.state.lock().expect("a heartbeat does not panic").1.clone()
    }

    /// Tells `status` how far the run has come, with the next heartbeat.
    pub fn report(&self, games: u64) {
        // The heartbeat may be stuck on a slow disk, and the run must not wait for it.
        if let Ok(mut state) = self.state.try_lock() {
            state.1.games = games;
        }
    }

    /// Fails if another run has taken over. A lease that was merely deleted is taken again.
    pub fn check(&self) -> Result<()> {
        let path = beside(&self.result, "lock");
        let mut state = self.state.lock().expect("a heartbeat does not panic");
        match Holder::of(&self.result) {
            Some(holder) if holder.is(&state.1) => Ok(()),
            Some(holder) => {
                Err(Error::failure(format!("lost {} to {}", self.result.display(), describe(&holder))).hint(
                    "that run carries on from the last checkpoint, and this one has written nothing since",
                ))
            }
            None => {
                state.0 = File::create_new(&path).map_err(|error| Error::storage(&path, error))?;
                drop(state);
                beat(&self.state).map_err(|error| {
                    fs::remove_file(&path).ok();
                    Error::storage(&path, error)
                })
            }
        }
    }

    /// Leaves the lease file behind, free for the taking, to say how this launch ended.
    pub fn leave_note(&self, mut ending: Ending) {
        ending.detail = ending.detail.chars().filter(|letter| !letter.is_control()).take(120).collect();
        self.state.lock().expect("a heartbeat does not panic").1.note = Some(ending);
        beat(&self.state).ok();
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let ours = self.holder();
        if ours.note.is_none() && Holder::of(&self.result).is_some_and(|holder| holder.is(&ours)) {
            fs::remove_file(beside(&self.result, "lock")).ok();
        }
    }
}

fn beat(state: &Mutex<(File, Holder)>) -> io::Result<()> {
    let (file, holder) = &mut *state.lock().expect("a heartbeat does not panic");
    holder.heartbeat = now();
    file.write_all_at(format!("{:LENGTH$}\n", serde_json::to_string(holder)?).as_bytes(), 0)?;
    // Other hosts see a write only once it is flushed.
    file.sync_data()
}

/// Removes a dead holder's lease and returns its note, or refuses if the holder lives.
fn take_over(result: &Path, path: &Path) -> Result<Option<Ending>> {
    let patience = match std::env::var("PLAYOUT_LEASE_WAIT") {
        Ok(wait) => parse_duration(&wait).map_err(|error| error.at("PLAYOUT_LEASE_WAIT"))?,
        Err(_) => PATIENCE,
    };
    let (began, mut seen) = (Instant::now(), Holder::of(result));
    if let Some(holder) = seen.as_ref().filter(|holder| holder.known_alive().is_none()) {
        tracing::info!(
            "{} was last held by {}; watching for its heartbeat for {} s",
            result.display(),
            describe(holder),
            patience.as_secs()
        );
    }
    while path.exists() {
        let waited = began.elapsed();
        let holder = Holder::of(result);
        let alive = match (&holder, &seen) {
            // A process that has just been killed takes a moment to go.
            (Some(holder), _) if holder.known_alive() == Some(true) => {
                (waited > HEARTBEAT / 4).then_some(true)
            }
            (Some(holder), _) if holder.known_alive() == Some(false) => Some(false),
            (Some(holder), Some(seen)) if holder != seen => Some(true),
            // A lease that stays blank is of a process that died while making it.
            (None, None) => (waited > HEARTBEAT).then_some(false),
            _ => (waited > patience).then_some(false),
        };
        match (alive, holder) {
            (Some(true), Some(holder)) => return Err(holder.refusal(result)),
            (Some(_), holder) => {
                holder.iter().for_each(|holder| drop(fs::remove_file(holder.scratch(result))));
                return match fs::remove_file(path) {
                    Err(error) if error.kind() != ErrorKind::NotFound => Err(unwritable(result, &error)),
                    _ => Ok(holder.and_then(|holder| holder.note)),
                };
            }
            (None, holder) => seen = seen.or(holder),
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(None)
}

fn describe(holder: &Holder) -> String {
    let job = holder.slurm_job.as_ref().map(|job| format!(" (Slurm job {job})")).unwrap_or_default();
    format!("process {} on {}{job}", holder.pid, holder.host)
}

/// The error for a result whose lease cannot be made.
fn unwritable(result: &Path, error: &io::Error) -> Error {
    let folder = folder_of(result).display();
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory if !folder_of(result).is_dir() => {
            Error::input(format!("the output folder {folder} does not exist"))
                .hint("make it, or name another with --out")
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            Error::storage(result, error)
        }
        _ => Error::input(format!("cannot write in the output folder {folder}: {error}"))
            .hint("name another with --out"),
    }
}
