//! The folder that a write works from: new bytes, old bytes, and a log that names each action before it is made.
//! It is there only while a plan is being written, or after that was cut short.

use std::{
    collections::BTreeSet,
    fmt, fs,
    io::{self, Read, Seek, Write},
    path::{Component, Path, PathBuf},
};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::{
    action::{Action, JOURNAL_FOLDER},
    disk, interrupt,
};
use crate::source::{describe_io, paths};

const LOG_FILE: &str = "log";

/// One line of the log.
#[derive(Serialize, Deserialize)]
enum Record {
    /// Actions that can each be undone whether or not the others were made.
    Batch(Vec<Action>),
    Complete,
}

pub struct Journal {
    /// The real folder that holds the journal's own. Every action is inside it.
    pub home: PathBuf,
    /// Locked for as long as its writer lives, which is how a later run knows that it does not.
    log: fs::File,
}

/// What became of a write that had been cut short.
pub struct Recovery {
    home: PathBuf,
    was_complete: bool,
    left: Vec<String>,
}

/// Settles any write that was cut short in one of `places`, or a folder above one.
pub fn recover(places: &[PathBuf]) -> Result<Vec<Recovery>> {
    let folders: BTreeSet<&Path> = places.iter().flat_map(|place| place.ancestors()).collect();
    let is_ours = |found: fs::Metadata| found.is_dir() && disk::is_own(&found);
    let homes = folders
        .into_iter()
        .filter(|home| fs::symlink_metadata(home.join(JOURNAL_FOLDER)).is_ok_and(is_ours));
    let mut recoveries = Vec::new();
    for home in homes {
        let home = &paths::real(home);
        let stuck = |error| cannot_settle(home, &error);
        let journal = match Journal::open(home) {
            // Its writer has just finished.
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            other => other.map_err(stuck)?,
        };
        if journal.log.try_lock().is_ok() && journal.is_current() {
            recoveries.extend(interrupt::held_during(|| journal.settle()).map_err(stuck)?);
        }
    }
    Ok(recoveries)
}

pub fn cannot_settle(home: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!(
        "cannot undo a write that was cut short: {}; the old text is in `{}`, and each run tries again until you \
         remove that",
        describe_io(error),
        paths::display(&home.join(JOURNAL_FOLDER))
    )
}

impl Journal {
    /// Starts a journal in `home`, once any other writer there has finished.
    pub fn begin(home: &Path) -> io::Result<Self> {
        let folder = home.join(JOURNAL_FOLDER);
        loop {
            match disk::create_private_folder(&folder) {
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                Err(_)
                    if fs::symlink_metadata(&folder)
                        .is_ok_and(|found| !found.is_dir() || !disk::is_own(&found)) =>
                {
                    return Err(io::Error::other(format!(
                        "`{}` is in the way",
                        paths::display(&folder)
                    )));
                }
                _ => {}
            }
            let journal = match Self::open(home) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                other => other?,
            };
            while matches!(journal.log.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                interrupt::check()?;
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
            if !journal.is_current() {
                continue;
            }
            if journal.log.metadata()?.len() == 0 && fs::read_dir(&folder)?.count() == 1 {
                // Without it, a commit after a kill would take the folder in. Staging reports a full disk.
                _ = fs::write(folder.join(".gitignore"), "*\n");
                return Ok(journal);
            }
            if let Some(recovery) = journal.settle()? {
                return Err(io::Error::other(format!(
                    "{recovery}; run the command again"
                )));
            }
        }
    }

    fn open(home: &Path) -> io::Result<Self> {
        let path = home.join(JOURNAL_FOLDER).join(LOG_FILE);
        if path.is_symlink() {
            return Err(io::Error::other("its log is a symlink"));
        }
        let log = fs::OpenOptions::new()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        Ok(Self {
            home: home.to_owned(),
            log,
        })
    }

    /// Whoever held the lock before may have removed the log.
    fn is_current(&self) -> bool {
        disk::is_still_at(&self.log, &self.home.join(JOURNAL_FOLDER).join(LOG_FILE))
    }

    /// Records `actions`, which may be made once this returns.
    pub fn announce(&mut self, actions: Vec<Action>) -> io::Result<Vec<Action>> {
        let record = Record::Batch(actions);
        self.append(&record)?;
        Ok(if let Record::Batch(actions) = record {
            actions
        } else {
            Vec::new()
        })
    }

    pub fn mark_complete(&mut self) -> io::Result<()> {
        self.append(&Record::Complete)
    }

    fn append(&mut self, record: &Record) -> io::Result<()> {
        let start = self.log.stream_position()?;
        let written = self
            .log
            .write_all((serde_json::to_string(record)? + "\n").as_bytes());
        written
            .and_then(|()| disk::forgive_unsupported(self.log.sync_all()))
            .inspect_err(|_| _ = self.log.set_len(start))
    }

    /// Undoes all that the log names, unless it is marked complete, and removes the journal. `None` if there was no
    /// write to settle.
    pub fn settle(mut self) -> io::Result<Option<Recovery>> {
        let records = self.records()?;
        let was_complete = matches!(records.last(), Some((_, Record::Complete)));
        let mut left = Vec::new();
        for (start, record) in records.iter().rev() {
            let Record::Batch(actions) = record else {
                break;
            };
            for action in actions.iter().rev() {
                left.extend(self.undo(action)?);
            }
            // Once earlier batches are undone too, this one's paths may mean other files.
            self.log.set_len(*start)?;
            disk::forgive_unsupported(self.log.sync_all())?;
        }
        let (home, had_staged) = (self.home.clone(), self.remove()?);
        Ok((had_staged || !records.is_empty()).then_some(Recovery {
            home,
            was_complete,
            left,
        }))
    }

    fn undo(&self, action: &Action) -> io::Result<Option<String>> {
        // A journal may have come with a clone or an archive.
        let is_inside = |path: &Path| {
            let is_plain = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
            let real = paths::in_real_folder(&self.home.join(path));
            path.components().all(is_plain)
                && real
                    .strip_prefix(&self.home)
                    .is_ok_and(|below| below.components().all(|part| part.as_os_str() != ".git"))
        };
        let shown = || paths::display(&self.home.join(&action.path));
        if !action.paths().all(is_inside) {
            return Err(io::Error::other(format!(
                "the log names `{}`, where skillkit does not write",
                shown()
            )));
        }
        action
            .undo(&self.home)
            .map_err(|error| io::Error::other(format!("{} (`{}`)", describe_io(&error), shown())))
    }

    /// Each whole line, and where it starts. The actions of a torn last line were never begun.
    fn records(&mut self) -> io::Result<Vec<(u64, Record)>> {
        let mut bytes = Vec::new();
        self.log.rewind()?;
        self.log.read_to_end(&mut bytes)?;
        let (mut records, mut start) = (Vec::new(), 0);
        for line in bytes
            .split_inclusive(|&byte| byte == b'\n')
            .filter(|line| line.ends_with(b"\n"))
        {
            match serde_json::from_slice(line) {
                Ok(record) => records.push((start as u64, record)),
                // A power cut can leave a hole where the line was to go.
                Err(_) if line.contains(&0) && start + line.len() == bytes.len() => {}
                Err(_) => return Err(io::Error::other("its log is damaged")),
            }
            start += line.len();
        }
        Ok(records)
    }

    /// Says whether the folder held more than the log.
    pub fn remove(self) -> io::Result<bool> {
        let folder = self.home.join(JOURNAL_FOLDER);
        let mut held_more = false;
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if entry.file_name() != LOG_FILE {
                fs::remove_file(entry.path())?;
                held_more = true;
            }
        }
        fs::remove_file(folder.join(LOG_FILE))?;
        drop(self.log);
        // The next writer may have moved in already.
        _ = fs::remove_dir(folder);
        Ok(held_more)
    }
}

impl Recovery {
    /// The state of the files, now that the write is undone.
    pub(super) fn outcome(&self) -> String {
        if self.left.is_empty() {
            "nothing was changed".to_owned()
        } else {
            format!("it was undone, but {}", self.left.join("; "))
        }
    }
}

impl fmt::Display for Recovery {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fate = if self.was_complete {
            "completed"
        } else {
            "undone"
        };
        write!(
            out,
            "an earlier write in `{}` was interrupted, and has now been {fate}",
            paths::display(&self.home)
        )?;
        self.left
            .iter()
            .try_for_each(|left| write!(out, "; {left}"))
    }
}
