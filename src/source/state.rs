//! Where skillkit keeps what it remembers of a project, outside that project.

use std::{
    env,
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

use super::{hexadecimal, paths};

/// The file for the project in `root`, in the folder `kind` of the user's state. `None` for a user without a home.
pub fn state_file(kind: &str, root: &Path) -> Option<PathBuf> {
    let variable = |name: &str| {
        env::var_os(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let home = variable("XDG_STATE_HOME")
        .or_else(|| variable("LOCALAPPDATA").filter(|_| cfg!(windows)))
        .or_else(|| Some(env::home_dir()?.join(".local/state")))?;

    let digest = Sha256::new_with_prefix(paths::real(root).as_os_str().as_encoded_bytes())
        .chain_update(birthmark(root).unwrap_or_default().to_le_bytes());
    let name = hexadecimal(digest)[..32].to_owned();
    Some(home.join("skillkit").join(kind).join(name + ".json"))
}

/// What tells the folder from one that is later made at the same path, whose project must not inherit the state.
#[cfg(not(windows))]
fn birthmark(folder: &Path) -> Option<u128> {
    let created = std::fs::metadata(folder).ok()?.created().ok()?;
    Some(
        created
            .duration_since(std::time::UNIX_EPOCH)
            .ok()?
            .as_nanos(),
    )
}

/// Windows gives a folder the creation time of one that was just deleted under its name, but never its number.
#[cfg(windows)]
fn birthmark(folder: &Path) -> Option<u128> {
    let handle = winapi_util::Handle::from_path_any(folder).ok()?;
    Some(
        winapi_util::file::information(handle)
            .ok()?
            .file_index()
            .into(),
    )
}
