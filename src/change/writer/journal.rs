//! The folder that a write works from: new bytes, old bytes, and a log that names each action before it is made.
//! It is there only while a plan is being written, or after that was cut short.

use std::{
    fs,
    io::{self, Seek, Write},
    path::{Component, Path, PathBuf},
    time::Duration,
};

use super::{
    action::Action,
    disk,
    log::{self, FileIdentity, LogLine, Obstacle},
    recovery::Recovery,
};
use crate::source::{describe_io, head_commit, interrupt, paths};

/// The second name serves while a journal that must not be settled has the first.
pub const FOLDERS: [&str; 2] = [".skillkit-journal", ".skillkit-journal-2"];
const LOG_FILE: &str = "log";
const LOCK_POLL: Duration = Duration::from_millis(20);

pub struct Journal {
    /// The real folder that holds the journal's own. Every action is inside it.
    pub home: PathBuf,
    pub folder: PathBuf,
    /// Locked for as long as its writer lives, which is how a later run knows that it does not.
    log: LogFile,
}

struct LogFile(fs::File);

impl Drop for LogFile {
    /// Closing is not enough: a process that another thread is starting holds the file open for a moment.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

impl Journal {
    /// Starts a journal in `home`, once any other writer there has finished.
    pub fn begin(home: &Path) -> io::Result<Self> {
        for name in FOLDERS {
            if let Some(journal) = Self::begin_in(&home.join(name))? {
                return Ok(journal);
            }
        }
        Err(in_the_way(&home.join(FOLDERS[0])))
    }

    /// `None` if `folder` holds a journal that must be left as it is.
    fn begin_in(folder: &Path) -> io::Result<Option<Self>> {
        loop {
            match disk::create_private_folder(folder) {
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                Err(_)
                    if fs::symlink_metadata(folder)
                        .is_ok_and(|found| !found.is_dir() || !disk::is_own(&found)) =>
                {
                    return Err(in_the_way(folder));
                }
                _ => {}
            }
            let mut options = fs::OpenOptions::new();
            options.read(true).write(true).create(true);
            let mut journal = match Self::open(folder, &options) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                other => other?,
            };
            while matches!(journal.log.0.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                interrupt::check()?;
                std::thread::sleep(LOCK_POLL);
            }
            if !journal.is_current() {
                continue;
            }
            if journal.is_unused() {
                if let Err(error) = journal.start() {
                    _ = journal.remove();
                    return Err(error);
                }
                return Ok(Some(journal));
            }
            if journal.obstacle().is_some() {
                return Ok(None);
            }
            if let Some(recovery) = journal.settle()? {
                return Err(io::Error::other(format!(
                    "{recovery}; run the command again"
                )));
            }
        }
    }

    fn start(&mut self) -> io::Result<()> {
        self.append(&LogLine::Begun {
            log: FileIdentity::of(&self.log.0)?,
            head: head_commit(&self.home),
        })?;
        // Without it, a commit after a kill would take the folder in.
        fs::write(self.folder.join(".gitignore"), "*\n")
    }

    /// The journal in `folder`, if its writer had begun and is gone.
    pub fn abandoned(folder: &Path, options: &fs::OpenOptions) -> Option<Self> {
        let journal = Self::open(folder, options).ok()?;
        let is_abandoned =
            journal.log.0.try_lock().is_ok() && journal.is_current() && !journal.is_unused();
        is_abandoned.then_some(journal)
    }

    fn open(folder: &Path, options: &fs::OpenOptions) -> io::Result<Self> {
        let path = folder.join(LOG_FILE);
        if fs::symlink_metadata(&path).is_ok_and(|found| !found.is_file()) {
            return Err(in_the_way(&path));
        }
        Ok(Self {
            home: paths::parent(folder).to_owned(),
            folder: folder.to_owned(),
            log: LogFile(options.open(path)?),
        })
    }

    /// Whoever held the lock before may have removed the log.
    fn is_current(&self) -> bool {
        disk::is_still_at(&self.log.0, &self.folder.join(LOG_FILE))
    }

    fn is_unused(&self) -> bool {
        self.log.0.metadata().is_ok_and(|found| found.len() == 0)
            && fs::read_dir(&self.folder).is_ok_and(|entries| entries.count() == 1)
    }

    /// What forbids settling a journal that another run left.
    pub fn obstacle(&self) -> Option<Obstacle> {
        log::obstacle(&self.log.0, &self.home)
    }

    /// Records `actions`, which may be made once this returns.
    pub fn announce(&mut self, actions: Vec<Action>) -> io::Result<Vec<Action>> {
        let record = LogLine::Batch(actions);
        self.append(&record)?;
        Ok(if let LogLine::Batch(actions) = record {
            actions
        } else {
            Vec::new()
        })
    }

    pub fn mark_complete(&mut self) -> io::Result<()> {
        self.append(&LogLine::Complete)
    }

    fn append(&mut self, record: &LogLine) -> io::Result<()> {
        let start = self.log.0.stream_position()?;
        let written = self
            .log
            .0
            .write_all((serde_json::to_string(record)? + "\n").as_bytes());
        written
            .and_then(|()| disk::forgive_unsupported(self.log.0.sync_all()))
            .inspect_err(|_| _ = self.log.0.set_len(start))
    }

    /// Undoes all that the log names, unless it is marked complete, and removes the journal. `None` if there was no
    /// write to settle.
    pub fn settle(self) -> io::Result<Option<Recovery>> {
        let records = log::read(&self.log.0)?;
        let was_complete = matches!(records.last(), Some((_, LogLine::Complete)));
        let mut left = Vec::new();
        for (start, record) in records.iter().rev() {
            let LogLine::Batch(actions) = record else {
                break;
            };
            for action in actions.iter().rev() {
                left.extend(self.undo(action)?);
            }
            // Once earlier batches are undone too, this one's paths may mean other files.
            self.log.0.set_len(*start)?;
            disk::forgive_unsupported(self.log.0.sync_all())?;
        }
        let (home, had_staged) = (self.home.clone(), self.remove()?);
        Ok((had_staged || records.len() > 1).then_some(Recovery {
            home,
            was_complete,
            left,
        }))
    }

    fn undo(&self, action: &Action) -> io::Result<Option<String>> {
        // A folder on the way may have become a symlink since.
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
            .undo(&self.folder)
            .map_err(|error| io::Error::other(format!("{} (`{}`)", describe_io(&error), shown())))
    }

    /// Says whether the folder held more than the log.
    pub fn remove(self) -> io::Result<bool> {
        let folder = self.folder.clone();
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

fn in_the_way(path: &Path) -> io::Error {
    io::Error::other(format!("`{}` is in the way", paths::display(path)))
}
