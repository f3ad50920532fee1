use std::path::{Path, PathBuf};

use super::Content;
use crate::source::{Files, SourceFile, Stamp};

/// Every change that one command makes. It is applied whole or not at all.
#[derive(Debug)]
pub struct Plan {
    /// No step may reach outside this folder.
    pub root: PathBuf,
    /// Paths that the user gave. A step may enter a nested repository or an installed package only if one is in it.
    pub named: Vec<PathBuf>,
    pub steps: Vec<Step>,
}

#[derive(Debug)]
pub enum Step {
    /// Fails if anything is at `path`. Missing folders are made.
    Create {
        path: PathBuf,
        bytes: Vec<u8>,
        is_executable: bool,
    },
    /// Fails unless the file still holds `before`. Its mode, owner, hard links and attributes are kept.
    Replace {
        path: PathBuf,
        before: Vec<u8>,
        after: Vec<u8>,
    },
    /// Fails unless the file still holds `before`.
    Remove { path: PathBuf, before: Vec<u8> },
    /// `Create`, for a file that may be too large to hold in memory, or too private to show in a diff.
    Stream {
        path: PathBuf,
        content: Content,
        is_executable: bool,
        /// Whether only its owner may read it.
        is_private: bool,
    },
    /// `Remove`, for such a file.
    Discard { path: PathBuf, before: Stamp },
    /// Gives a file its run bit, where the system has them.
    MakeExecutable { path: PathBuf },
    /// Moves a file or a folder. Fails if anything is at `to`.
    Rename { from: PathBuf, to: PathBuf },
    /// Sets a folder aside, freeing its path until a later `Rename` from that path takes it to its place.
    Park { path: PathBuf },
    /// Makes a symlink to a folder. Fails if anything is at `path`.
    Link { path: PathBuf, target: PathBuf },
    /// Removes a symlink. Fails unless it still leads to `before`.
    Unlink { path: PathBuf, before: PathBuf },
    /// Points a symlink elsewhere. Fails unless it still leads to `before`.
    Relink {
        path: PathBuf,
        before: PathBuf,
        after: PathBuf,
    },
    /// Removes a folder if the earlier steps have left it empty.
    Prune { path: PathBuf },
}

impl Plan {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            named: Vec::new(),
            steps: Vec::new(),
        }
    }

    pub fn create(&mut self, path: PathBuf, bytes: impl Into<Vec<u8>>) {
        self.steps.push(Step::Create {
            path,
            bytes: bytes.into(),
            is_executable: false,
        });
    }

    /// Keeps `bytes` beside `path`, under the first free name of `NAME.bak`, `NAME.bak2` and so on. Returns that path.
    pub fn back_up(&mut self, files: &Files, path: &Path, bytes: Vec<u8>) -> PathBuf {
        let (mut free, mut number) = (path.with_added_extension("bak"), 1);
        while files.kind(&free).is_some() {
            number += 1;
            free.set_extension(format!("bak{number}"));
        }
        self.create(free.clone(), bytes);
        free
    }

    /// Gives `file` new text in its own encoding, unless that is the text it has.
    pub fn replace(&mut self, file: &SourceFile, text: &str) {
        if text != file.text {
            let (before, after) = (file.encoding.encode(&file.text), file.encoding.encode(text));
            self.steps.push(Step::Replace {
                path: file.path.clone(),
                before,
                after,
            });
        }
    }
}

impl Step {
    /// The path that the step leaves changed.
    pub fn path(&self) -> &Path {
        match self {
            Self::Create { path, .. }
            | Self::Replace { path, .. }
            | Self::Remove { path, .. }
            | Self::Stream { path, .. }
            | Self::Discard { path, .. }
            | Self::MakeExecutable { path }
            | Self::Park { path }
            | Self::Link { path, .. }
            | Self::Unlink { path, .. }
            | Self::Relink { path, .. }
            | Self::Prune { path } => path,
            Self::Rename { to, .. } => to,
        }
    }

    /// That path, and the one that the step moves away from.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let from = if let Self::Rename { from, .. } = self {
            Some(from.as_path())
        } else {
            None
        };
        [self.path()].into_iter().chain(from)
    }
}
