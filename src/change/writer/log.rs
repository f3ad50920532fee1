//! A journal's log: where it was begun, then each action before it is made.

use std::{
    fs,
    io::{self, Read, Seek},
    path::Path,
    time::SystemTime,
};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{action::Action, disk};
use crate::source::{changed_by_commits, head_commit};

/// One line of the log.
#[derive(Serialize, Deserialize)]
pub enum LogLine {
    /// The first line.
    Begun {
        log: FileIdentity,
        /// The commit that was checked out.
        head: Option<String>,
    },
    /// Actions that can each be undone whether or not the others were made.
    Batch(Vec<Action>),
    Complete,
}

/// What a file keeps when its folder is renamed, and loses when it is cloned, checked out, copied or unpacked.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct FileIdentity {
    inode: u64,
    created: Option<SystemTime>,
}

impl FileIdentity {
    pub fn of(file: &fs::File) -> io::Result<Self> {
        let (inode, created) = disk::identity(file)?;
        Ok(Self { inode, created })
    }
}

/// Why a journal must not be settled.
#[derive(Clone, Copy)]
pub enum Obstacle {
    MadeElsewhere,
    CommittedSince,
    Damaged,
    /// Version 0.2 wrote it, which noted neither the checkout nor the commit.
    EarlierVersion {
        is_complete: bool,
    },
}

/// Each whole line, and where it starts. The actions of a torn last line were never begun.
pub fn read(log: &fs::File) -> io::Result<Vec<(u64, LogLine)>> {
    let bytes = bytes_of(log)?;
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in bytes
        .split_inclusive(|&byte| byte == b'\n')
        .filter(|line| line.ends_with(b"\n"))
    {
        match serde_json::from_slice(line) {
            Ok(parsed) => lines.push((start as u64, parsed)),
            // A power cut can leave a hole where the line was to go.
            Err(_) if line.contains(&0) && start + line.len() == bytes.len() => {}
            Err(_) => return Err(io::Error::other("its log is damaged")),
        }
        start += line.len();
    }
    Ok(lines)
}

fn bytes_of(mut log: &fs::File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What forbids undoing the actions in `log`, whose paths start at `home`.
pub fn obstacle(log: &fs::File, home: &Path) -> Option<Obstacle> {
    if let Ok(bytes) = bytes_of(log)
        && bytes.starts_with(b"{\"Batch\"")
    {
        let is_complete = bytes.ends_with(b"\"Complete\"\n");
        return Some(Obstacle::EarlierVersion { is_complete });
    }
    let Ok(lines) = read(log) else {
        return Some(Obstacle::Damaged);
    };
    let Some((_, LogLine::Begun { log: begun, head })) = lines.first() else {
        return Some(Obstacle::MadeElsewhere);
    };
    if !FileIdentity::of(log).is_ok_and(|found| found == *begun) {
        return Some(Obstacle::MadeElsewhere);
    }
    let mut written = FxHashSet::default();
    for (_, line) in &lines {
        match line {
            LogLine::Begun { .. } => {}
            LogLine::Batch(actions) => written.extend(
                actions
                    .iter()
                    .filter(|action| !action.only_makes_a_folder())
                    .flat_map(Action::paths)
                    .map(|path| home.join(path)),
            ),
            // There is nothing to undo.
            LogLine::Complete => return None,
        }
    }
    let now = head_commit(home);
    if written.is_empty() || now == *head {
        return None;
    }
    let changed = now.and_then(|now| changed_by_commits(home, head.as_deref(), &now).ok());
    let is_untouched = changed.is_some_and(|changed| {
        let mut touched = changed.iter().flat_map(|path| path.ancestors());
        !touched.any(|path| written.contains(path))
    });
    (!is_untouched).then_some(Obstacle::CommittedSince)
}
