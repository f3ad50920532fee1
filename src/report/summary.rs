//! The lines that end a run: how the skills were judged, and what was found.

use std::fmt::Write;

use super::inert;
use crate::{
    catalog::Whereabouts,
    check::{Grounds, Outcome},
    config::Severity,
    source::paths,
    text::phrasing::{counted, series},
};

pub const SPARSE_CHECKOUT: &str =
    "This is a sparse checkout; the files that it leaves out were not checked.";

pub fn summary(outcome: &Outcome) -> String {
    let mut text: String = outcome.grounds.iter().map(profile_line).collect();
    if let Some(silenced) = silenced(outcome) {
        _ = writeln!(text, "{silenced}");
    }
    if outcome.pedantic > 0 {
        let count = counted(outcome.pedantic, "pedantic finding");
        _ = writeln!(text, "Left out {count}; `--profile standard` shows all.");
    }
    if outcome.is_sparse {
        _ = writeln!(text, "{SPARSE_CHECKOUT}");
    }
    text + &totals(outcome)
}

/// A sentence on what comments and settings silenced, if they silenced anything.
pub fn silenced(outcome: &Outcome) -> Option<String> {
    let count = counted(outcome.suppressed, "finding");
    (outcome.suppressed > 0)
        .then(|| format!("Comments and settings silenced {count}; `--isolated` ignores both."))
}

fn profile_line(grounds: &Grounds) -> String {
    let hosts = series(grounds.hosts.iter().map(|host| host.name()), "and");
    let mut line = format!("Profile `{}`, for {hosts}", grounds.profile.name());
    if let Some(reason) = reason(grounds) {
        _ = write!(line, ": {reason}");
    }
    format!("{}.\n", inert::line(&line))
}

/// Why skills got a profile or hosts that the user did not choose.
pub(super) fn reason(grounds: &Grounds) -> Option<String> {
    let place = match grounds.whereabouts.as_ref()? {
        Whereabouts::HostsFolder(folder) => format!("in `{folder}`"),
        Whereabouts::Plugin => "in a plugin".to_owned(),
        Whereabouts::Installed => "installed from elsewhere".to_owned(),
        Whereabouts::Stray => {
            "outside hosts' folders and plugins, in a project that is no catalog".to_owned()
        }
        Whereabouts::Elsewhere => "in no host's folder or plugin".to_owned(),
    };
    let verb = if grounds.skills == 1 { "is" } else { "are" };
    let mut reason = format!("{} {verb} {place}", counted(grounds.skills, "skill"));
    if let Some(convention) = &grounds.convention {
        _ = write!(
            reason,
            ", and `{}` {}",
            paths::display(&convention.file),
            convention.sign
        );
    }
    Some(reason)
}

fn totals(outcome: &Outcome) -> String {
    let mut line = format!("Checked {}", counted(outcome.skills.len(), "skill"));
    if outcome.other_files > 0 {
        _ = write!(line, " and {}", counted(outcome.other_files, "other file"));
    }
    _ = write!(line, ": {}", problems(outcome));
    if let Some(since) = &outcome.since {
        _ = write!(line, " since `{}`", inert::line(&since.revision));
        if since.older > 0 {
            _ = write!(
                line,
                " ({} not shown)",
                counted(since.older, "older finding")
            );
        }
    }
    if outcome.baselined > 0 {
        _ = write!(
            line,
            ", apart from {} in the baseline",
            counted(outcome.baselined, "finding")
        );
    }
    line + "."
}

/// "no problems", "1 error and 2 warnings".
pub fn problems(outcome: &Outcome) -> String {
    let mut found = Vec::new();
    for severity in [Severity::Error, Severity::Warning] {
        match outcome.count(severity) {
            0 => {}
            count => found.push(counted(count, severity.name())),
        }
    }
    if found.is_empty() {
        "no problems".to_owned()
    } else {
        series(found, "and")
    }
}
