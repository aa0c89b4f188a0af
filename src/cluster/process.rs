//! What Linux says of a process.

/// The fields of `/proc/PID/stat` that are of use here.
pub(crate) struct Process {
    pub is_zombie: bool,
    pub parent: u32,
    /// In clock ticks since the boot.
    pub started: u64,
}

impl Process {
    /// `None` if there is no such process, or no `/proc`.
    pub fn of(pid: u32) -> Option<Self> {
        let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        // The program's name comes first, in brackets, and may hold anything.
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
        Some(Self {
            is_zombie: matches!(*fields.first()?, "Z" | "X"),
            parent: fields.get(1)?.parse().ok()?,
            started: fields.get(19)?.parse().ok()?,
        })
    }
}
