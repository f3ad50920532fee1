//! Paths as the program holds them (absolute, without `.` or `..`) and as users see them.

use std::{
    borrow::Cow,
    path::{Component, Path, PathBuf},
    sync::LazyLock,
};

static WORKING_FOLDER: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::current_dir().unwrap_or_default());

/// Windows reports the working folder as it was entered: by a junction, a mapped drive, or a short name like `RUNNER~1`.
static REAL_WORKING_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| real(&WORKING_FOLDER));

/// A path from the command line, made absolute without following symlinks.
pub fn absolute(path: &Path) -> PathBuf {
    normalize(&WORKING_FOLDER.join(path))
}

/// Resolves `.` and `..` by the text alone, as a link in a rendered page does.
pub fn normalize(path: &Path) -> PathBuf {
    resolve(Path::new(""), path)
}

/// Where `path` leads from `folder`, by the text alone.
pub fn resolve(folder: &Path, path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(folder.as_os_str().len() + 1 + path.as_os_str().len());
    normal.push(native(folder));
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}

/// `path` in the one spelling that may be compared byte for byte. On Windows, joining `a/b` leaves a second separator.
pub fn native(path: &Path) -> Cow<'_, Path> {
    let is_mixed = cfg!(windows) && path.as_os_str().as_encoded_bytes().contains(&b'/');
    if is_mixed {
        Cow::Owned(normalize(path))
    } else {
        Cow::Borrowed(path)
    }
}

/// [`Path::strip_prefix`], which parses both paths from the root down, with a shortcut for a prefix that is spelt alike.
pub fn below<'a>(folder: &Path, path: &'a Path) -> Option<&'a Path> {
    match path
        .to_str()
        .zip(folder.to_str())
        .and_then(|(path, folder)| path.strip_prefix(folder))
    {
        Some("") => Some(Path::new("")),
        Some(rest) if let Some(rest) = rest.strip_prefix(std::path::MAIN_SEPARATOR) => {
            Some(Path::new(rest))
        }
        _ => path.strip_prefix(folder).ok(),
    }
}

/// `path` with symlinks resolved as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    std::fs::canonicalize(path)
        .map(without_verbatim_prefix)
        .unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => real(parent).join(name),
            _ => path.to_owned(),
        })
}

/// Windows resolves paths to a `\\?\` form that no plain path starts with. The standard library puts the prefix back
/// where a long path needs it.
fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    let Some(rest) = path.to_str().and_then(|text| text.strip_prefix(r"\\?\")) else {
        return path;
    };
    match rest.strip_prefix(r"UNC\") {
        Some(share) => format!(r"\\{share}").into(),
        None if rest.get(1..2) == Some(":") => rest.into(),
        None => path,
    }
}

/// `path` with the symlinks above it resolved. It may itself be one still.
pub fn in_real_folder(path: &Path) -> PathBuf {
    real(parent(path)).join(path.file_name().unwrap_or_default())
}

/// Where `path` is once `from` has become `to`.
pub fn rebase(path: &Path, from: &Path, to: &Path) -> PathBuf {
    path.strip_prefix(from).map_or_else(
        |_| path.to_owned(),
        |below| to.iter().chain(below).collect(),
    )
}

/// Where the symlink at `path` leads, as that is written in it.
pub fn link_target(path: &Path) -> Option<PathBuf> {
    std::fs::read_link(path).ok()
}

/// The way from the folder `from` to `to`, with `/` on every system.
pub fn relative(from: &Path, to: &Path) -> String {
    let shared = from
        .components()
        .zip(to.components())
        .take_while(|(a, b)| a == b)
        .count();
    if shared == 0 {
        // Another drive: there is no relative way.
        return to.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    }
    let up = from.components().skip(shared).map(|_| Cow::Borrowed(".."));
    let down = to
        .components()
        .skip(shared)
        .map(|part| part.as_os_str().to_string_lossy());
    let parts: Vec<Cow<'_, str>> = up.chain(down).collect();
    if parts.is_empty() {
        ".".to_owned()
    } else {
        parts.join("/")
    }
}

/// `path` as output shows it: relative to the working folder, with `/`.
pub fn display(path: &Path) -> String {
    let is_resolved = cfg!(windows)
        && !path.starts_with(&*WORKING_FOLDER)
        && path.starts_with(&*REAL_WORKING_FOLDER);
    relative(
        if is_resolved {
            &REAL_WORKING_FOLDER
        } else {
            &WORKING_FOLDER
        },
        path,
    )
}

/// `path` as a CI system knows it: from its repository's top, with symlinks resolved. Outside one, as [`display`].
pub fn in_repository(path: &Path) -> String {
    // The working folder's repository comes first, so that a submodule's files keep its folder in their paths.
    let from_top = |path: &Path| {
        let top = repository_top(&WORKING_FOLDER)
            .filter(|top| path.starts_with(top))
            .or_else(|| repository_top(path));
        top.map(|top| relative(top, path))
    };
    from_top(&real(path))
        .or_else(|| from_top(path))
        .unwrap_or_else(|| display(path))
}

/// The last component as text, or nothing for a file system's root.
pub fn name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The nearest folder at or above `path` that holds `.git` (a file, in a worktree).
pub fn repository_top(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

pub fn is_markdown(path: impl AsRef<Path>) -> bool {
    let ending = path.as_ref().extension().unwrap_or_default();
    ["md", "markdown", "mdown", "mdx"]
        .iter()
        .any(|known| ending.eq_ignore_ascii_case(known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resolved_windows_path_is_plain_however_long() {
        let plain = |path: &str| without_verbatim_prefix(path.into()).into_os_string();
        let long = format!(r"C:\{}a.md", r"folder\".repeat(50));
        assert_eq!(plain(&format!(r"\\?\{long}")), *long);
        assert_eq!(plain(r"\\?\UNC\server\share\a.md"), r"\\server\share\a.md");
        assert_eq!(plain(r"\\?\Volume{1}\a.md"), r"\\?\Volume{1}\a.md");
    }

    #[test]
    fn a_path_is_below_a_folder_only_by_whole_names() {
        let path = Path::new("/r/ab/c");
        for folder in [
            "/",
            "/r",
            "/r/a",
            "/r/ab",
            "/r/ab/",
            "/r/ab/c",
            "/r/ab/c/d",
            "/s",
        ]
        .map(Path::new)
        {
            assert_eq!(
                below(folder, path),
                path.strip_prefix(folder).ok(),
                "{folder:?}"
            );
        }
    }

    #[test]
    fn relative_paths_climb_and_descend() {
        assert_eq!(
            relative(Path::new("/r/.github/prompts"), Path::new("/r/a/SKILL.md")),
            "../../a/SKILL.md"
        );
        assert_eq!(relative(Path::new("/r"), Path::new("/r")), ".");
        assert_eq!(normalize(Path::new("/r/a/./../b")), Path::new("/r/b"));
    }
}
