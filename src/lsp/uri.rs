//! `file:` URIs to paths and back. Editors differ in what they escape, so reading is lenient.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::source::paths;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// `None` for what is not a file on this machine, such as `untitled:1`.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    decode(uri, cfg!(windows)).map(|path| paths::normalize(Path::new(&path)))
}

pub fn from_path(path: &Path) -> String {
    encode(&path.to_string_lossy(), cfg!(windows))
}

fn decode(uri: &str, is_windows: bool) -> Option<String> {
    let (_, rest) = uri
        .split_once(':')
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", &*rest),
    };
    let is_local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    if !is_windows {
        return (is_local && path.starts_with('/')).then(|| path.to_owned());
    }
    let path = match path.as_bytes() {
        _ if !is_local => format!("//{host}{path}"),
        // VS Code writes the drive in lower case, and others in upper.
        [b'/', drive, b':', ..] => format!("{}{}", drive.to_ascii_uppercase() as char, &path[2..]),
        _ => return None,
    };
    Some(path.replace('/', "\\"))
}

fn encode(path: &str, is_windows: bool) -> String {
    if !is_windows {
        return format!("file://{}", utf8_percent_encode(path, ESCAPED));
    }
    match path.replace('\\', "/").split_at_checked(2) {
        Some(("//", share)) => format!("file://{}", utf8_percent_encode(share, ESCAPED)),
        Some((drive, rest)) => format!("file:///{drive}{}", utf8_percent_encode(rest, ESCAPED)),
        None => "file:///".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_round_trip() {
        for (path, uri, is_windows) in [
            ("/a b/é#%.md", "file:///a%20b/%C3%A9%23%25.md", false),
            (r"C:\a b\SKILL.md", "file:///C:/a%20b/SKILL.md", true),
            (r"\\server\share\a.md", "file://server/share/a.md", true),
        ] {
            assert_eq!(encode(path, is_windows), uri);
            assert_eq!(decode(uri, is_windows).as_deref(), Some(path));
        }
    }

    #[test]
    fn other_spellings_are_read() {
        for uri in [
            "file:///a b/é",
            "FILE:/a%20b/%c3%a9",
            "file://localhost/a%20b/é",
        ] {
            assert_eq!(decode(uri, false).as_deref(), Some("/a b/é"), "{uri}");
        }
        assert_eq!(decode("file:///c%3A/a", true).as_deref(), Some(r"C:\a"));
        for uri in [
            "untitled:Untitled-1",
            "git:/a/SKILL.md",
            "file://",
            "file:a",
            "file://other/a",
            "",
        ] {
            assert_eq!(decode(uri, false), None, "{uri}");
        }
    }
}
