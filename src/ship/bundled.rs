//! skillkit's own catalog. `build.rs` lists it; its bytes are not touched until they are installed.

use std::path::{Path, PathBuf};

use super::{contents::Contents, item::Item};
use crate::source::{Files, SourceFile, decode, paths};

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// A folder that is on no disk.
pub fn root() -> PathBuf {
    paths::absolute(Path::new("/.skillkit-bundled"))
}

/// The catalog as an overlay at [`root`], so that it loads like any other.
pub fn overlay() -> Files {
    let (mut files, root) = (Files::default(), root());
    for (path, bytes) in FILES {
        // Of a binary file, a link only needs to know that it is there.
        let (text, encoding) = decode(bytes.to_vec()).unwrap_or_default();
        files.put(SourceFile::new(
            paths::normalize(&root.join(path)),
            text,
            encoding,
        ));
    }
    files
}

pub fn contents(folder: &Path) -> Contents {
    let prefix = paths::relative(&root(), folder) + "/";
    let item = |&(path, bytes): &(&str, &[u8])| {
        // Run bits do not survive every way of getting the source, but `#!` does.
        Some((
            path.strip_prefix(&prefix)?.to_owned(),
            Item {
                is_executable: bytes.starts_with(b"#!"),
                ..Item::plain(bytes)
            },
        ))
    };
    FILES.iter().filter_map(item).collect()
}
