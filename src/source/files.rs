use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    fs,
    io::Read,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, RwLock},
};

use rustc_hash::FxHashMap;

use super::{
    FolderEntry, Listing, PathKind, ReadError, SourceFile, Tracked, encoding, paths, size_of_file,
};

pub const MAX_FILE_BYTES: u64 = 4 << 20;

type Listings = FxHashMap<OsString, Result<Arc<Listing>, ReadError>>;

/// The disk as commands see it, with unsaved or planned text laid over it.
/// All paths are absolute. Each folder is listed once, so make a new `Files`
/// after a write. A clone shares the listings until one of the two gains or loses a file.
#[derive(Clone, Default)]
pub struct Files {
    /// `None` hides a file that is on disk.
    overlay: BTreeMap<PathBuf, Option<Arc<SourceFile>>>,
    /// The files of the overlay whose bytes are no text, and why.
    undecodable: BTreeMap<PathBuf, ReadError>,
    /// What the overlay has for each file that a sparse checkout leaves out.
    stand_in: Option<Arc<SourceFile>>,
    /// Nothing on disk at or below these is seen.
    hidden: BTreeSet<PathBuf>,
    /// Those of `hidden` that are symlinks to nothing, and the target that is written in each.
    dangling: BTreeMap<PathBuf, PathBuf>,
    /// Planned renames within a folder, as (old path, new path), oldest first.
    renames: Arc<Vec<(PathBuf, PathBuf)>>,
    /// The files that a plan moves, by their new path. The overlay lists them there.
    moved: BTreeMap<PathBuf, MovedFile>,
    /// The run bits that files had at an earlier time.
    run_bits: BTreeMap<PathBuf, bool>,
    /// Files that a plan gives a run bit.
    made_executable: BTreeSet<PathBuf>,
    listings: Arc<RwLock<Listings>>,
    /// By the repository's top.
    tracked: Arc<Mutex<FxHashMap<PathBuf, Arc<Tracked>>>>,
}

#[derive(Clone)]
struct MovedFile {
    on_disk: PathBuf,
    /// Otherwise the overlay has only a stand-in, since the file may be large or binary.
    has_new_text: bool,
}

impl Files {
    pub fn read(&self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
        if self.is_left_out(path) {
            return Err(ReadError::LeftOut);
        }
        if let Some(planned) = self.laid_text(path) {
            let file = planned.clone().ok_or_else(|| self.absence(path))?;
            if let Some(error) = self.undecodable.get(path) {
                return Err(error.clone());
            }
            let bytes = file.text.len() as u64;
            return if bytes > MAX_FILE_BYTES {
                Err(ReadError::TooLarge { bytes })
            } else {
                Ok(file)
            };
        }
        let (text, encoding) =
            encoding::decode(read_regular_file(&self.on_disk(path)?, MAX_FILE_BYTES)?)?;
        Ok(SourceFile::new(path.to_owned(), text, encoding))
    }

    /// For a file that is only read: bytes that are not valid become U+FFFD, and come with a warning for the user.
    pub fn read_lossy(&self, path: &Path) -> Result<(Arc<SourceFile>, Option<String>), ReadError> {
        match self.read(path) {
            Err(error @ ReadError::InvalidBytes { .. }) => {
                let decoded = encoding::decode_lossy(&self.read_bytes(path)?);
                let file = SourceFile::new(path.to_owned(), decoded.text, decoded.encoding);
                let warning = format!("`{}` {error}; {}", paths::display(path), error.help());
                Ok((file, Some(warning)))
            }
            other => Ok((other?, None)),
        }
    }

    /// A file's bytes, whatever they are and however many.
    pub fn read_bytes(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        match self.laid_text(path) {
            _ if self.is_left_out(path) => Err(ReadError::LeftOut),
            Some(Some(file)) => Ok(file.encoding.encode(&file.text)),
            Some(None) => Err(self.absence(path)),
            None => read_regular_file(&self.on_disk(path)?, u64::MAX),
        }
    }

    /// Why the hidden file at `path` cannot be read.
    fn absence(&self, path: &Path) -> ReadError {
        if self.dangling.contains_key(path) {
            ReadError::DanglingLink
        } else {
            ReadError::Missing
        }
    }

    /// Where on disk the bytes of the file at `path` are. `None` if they are laid over it.
    pub fn stored_at(&self, path: &Path) -> Option<PathBuf> {
        let on_disk = self.on_disk(path).ok()?;
        self.laid_text(path).is_none().then(|| on_disk.into_owned())
    }

    /// The disk with nothing laid over it. Folders that have been listed that way are not listed again.
    pub fn without_overlay(&self) -> Self {
        let mut disk = Self::default();
        if self.overlay.is_empty() && self.renames.is_empty() {
            disk.listings = Arc::clone(&self.listings);
        }
        disk
    }

    /// Whether `other` reads the file at `path` from the same place.
    pub fn reads_like(&self, other: &Self, path: &Path) -> bool {
        match (self.laid_text(path), other.laid_text(path)) {
            (None, None) => self.on_disk(path) == other.on_disk(path),
            (Some(Some(own)), Some(Some(others))) => Arc::ptr_eq(own, others),
            _ => false,
        }
    }

    fn laid_text(&self, path: &Path) -> Option<&Option<Arc<SourceFile>>> {
        let is_only_moved = self
            .moved
            .get(path)
            .is_some_and(|moved| !moved.has_new_text);
        self.overlay.get(path).filter(|_| !is_only_moved)
    }

    /// Whether the file has a run bit. Only Unix has them.
    pub fn is_executable(&self, path: &Path) -> bool {
        self.run_bit(path) == Some(true) || self.made_executable.contains(path)
    }

    /// Whether the file's mode keeps other users from reading it. Only Unix has modes.
    pub fn is_private(&self, path: &Path) -> bool {
        self.mode(path).is_some_and(|mode| mode & 0o004 == 0)
    }

    /// Whether the file could have a run bit and has none. Unsaved text has that of the file on disk.
    pub fn lacks_run_bit(&self, path: &Path) -> bool {
        self.run_bit(path) == Some(false) && !self.made_executable.contains(path)
    }

    pub fn make_executable(&mut self, path: PathBuf) {
        self.made_executable.insert(path);
    }

    fn run_bit(&self, path: &Path) -> Option<bool> {
        if let Some(&earlier) = self.run_bits.get(path).filter(|_| cfg!(unix)) {
            return Some(earlier);
        }
        Some(self.mode(path)? & 0o100 != 0)
    }

    fn mode(&self, path: &Path) -> Option<u32> {
        #[cfg(unix)]
        let mode = |found: fs::Metadata| Some(std::os::unix::fs::MetadataExt::mode(&found));
        #[cfg(not(unix))]
        let mode = |_| None;
        fs::metadata(self.on_disk(path).ok()?).ok().and_then(mode)
    }

    pub fn list(&self, folder: &Path) -> Result<Arc<Listing>, ReadError> {
        let folder = &*paths::native(folder);
        if let Some(known) = self
            .listings
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(folder.as_os_str())
        {
            return known.clone();
        }
        let listing = self.list_with_overlay(folder).map(Arc::new);
        let mut listings = self
            .listings
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        listings.insert(folder.as_os_str().to_owned(), listing.clone());
        listing
    }

    /// What is at `path`, if anything. The last component must match in letter case.
    pub fn entry(&self, path: &Path) -> Option<FolderEntry> {
        self.list(path.parent()?)
            .ok()?
            .get(path.file_name()?)
            .cloned()
    }

    /// What is at `path`, by the system's own rules for names, without listing its folder.
    pub fn kind(&self, path: &Path) -> Option<PathKind> {
        let laid_folder = || self.holds_laid_files(path).then_some(PathKind::Folder);
        let on_disk = match (self.overlay.get(path), self.on_disk(path)) {
            (Some(Some(_)), _) => return Some(PathKind::File),
            (None, Ok(on_disk)) => on_disk,
            _ if self.dangling.contains_key(path) => return Some(PathKind::Dangling),
            _ => return laid_folder(),
        };
        match fs::metadata(&on_disk) {
            Ok(found) => Some(found.file_type().into()),
            Err(_) => laid_folder().or_else(|| on_disk.is_symlink().then_some(PathKind::Dangling)),
        }
    }

    fn holds_laid_files(&self, folder: &Path) -> bool {
        self.planned_under(folder).any(|(_, file)| file.is_some())
    }

    /// What is written in the symlink at `path`, which leads nowhere.
    pub fn target_of_dangling(&self, path: &Path) -> Option<PathBuf> {
        let laid = self.dangling.get(path).cloned();
        laid.or_else(|| paths::link_target(path))
    }

    /// What Git tracks in the repository at `top`.
    pub fn tracked(&self, top: &Path) -> Arc<Tracked> {
        let mut by_top = self.tracked.lock().unwrap_or_else(PoisonError::into_inner);
        let tracked = by_top
            .entry(top.to_owned())
            .or_insert_with(|| Arc::new(Tracked::new(top)));
        Arc::clone(tracked)
    }

    /// Lays `file` over whatever is at its path.
    pub fn put(&mut self, file: Arc<SourceFile>) {
        if let Some(moved) = self.moved.get_mut(&file.path) {
            moved.has_new_text = true;
        }
        self.set(file.path.clone(), Some(file));
    }

    /// Shows the file at `from` at `to` instead.
    pub fn move_file(&mut self, from: &Path, to: &Path) {
        let laid = self.laid_text(from).cloned().flatten();
        let moved = MovedFile {
            on_disk: self
                .on_disk(from)
                .map_or_else(|_| from.to_owned(), Cow::into_owned),
            has_new_text: laid.is_some(),
        };
        let (text, encoding) = laid
            .map(|file| (file.text.clone(), file.encoding))
            .unwrap_or_default();
        self.hide(from.to_owned());
        self.set(
            to.to_owned(),
            Some(SourceFile::new(to.to_owned(), text, encoding)),
        );
        self.moved.insert(to.to_owned(), moved);
    }

    /// Lays a file of any content over whatever is at `path`. One that is no text reads as it would from disk.
    pub fn put_bytes(&mut self, path: PathBuf, bytes: Vec<u8>) {
        let (text, encoding) = encoding::decode(bytes).unwrap_or_else(|error| {
            self.undecodable.insert(path.clone(), error);
            (String::new(), encoding::Encoding::Utf8)
        });
        self.put(SourceFile::new(path, text, encoding));
    }

    /// Lists each of `paths` as a file that cannot be read, unless something is laid over it already.
    pub(super) fn lay_left_out(&mut self, mut paths: BTreeSet<PathBuf>) {
        paths.retain(|path| !self.overlay.contains_key(path));
        if paths.is_empty() {
            return;
        }
        let stand_in = SourceFile::new(PathBuf::new(), String::new(), encoding::Encoding::Utf8);
        let stand_ins = paths
            .into_iter()
            .map(|path| (path, Some(Arc::clone(&stand_in))));
        self.overlay.append(&mut stand_ins.collect());
        self.stand_in = Some(stand_in);
        self.listings = Arc::default();
    }

    /// Whether a sparse checkout leaves any file out.
    pub fn is_sparse(&self) -> bool {
        self.stand_in.is_some()
    }

    pub fn is_left_out(&self, path: &Path) -> bool {
        self.stand_in.as_ref().is_some_and(|stand_in| {
            matches!(self.overlay.get(path), Some(Some(laid)) if Arc::ptr_eq(laid, stand_in))
        })
    }

    pub fn left_out(&self) -> impl Iterator<Item = &PathBuf> {
        self.overlay.keys().filter(|path| self.is_left_out(path))
    }

    /// A `.gitignore` that is left out, and whose patterns would apply to `path`.
    pub fn left_out_patterns_for(&self, path: &Path) -> Option<PathBuf> {
        let above = path.ancestors().take_while(|_| self.is_sparse());
        above
            .map(|folder| folder.join(".gitignore"))
            .find(|file| self.is_left_out(file))
    }

    /// Hides what is on disk at `path`, with all that is below it.
    pub fn hide_all(&mut self, path: PathBuf) {
        self.hidden.insert(path.clone());
        self.hide(path);
    }

    /// Shows a symlink at `path` whose `target` does not exist, whatever is on disk.
    pub(super) fn lay_dangling(&mut self, path: PathBuf, target: PathBuf) {
        self.hide_all(path.clone());
        self.dangling.insert(path, target);
        self.listings = Arc::default();
    }

    /// Has the file at `path` read as if it had a run bit, or none.
    pub fn set_run_bit(&mut self, path: PathBuf, is_set: bool) {
        self.run_bits.insert(path, is_set);
    }

    /// Hides the file at `path`.
    pub fn hide(&mut self, path: PathBuf) {
        self.moved.remove(&path);
        self.set(path, None);
    }

    /// Shows the file or folder at `from`, with all that is laid over it, by the name `to` in the same folder.
    pub fn rename(&mut self, from: &Path, to: &Path) {
        let carried: Vec<_> = self
            .overlay
            .extract_if(from.to_owned().., |path, _| path.starts_with(from))
            .collect();
        for (path, file) in carried {
            let path = paths::rebase(&path, from, to);
            let file =
                file.map(|file| SourceFile::new(path.clone(), file.text.clone(), file.encoding));
            self.overlay.insert(path, file);
        }
        Arc::make_mut(&mut self.renames).push((from.to_owned(), to.to_owned()));
        self.listings = Arc::default();
    }

    /// Where `path` is until the planned renames are made.
    fn on_disk<'a>(&self, path: &'a Path) -> Result<Cow<'a, Path>, ReadError> {
        if !self.hidden.is_empty() && path.ancestors().any(|above| self.hidden.contains(above)) {
            return Err(ReadError::Missing);
        }
        if let Some(moved) = self.moved.get(path) {
            return Ok(moved.on_disk.clone().into());
        }
        self.renames
            .iter()
            .rev()
            .try_fold(Cow::Borrowed(path), |path, (from, to)| match path {
                _ if path.starts_with(to) => Ok(paths::rebase(&path, to, from).into()),
                _ if path.starts_with(from) => Err(ReadError::Missing),
                _ => Ok(path),
            })
    }

    fn set(&mut self, path: PathBuf, file: Option<Arc<SourceFile>>) {
        // New text for a file that is there already changes no listing.
        let is_listed = || {
            self.entry(&path)
                .is_some_and(|entry| entry.kind == PathKind::File)
        };
        let keeps_listings = match self.overlay.get(&path) {
            Some(laid) => laid.is_some() == file.is_some(),
            None => file.is_some() && Arc::strong_count(&self.listings) > 1 && is_listed(),
        };
        if !keeps_listings {
            if Arc::strong_count(&self.listings) > 1 {
                let own = self
                    .listings
                    .read()
                    .unwrap_or_else(PoisonError::into_inner)
                    .clone();
                self.listings = Arc::new(RwLock::new(own));
            }
            let mut listings = self
                .listings
                .write()
                .unwrap_or_else(PoisonError::into_inner);
            for folder in paths::native(&path).ancestors() {
                listings.remove(folder.as_os_str());
            }
        }
        self.overlay.insert(path, file);
    }

    fn list_with_overlay(&self, folder: &Path) -> Result<Listing, ReadError> {
        let mut planned = self.planned_under(folder).peekable();
        let mut listing = match self.on_disk(folder) {
            Ok(on_disk) => match Listing::read(&on_disk).map_err(ReadError::from) {
                Err(ReadError::Missing) if planned.peek().is_some() => Listing::default(),
                other => other?,
            },
            // A staged symlink that is another on disk is hidden, and has its files laid below it.
            Err(_) if self.holds_laid_files(folder) => Listing::default(),
            Err(error) => return Err(error),
        };
        for (index, (from, to)) in self.renames.iter().enumerate() {
            let carry =
                |path: PathBuf, (from, to): &(PathBuf, PathBuf)| paths::rebase(&path, from, to);
            let is_here = |index| {
                self.renames[index..]
                    .iter()
                    .fold(paths::parent(to).to_owned(), carry)
                    == folder
            };
            if let Some((old, new)) = from.file_name().zip(to.file_name())
                && listing.get(old).is_some()
                && is_here(index)
            {
                listing.rename(old, new);
            }
        }
        for (relative, file) in planned {
            let mut components = relative.iter();
            match (components.next(), components.next(), file) {
                (Some(name), None, Some(_)) => listing.add(name, PathKind::File),
                (Some(name), None, None) if self.dangling.contains_key(&folder.join(name)) => {
                    listing.add(name, PathKind::Dangling)
                }
                (Some(name), None, None) => listing.remove(name),
                (Some(name), Some(_), Some(_)) => listing.add(name, PathKind::Folder),
                _ => {}
            }
        }
        Ok(listing)
    }

    fn planned_under<'a>(
        &'a self,
        folder: &'a Path,
    ) -> impl Iterator<Item = (&'a Path, &'a Option<Arc<SourceFile>>)> {
        use std::ops::Bound::{Excluded, Unbounded};
        self.overlay
            .range::<Path, _>((Excluded(folder), Unbounded))
            .map_while(move |(path, file)| Some((path.strip_prefix(folder).ok()?, file)))
    }
}

fn read_regular_file(path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    // Look before opening: opening a named pipe waits for a writer.
    let size = size_of_file(path)?;
    if size > limit {
        return Err(ReadError::TooLarge { bytes: size });
    }
    // One byte more than is expected, so that a single read both fills the buffer and shows that the file ends there.
    let (mut file, mut bytes) = (fs::File::open(path)?, vec![0; size as usize + 1]);
    let length = file.read(&mut bytes)?;
    bytes.truncate(length);
    if length as u64 != size {
        file.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    }
    match bytes.len() as u64 {
        grown if grown > limit => Err(ReadError::TooLarge { bytes: grown }),
        _ => Ok(bytes),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Encoding;

    #[test]
    fn a_clone_with_new_text_shares_its_listings_and_one_with_a_new_file_does_not() {
        let scratch = tempfile::tempdir().unwrap();
        let (root, files) = (scratch.path(), Files::default());
        fs::write(root.join("old.md"), "old").unwrap();
        let (listing, mut clone) = (files.list(root).unwrap(), files.clone());

        clone.put(SourceFile::new(
            root.join("old.md"),
            "edited".into(),
            Encoding::Utf8,
        ));
        assert!(Arc::ptr_eq(&listing, &clone.list(root).unwrap()));
        clone.put(SourceFile::new(
            root.join("new.md"),
            "new".into(),
            Encoding::Utf8,
        ));
        assert_eq!(
            [&files, &clone].map(|files| files.list(root).unwrap().entries().len()),
            [1, 2]
        );
    }

    #[test]
    fn the_overlay_adds_and_hides_files() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path();
        fs::write(root.join("old.md"), "old").unwrap();
        let mut files = Files::default();
        assert!(files.entry(&root.join("old.md")).is_some());

        files.put(SourceFile::new(
            root.join("a/b/new.md"),
            "new".into(),
            Encoding::Utf8,
        ));
        files.hide(root.join("old.md"));

        let names: Vec<_> = files
            .list(root)
            .unwrap()
            .entries()
            .iter()
            .map(|entry| entry.name.clone())
            .collect();
        assert_eq!(names, ["a"]);
        assert_eq!(files.kind(&root.join("a/b")), Some(PathKind::Folder));
        assert_eq!(files.read(&root.join("a/b/new.md")).unwrap().text, "new");
        assert_eq!(
            files.read(&root.join("old.md")).unwrap_err(),
            ReadError::Missing
        );
    }
}
