use std::{
    ffi::{OsStr, OsString},
    fs, io,
    path::Path,
    sync::OnceLock,
};

use rustc_hash::FxHashMap;

/// What a path is, once symlinks are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    File,
    Folder,
    /// A pipe, socket or device.
    Special,
    /// A symlink that leads nowhere, or to itself.
    Dangling,
}

impl From<fs::FileType> for PathKind {
    fn from(file_type: fs::FileType) -> Self {
        if file_type.is_dir() {
            Self::Folder
        } else if file_type.is_file() {
            Self::File
        } else {
            Self::Special
        }
    }
}

#[derive(Clone, Debug)]
pub struct FolderEntry {
    pub name: OsString,
    pub kind: PathKind,
    pub is_symlink: bool,
}

/// A folder's entries, sorted by name. Looking names up here, rather than
/// asking the system, gives one answer whether or not it ignores letter case.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    entries: Vec<FolderEntry>,
    /// Positions by lowercase name, built on the first miss in a long listing.
    by_lowercase: OnceLock<FxHashMap<String, usize>>,
}

/// Up to this many entries, a scan is quicker than building a table.
const SHORT: usize = 64;

impl Listing {
    pub(super) fn read(folder: &Path) -> io::Result<Self> {
        let mut entries = Vec::new();
        // Windows has no one error for listing a file.
        let plain = |error| {
            if cfg!(windows) && folder.is_file() {
                io::ErrorKind::NotADirectory.into()
            } else {
                error
            }
        };
        for entry in fs::read_dir(folder).map_err(plain)? {
            let entry = entry?;
            // An entry that has vanished since the folder was opened has no type.
            let Ok(file_type) = entry.file_type() else {
                continue;
            };
            let is_symlink = file_type.is_symlink();
            let kind = if is_symlink {
                fs::metadata(entry.path())
                    .map_or(PathKind::Dangling, |target| target.file_type().into())
            } else {
                file_type.into()
            };
            entries.push(FolderEntry {
                name: entry.file_name(),
                kind,
                is_symlink,
            });
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(Self {
            entries,
            by_lowercase: OnceLock::new(),
        })
    }

    pub fn entries(&self) -> &[FolderEntry] {
        &self.entries
    }

    pub fn get(&self, name: impl AsRef<OsStr>) -> Option<&FolderEntry> {
        self.search(name.as_ref())
            .ok()
            .map(|index| &self.entries[index])
    }

    /// The entry of this name, or else one that differs only in letter case.
    pub fn get_any_case(&self, name: impl AsRef<OsStr>) -> Option<&FolderEntry> {
        let name = name.as_ref();
        self.get(name).or_else(|| {
            if name.is_ascii() && self.entries.len() <= SHORT {
                return self
                    .entries
                    .iter()
                    .find(|entry| entry.name.eq_ignore_ascii_case(name));
            }
            let lowercase = |name: &OsStr| name.to_string_lossy().to_lowercase();
            let positions = self
                .entries
                .iter()
                .enumerate()
                .rev()
                .map(|(index, entry)| (lowercase(&entry.name), index));
            self.by_lowercase
                .get_or_init(|| positions.collect())
                .get(&lowercase(name))
                .map(|&index| &self.entries[index])
        })
    }

    pub(super) fn add(&mut self, name: &OsStr, kind: PathKind) {
        match self.search(name) {
            // It may be a symlink whose target only the overlay has.
            Ok(index) => self.entries[index].kind = kind,
            Err(index) => self.entries.insert(
                index,
                FolderEntry {
                    name: name.to_owned(),
                    kind,
                    is_symlink: kind == PathKind::Dangling,
                },
            ),
        }
    }

    pub(super) fn remove(&mut self, name: &OsStr) {
        if let Ok(index) = self.search(name) {
            self.entries.remove(index);
        }
    }

    pub(super) fn rename(&mut self, old: &OsStr, new: &OsStr) {
        let Ok(index) = self.search(old) else { return };
        let entry = FolderEntry {
            name: new.to_owned(),
            ..self.entries.remove(index)
        };
        if let Err(index) = self.search(new) {
            self.entries.insert(index, entry);
        }
    }

    fn search(&self, name: &OsStr) -> Result<usize, usize> {
        self.entries
            .binary_search_by(|entry| entry.name.as_os_str().cmp(name))
    }
}
