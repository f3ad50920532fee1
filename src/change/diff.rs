use std::{path::Path, time::Duration};

use similar::{DiffableStr, TextDiff};

use super::{Plan, Step};
use crate::{
    source::{ReadError, decode_lossy, paths},
    text::{masking, secrets},
};

impl Plan {
    /// The plan as a unified diff, with paths from the working folder and with credentials masked.
    pub fn diff(&self) -> String {
        self.steps
            .iter()
            .map(|step| match step {
                Step::Create { path, bytes, .. } => file_diff(path, None, Some(bytes)),
                Step::Replace {
                    path,
                    before,
                    after,
                } => file_diff(path, Some(before), Some(after)),
                Step::Remove { path, before } => file_diff(path, Some(before), None),
                Step::Stream { path, .. } => {
                    binary_diff("/dev/null", &format!("b/{}", paths::display(path)))
                }
                Step::Discard { path, .. } => {
                    binary_diff(&format!("a/{}", paths::display(path)), "/dev/null")
                }
                Step::MakeExecutable { path } => {
                    format!(
                        "diff --git a/{0} b/{0}\nold mode 100644\nnew mode 100755\n",
                        paths::display(path)
                    )
                }
                Step::Rename { from, to } => {
                    format!(
                        "rename from {}\nrename to {}\n",
                        paths::display(from),
                        paths::display(to)
                    )
                }
                Step::Relink {
                    path,
                    before,
                    after,
                } => file_diff(path, Some(&as_line(before)), Some(&as_line(after))),
                Step::Link { path, target } => file_diff(path, None, Some(&as_line(target))),
                Step::Unlink { path, before } => file_diff(path, Some(&as_line(before)), None),
                Step::Park { .. } | Step::Prune { .. } => String::new(),
            })
            .collect()
    }
}

/// A symlink's target, as Git shows it.
fn as_line(target: &Path) -> Vec<u8> {
    format!("{}\n", target.display()).into_bytes()
}

fn binary_diff(old_label: &str, new_label: &str) -> String {
    format!("Binary files {old_label} and {new_label} differ\n")
}

fn file_diff(path: &Path, before: Option<&[u8]>, after: Option<&[u8]>) -> String {
    let label = |side: &str, bytes: Option<&[u8]>| {
        bytes.map_or("/dev/null".to_owned(), |_| {
            format!("{side}/{}", paths::display(path))
        })
    };
    let (old_label, new_label) = (label("a", before), label("b", after));
    // A password has no shape to know it by.
    if secrets::is_credentials_file(&paths::name(path)) {
        return format!("Files {old_label} and {new_label} differ, and may hold credentials\n");
    }
    let text = |bytes: Option<&[u8]>| {
        let decoded = decode_lossy(bytes.unwrap_or_default());
        (!matches!(decoded.fault, Some(ReadError::Binary { .. }))).then_some(decoded.text)
    };
    let (Some(old), Some(new)) = (text(before), text(after)) else {
        return binary_diff(&old_label, &new_label);
    };
    if old == new {
        let what = if before.is_some() && after.is_some() {
            "only the encoding or byte order mark changes"
        } else {
            "empty file"
        };
        return format!("--- {old_label}\n+++ {new_label}\n\\ {what}\n");
    }
    format!("--- {old_label}\n+++ {new_label}\n{}", hunks(&old, &new))
}

/// The real lines are compared and the masked ones shown, so that a change of a credential alone is still seen.
fn hunks(old: &str, new: &str) -> String {
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(old, new);
    let masked = [old, new].map(masking::mask_widely);
    let [old_lines, new_lines] = masked.each_ref().map(|text| text.tokenize_lines());
    let mut shown = String::new();
    for hunk in diff.unified_diff().iter_hunks() {
        shown += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes() {
            // A line that both sides have may be known for a part of a key on only one of them.
            let in_old = change.old_index().map(|at| old_lines[at]);
            let in_new = change.new_index().map(|at| new_lines[at]);
            let sides = in_old.into_iter().chain(in_new);
            let line = sides.max_by_key(|line| line.matches('*').count());
            shown += &format!("{}{}", change.tag(), line.unwrap_or_default());
            if change.missing_newline() {
                shown += "\n\\ No newline at end of file\n";
            }
        }
    }
    shown
}
