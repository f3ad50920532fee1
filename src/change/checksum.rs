//! A line in a generated report that shows whether anyone has changed the rest. Only an unchanged report is replaced unasked.

use sha2::{Digest, Sha256};

use crate::source::{decode_lossy, hexadecimal};

const LABEL: &str = "skillkit-checksum";

/// `report` with its checksum: a field at the top of JSON, or a comment at the end of anything else.
pub fn with_checksum(report: &str) -> String {
    if is_unchanged_report(report.as_bytes()) {
        return report.to_owned();
    }
    let checksum = checksum_of(report);
    match report.strip_prefix("{\n") {
        Some(fields) => format!("{{\n  \"{LABEL}\": \"{checksum}\",\n{fields}"),
        None => format!("{report}\n<!-- {LABEL}: {checksum} -->\n"),
    }
}

/// Whether replacing `bytes` loses nothing: they are blank, or a report as it was written.
pub fn is_unchanged_report(bytes: &[u8]) -> bool {
    let text = decode_lossy(bytes).text;
    let checksum = checksum_of(&text);
    text.trim().is_empty()
        || text
            .lines()
            .any(|line| stated_checksum(line) == Some(&checksum))
}

fn stated_checksum(line: &str) -> Option<&str> {
    let line = line.trim();
    let in_comment = || {
        line.strip_prefix("<!-- ")?
            .strip_prefix(LABEL)?
            .strip_prefix(": ")?
            .strip_suffix(" -->")
    };
    let in_json = || {
        line.strip_prefix('"')?
            .strip_prefix(LABEL)?
            .strip_prefix("\": \"")?
            .strip_suffix("\",")
    };
    in_comment()
        .or_else(in_json)
        .filter(|stated| stated.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Of the words alone, since Git and editors change line ends and trim lines.
fn checksum_of(text: &str) -> String {
    let mut digest = Sha256::new();
    for line in text.lines().filter(|line| stated_checksum(line).is_none()) {
        for word in line.split_whitespace() {
            digest.update(word);
            digest.update(" ");
        }
    }
    hexadecimal(digest)[..16].to_owned()
}
