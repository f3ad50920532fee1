//! What `list` found.

use std::{collections::BTreeSet, path::Path};

use serde::Serialize;

use super::{inert, json};
use crate::{
    hosts::Host,
    ship::{Listed, Standing},
    source::paths,
    text::phrasing::{counted, series},
};

/// A table with a row for each copy, and a line that says what to do.
pub fn human(project: &Path, copies: &[Listed]) -> String {
    if copies.is_empty() {
        return format!(
            "No skills are installed in `{}`.\n",
            inert::line(&paths::display(project))
        );
    }
    let row = |copy: &Listed| {
        let hosts: Vec<String> = copy.hosts.iter().map(|host| host.name()).collect();
        [
            copy.name.clone(),
            hosts.join(", "),
            copy.source.clone(),
            state(copy),
        ]
        .map(|cell| inert::line(&cell).into_owned())
    };
    let heading = ["Skill", "Host", "Source", "State"].map(str::to_owned);
    let rows: Vec<[String; 4]> = [heading]
        .into_iter()
        .chain(copies.iter().map(row))
        .collect();
    let [first, second, third] = [0, 1, 2].map(|at| {
        rows.iter()
            .map(|row| row[at].chars().count())
            .max()
            .unwrap_or(0)
    });
    let table: String = rows
        .iter()
        .map(|[name, hosts, source, state]| {
            format!("{name:first$}  {hosts:second$}  {source:third$}  {state}\n")
        })
        .collect();
    let names: BTreeSet<&String> = copies.iter().map(|copy| &copy.name).collect();
    let can_update = copies
        .iter()
        .any(|copy| is_behind(&copy.standing) == Some(true));
    let hint = if can_update {
        " `skillkit install --update` brings them up to date."
    } else {
        ""
    };
    format!(
        "{table}\n{} installed.{hint}\n",
        counted(names.len(), "skill")
    )
}

fn state(copy: &Listed) -> String {
    let edited = match copy.edited_files.as_slice() {
        [] => None,
        [one] => Some(format!("edited ({})", paths::name(one))),
        several => Some(format!("edited ({})", counted(several.len(), "file"))),
    };
    let standing = match &copy.standing {
        Standing::Current => edited.is_none().then(|| "up to date".to_owned()),
        Standing::Behind => Some("behind".to_owned()),
        Standing::Renamed(name) => Some(format!("behind: renamed to {name}")),
        Standing::Removed => Some("behind: gone from its source".to_owned()),
        Standing::Unknown(cause) => Some(format!("source unavailable: {cause}")),
    };
    series(edited.into_iter().chain(standing), "and")
}

fn is_behind(standing: &Standing) -> Option<bool> {
    (!matches!(standing, Standing::Unknown(_))).then_some(!matches!(standing, Standing::Current))
}

pub fn as_json(copies: &[Listed]) -> String {
    #[derive(Serialize)]
    struct Report<'a> {
        skills: Vec<Row<'a>>,
    }
    #[derive(Serialize)]
    struct Row<'a> {
        name: &'a str,
        host: Host,
        path: String,
        source: &'a str,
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
        };
        copy.hosts.iter().map(move |&host| Row {
            name: &copy.name,
            host,
            path: paths::display(&copy.path),
            source: &copy.source,
            edited: !copy.edited_files.is_empty(),
            edited_files: copy
                .edited_files
                .iter()
                .map(|path| paths::display(path))
                .collect(),
            behind: is_behind(&copy.standing),
            state,
            renamed_to,
        })
    });
    json::render(&Report {
        skills: rows.collect(),
    })
}
