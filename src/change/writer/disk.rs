//! Single operations on files, and all that differs between systems.

use std::{
    fs, io,
    path::{Path, PathBuf},
    thread,
};

use crate::source::{Files, paths};

/// Flushes that wait together share one commit of the file system's own log.
const FLUSHING_THREADS: usize = 32;

#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has modes"))]
pub fn create_new(path: &Path, is_executable: bool, is_private: bool) -> io::Result<fs::File> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    {
        let allowed = if is_executable { 0o777 } else { 0o666 };
        let to_whom = if is_private { 0o700 } else { 0o777 };
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, allowed & to_whom);
    }
    options.write(true).create_new(true).open(path)
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::DirBuilderExt::mode(&mut fs::DirBuilder::new(), 0o700).create(path);
    #[cfg(not(unix))]
    fs::create_dir(path)
}

/// Whether anything has this name. Where letter case is ignored, `skill.md` does not count for `SKILL.md`.
pub fn has_exact_name(path: &Path) -> bool {
    Files::default().entry(path).is_some()
}

pub fn is_taken(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

/// Renames a file, or copies it if `to` is on another device.
pub fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            let beside = beside(to);
            let copied = paths::link_target(from)
                .map_or_else(|| copy(from, &beside), |target| symlink(&target, &beside));
            copied
                .and_then(|()| fs::rename(&beside, to))
                .inspect_err(|_| _ = fs::remove_file(&beside))?;
            fs::remove_file(from)
        }
        other => other,
    }
}

/// The one temporary name that a change to `path` may use outside the journal's folder.
pub fn beside(path: &Path) -> PathBuf {
    path.with_file_name(".skillkit-new.tmp")
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    copy_owner(from, to);
    // Undoing goes by this time. A read-only file cannot be opened for it, and needs none: it is only put back.
    if let Ok(copy) = fs::OpenOptions::new().write(true).open(to) {
        copy.set_modified(fs::metadata(from)?.modified()?)?;
    }
    flush(to)
}

/// Gives the file at `path` the bytes of `source`, and leaves all else about it as it is.
pub fn overwrite(path: &Path, source: &Path) -> io::Result<()> {
    // Not emptied first, so that a full disk cannot take the space that the old text needs to come back.
    let mut file = fs::OpenOptions::new().write(true).open(path)?;
    let length = io::copy(&mut fs::File::open(source)?, &mut file)?;
    file.set_len(length)
}

/// Replaces the symlink at `path` with one to `target`, by one rename.
pub fn relink(path: &Path, target: &Path) -> io::Result<()> {
    let beside = beside(path);
    symlink(target, &beside)?;
    fs::rename(&beside, path).inspect_err(|_| _ = fs::remove_file(&beside))
}

pub fn link_to_folder(target: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    std::os::windows::fs::symlink_dir(target, link)
}

pub fn remove_link(link: &Path) -> io::Result<()> {
    // To Windows, a link to a folder is a folder.
    fs::remove_file(link).or_else(|_| fs::remove_dir(link))
}

fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    {
        use std::os::windows::fs::{symlink_dir, symlink_file};
        if paths::parent(link).join(target).is_dir() {
            symlink_dir(target, link)
        } else {
            symlink_file(target, link)
        }
    }
}

/// Waits until the bytes of each file would outlast a power cut.
pub fn flush_all(files: &[PathBuf]) -> io::Result<()> {
    let flush_each = |files: &[PathBuf]| files.iter().try_for_each(|path| flush(path));
    thread::scope(|scope| {
        let shares = files.chunks(files.len().div_ceil(FLUSHING_THREADS).max(1));
        let start = |share| {
            thread::Builder::new()
                .stack_size(1 << 17)
                .spawn_scoped(scope, move || flush_each(share))
        };
        let started: Vec<_> = shares.map(|share| (share, start(share))).collect();
        started.into_iter().try_for_each(|(share, thread)| {
            match thread.map(thread::ScopedJoinHandle::join) {
                Ok(Ok(result)) => result,
                _ => flush_each(share),
            }
        })
    })
}

fn flush(path: &Path) -> io::Result<()> {
    // On macOS `sync_all` empties the drive's cache as well, which the journal then does once for all files.
    #[cfg(unix)]
    return forgive_unsupported(rustix::fs::fsync(fs::File::open(path)?).map_err(Into::into));
    #[cfg(not(unix))]
    forgive_unsupported(fs::OpenOptions::new().write(true).open(path)?.sync_all())
}

/// Some network and virtual file systems can neither flush nor lock, which is no reason not to write.
pub fn forgive_unsupported(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput
            ) =>
        {
            Ok(())
        }
        other => other,
    }
}

pub use system::*;

#[cfg(unix)]
mod system {
    use std::{
        fs, io,
        os::unix::fs::{MetadataExt, PermissionsExt, chown},
        path::Path,
        time::SystemTime,
    };

    pub fn mode(path: &Path) -> io::Result<u32> {
        Ok(fs::metadata(path)?.mode() & 0o7777)
    }

    pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
        fs::set_permissions(path, fs::Permissions::from_mode(mode))
    }

    /// Only a superuser may give a file away, and only one needs to.
    pub fn copy_owner(old: &Path, new: &Path) {
        if let Ok(found) = fs::metadata(old) {
            _ = chown(new, Some(found.uid()), Some(found.gid()))
                .or_else(|_| chown(new, None, Some(found.gid())));
        }
    }

    pub fn has_other_names(path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|found| found.nlink() > 1)
    }

    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    pub fn may_have_attributes(path: &Path) -> bool {
        rustix::fs::listxattr_query(path).is_ok_and(|bytes| bytes > 0)
    }

    #[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
    pub fn may_have_attributes(_: &Path) -> bool {
        true
    }

    pub fn is_still_at(file: &fs::File, path: &Path) -> bool {
        matches!((file.metadata(), fs::metadata(path)), (Ok(open), Ok(named)) if open.ino() == named.ino())
    }

    /// The file's number, and when it was made, since a deleted file's number is soon given out again.
    pub fn identity(file: &fs::File) -> io::Result<(u64, Option<SystemTime>)> {
        let found = file.metadata()?;
        Ok((found.ino(), found.created().ok()))
    }

    pub fn is_own(found: &fs::Metadata) -> bool {
        let me = tempfile::tempfile().and_then(|file| file.metadata());
        me.map_or(true, |me| me.uid() == found.uid())
    }
}

#[cfg(not(unix))]
mod system {
    use std::{fs, io, path::Path, time::SystemTime};

    pub fn mode(_: &Path) -> io::Result<u32> {
        Ok(0)
    }

    pub fn set_mode(_: &Path, _: u32) -> io::Result<()> {
        Ok(())
    }

    pub fn copy_owner(_: &Path, _: &Path) {}

    pub fn has_other_names(_: &Path) -> bool {
        false
    }

    /// Hard links, access lists and streams cannot be asked about here, so each file is taken to have some.
    pub fn may_have_attributes(_: &Path) -> bool {
        true
    }

    pub fn is_still_at(_: &fs::File, path: &Path) -> bool {
        path.exists()
    }

    /// NTFS gives no number out twice. The time that a file was made tells nothing: archivers restore it.
    pub fn identity(file: &fs::File) -> io::Result<(u64, Option<SystemTime>)> {
        Ok((winapi_util::file::information(file)?.file_index(), None))
    }

    pub fn is_own(_: &fs::Metadata) -> bool {
        true
    }
}
