//! What `list` found.

use std::{collections::BTreeSet, path::Path};

use serde::Serialize;

use super::{inert, json};
use crate::{
    catalog::Installer,
    hosts::Host,
    ship::{ListedSkill, Standing},
    source::paths,
    text::phrasing::{code_series, counted, series},
};

/// A table with a row for each copy, and a line that says what to do.
pub fn human(project: &Path, copies: &[ListedSkill]) -> String {
    if copies.is_empty() {
        return format!(
            "No skills are installed in `{}`.\n",
            inert::line(&paths::display(project))
        );
    }
    let row = |copy: &ListedSkill| {
        let hosts: Vec<String> = copy.hosts.iter().map(|host| host.name()).collect();
        let installer = copy.installer.map_or("by hand", Installer::command);
        [
            copy.name.clone(),
            hosts.join(", "),
            installer.to_owned(),
            source(copy),
            state(copy),
        ]
        .map(|cell| inert::line(&cell).into_owned())
    };
    let mut rows = vec![["Skill", "Host", "Installer", "Source", "State"].map(str::to_owned)];
    rows.extend(copies.iter().map(row));
    let names: BTreeSet<&String> = copies.iter().map(|copy| &copy.name).collect();
    let mut summary = format!("{} installed.", counted(names.len(), "skill"));
    let (links, copies): (Vec<&ListedSkill>, Vec<&ListedSkill>) =
        copies.iter().partition(|copy| copy.is_link);
    if copies.iter().any(|copy| copy.is_behind() == Some(true)) {
        summary += " `skillkit install --update` brings them up to date.";
    }
    if links.iter().any(|link| link.is_edited_or_behind()) {
        summary += " `skillkit install --link` mends the links.";
    }
    format!("{}\n{summary}\n", table(&rows))
}

/// Names the skills that `--check` could not hold against their source, if there are any.
pub fn not_compared(copies: &[ListedSkill]) -> Option<String> {
    let names: BTreeSet<&String> = copies
        .iter()
        .filter(|copy| matches!(copy.standing, Standing::Unknown(_)))
        .map(|copy| &copy.name)
        .collect();
    (!names.is_empty()).then(|| {
        format!(
            "the source of {} is unavailable, so `--check` found any edits but cannot tell what is behind",
            code_series(names, "and")
        )
    })
}

fn table(rows: &[[String; 5]]) -> String {
    let width_of = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths = [0, 1, 2, 3, 4].map(|column| width_of(column).unwrap_or(0));
    let mut table = String::new();
    for row in rows {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}  "));
        table += cells.collect::<String>().trim_end();
        table.push('\n');
    }
    table
}

/// A colleague has no use for the way to someone else's clone, so the address comes first.
fn source(copy: &ListedSkill) -> String {
    const SHORT_HASH: usize = 7;
    let git = copy.git.clone().unwrap_or_default();
    let place = git.repository.or(copy.source.clone()).unwrap_or_default();
    match git.commit {
        Some(commit) => format!("{place} at {}", commit.get(..SHORT_HASH).unwrap_or(&commit)),
        None => place,
    }
}

fn state(copy: &ListedSkill) -> String {
    let edited = match copy.edited_files.as_slice() {
        [] => None,
        _ if copy.is_link => Some("the link is gone".to_owned()),
        [one] => Some(format!("edited ({})", paths::name(one))),
        several => Some(format!("edited ({})", counted(several.len(), "file"))),
    };
    let standing = match &copy.standing {
        Standing::Current if copy.is_link => edited.is_none().then(|| "linked".to_owned()),
        Standing::Unmanaged => copy.is_link.then(|| "linked".to_owned()),
        Standing::Current => edited.is_none().then(|| "up to date".to_owned()),
        Standing::Behind => Some("behind".to_owned()),
        Standing::Renamed(name) => Some(format!("behind: renamed to {name}")),
        Standing::Removed => Some("behind: gone from its source".to_owned()),
        Standing::Unknown(cause) => Some(format!("source unavailable: {cause}")),
    };
    series(edited.into_iter().chain(standing), "and")
}

pub fn as_json(copies: &[ListedSkill]) -> String {
    #[derive(Serialize)]
    struct InstalledReport<'a> {
        skills: Vec<InstalledRow<'a>>,
    }
    #[derive(Serialize)]
    struct InstalledRow<'a> {
        name: &'a str,
        host: Host,
        path: String,
        installer: Option<Installer>,
        source: Option<&'a str>,
        repository: Option<&'a str>,
        commit: Option<&'a str>,
        linked: bool,
        edited: bool,
        edited_files: Vec<String>,
        behind: Option<bool>,
        state: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        renamed_to: Option<&'a str>,
    }
    let rows = copies.iter().flat_map(|copy| {
        let (state, renamed_to) = match &copy.standing {
            Standing::Current => ("current", None),
            Standing::Behind => ("behind", None),
            Standing::Renamed(name) => ("renamed", Some(name.as_str())),
            Standing::Removed => ("removed", None),
            Standing::Unknown(_) => ("source-unavailable", None),
            Standing::Unmanaged => ("unmanaged", None),
        };
        copy.hosts.iter().map(move |&host| InstalledRow {
            name: &copy.name,
            host,
            path: paths::display(&copy.path),
            installer: copy.installer,
            source: copy.source.as_deref(),
            repository: copy.git.as_ref().and_then(|git| git.repository.as_deref()),
            commit: copy.git.as_ref().and_then(|git| git.commit.as_deref()),
            linked: copy.is_link,
            edited: !copy.edited_files.is_empty(),
            edited_files: copy
                .edited_files
                .iter()
                .map(|path| paths::display(path))
                .collect(),
            behind: copy.is_behind(),
            state,
            renamed_to,
        })
    });
    json::render(&InstalledReport {
        skills: rows.collect(),
    })
}
