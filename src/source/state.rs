//! Where skillkit keeps what it remembers of a project, outside that project.

use std::{
    env, fs,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use sha2::{Digest, Sha256};

use super::paths;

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

    // Another project that is later made at the same path must not inherit it.
    let created = fs::metadata(root).and_then(|folder| folder.created()).ok();
    let created = created
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
        .unwrap_or_default();
    let digest = Sha256::new_with_prefix(paths::real(root).as_os_str().as_encoded_bytes())
        .chain_update(created.as_nanos().to_le_bytes())
        .finalize();
    let name: String = digest[..16]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    Some(home.join("skillkit").join(kind).join(name + ".json"))
}
