//! Folders that lie in a project but are someone else's to change.

use std::path::{Path, PathBuf};

use super::paths;

const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "apm_modules"];
/// Marks a Python virtual environment, whatever that is called.
const ENVIRONMENT_FILE: &str = "pyvenv.cfg";

/// Whether a package manager fills `folder`, and empties it again without warning. `holds` looks a name up in it.
pub fn is_package(folder: &Path, holds: impl FnOnce(&str) -> bool) -> bool {
    folder
        .file_name()
        .is_some_and(|name| PACKAGE_FOLDERS.iter().any(|known| name == *known))
        || holds(ENVIRONMENT_FILE)
}

/// Why nothing may be written at the real path `path`, if the way there from `root` enters another repository or an
/// installed package. Naming a path in that, or working in it, lifts the ban.
pub fn trespass(root: &Path, path: &Path, named: &[PathBuf]) -> Option<String> {
    let here = [paths::absolute(Path::new("."))];
    let is_named = |folder: &Path| {
        named
            .iter()
            .chain(&here)
            .any(|named| paths::real(named).starts_with(folder))
    };
    let mut below_root = path
        .ancestors()
        .take_while(|folder| *folder != root && folder.starts_with(root));
    below_root.find_map(|folder| {
        let holds =
            |name: &str| !(folder == path && path.is_symlink()) && folder.join(name).exists();
        let what = match () {
            () if holds(".git") => "is another Git repository",
            () if is_package(folder, holds) => "holds installed packages",
            () => return None,
        };
        (!is_named(folder))
            .then(|| format!("`{}` {what}, and no path named it", paths::display(folder)))
    })
}
