//! The skill by host grid as plain text, which each rendering lays out and escapes in its own way.

use std::{borrow::Cow, cmp::Reverse};

use crate::{
    audit::{Audit, Row},
    catalog::SkillView,
    hosts::{Fate, Host, Listed, Omission},
    text::phrasing::{counted, series, thousands},
};

pub const TITLE: &str = "What each host does";

pub struct HostGrid<'a> {
    pub hosts: &'a [Host],
    /// The skills that some host drops or misreads, the worst first.
    pub failing: Vec<&'a Row<'a>>,
    /// Those that every host can load.
    pub sound: Vec<&'a Row<'a>>,
}

impl<'a> HostGrid<'a> {
    pub fn of(audit: &'a Audit<'_>) -> Self {
        let count = |row: &Row<'_>, fate: Fate| {
            row.hosts
                .iter()
                .filter(|(_, verdict)| verdict.fate == fate)
                .count()
        };
        let (sound, mut failing): (Vec<_>, Vec<_>) = audit
            .rows
            .iter()
            .partition(|row| count(row, Fate::Loads) == row.hosts.len());
        failing.sort_by_key(|row| Reverse((count(row, Fate::Dropped), count(row, Fate::Misread))));
        Self {
            hosts: audit.catalog.config.hosts(),
            failing,
            sound,
        }
    }

    /// For each host, how many skills it can load: "38 of 41".
    pub fn totals(&self) -> Vec<String> {
        let all = thousands(self.failing.len() + self.sound.len());
        let loaded = |column: usize| {
            self.failing
                .iter()
                .filter(|row| row.hosts[column].1.fate == Fate::Loads)
                .count()
        };
        (0..self.hosts.len())
            .map(|column| format!("{} of {all}", thousands(self.sound.len() + loaded(column))))
            .collect()
    }

    /// What stands for the sound skills where they get one row together.
    pub fn rest(&self) -> String {
        counted(
            self.sound.len(),
            if self.failing.is_empty() {
                "skill"
            } else {
                "other skill"
            },
        )
    }
}

/// For each host, what it does with all of `rows`, which have one fate there. It loads only what it finds.
pub fn cells(rows: &[&Row<'_>]) -> Vec<String> {
    let mut cells = Vec::new();
    for (at, (_, verdict)) in rows[0].hosts.iter().enumerate() {
        let found = rows
            .iter()
            .filter(|row| row.views[at].1.is_in_reach)
            .count();
        cells.push(match verdict.fate {
            Fate::Loads if found == 0 => "would load".to_owned(),
            Fate::Loads if found < rows.len() => format!("loads {}", thousands(found)),
            fate => fate.name().to_owned(),
        });
    }
    cells
}

/// How a host receives a skill, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reception {
    Dropped,
    Misread,
    LeftOut,
    OnlyNamed,
    NotFound,
    Loads,
}

impl Reception {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dropped => "dropped",
            Self::Misread => "misread",
            Self::LeftOut => "left out",
            Self::OnlyNamed => "only named",
            Self::NotFound => "not found",
            Self::Loads => "loads",
        }
    }
}

/// What some hosts do with a skill for one reason.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct HostNote<'a> {
    pub reception: Reception,
    pub reason: Cow<'a, str>,
    pub help: Option<&'a str>,
    hosts: Vec<Host>,
}

impl HostNote<'_> {
    pub fn host_titles(&self) -> String {
        series(self.hosts.iter().map(|host| host.facts().title), "and")
    }
}

/// Why hosts drop or misread the skill.
pub fn faults<'a>(row: &'a Row<'_>) -> Vec<HostNote<'a>> {
    let mut notes = notes(row);
    notes.retain(|note| note.reception <= Reception::Misread);
    notes
}

/// What every host does with the skill. Each different reason stands once, with the hosts that have it.
pub fn notes<'a>(row: &'a Row<'_>) -> Vec<HostNote<'a>> {
    let mut notes = Vec::new();
    for ((host, verdict), (_, view)) in row.hosts.iter().zip(&row.views) {
        let reception = if verdict.fate == Fate::Dropped {
            Reception::Dropped
        } else {
            Reception::Misread
        };
        for fault in &verdict.faults {
            add(
                &mut notes,
                *host,
                reception,
                Cow::Borrowed(&fault.reason),
                Some(&fault.help),
            );
        }
        if verdict.fate == Fate::Loads {
            let (reception, reason) = what_is_told(*view);
            add(&mut notes, *host, reception, Cow::Owned(reason), None);
        }
    }
    notes.sort_by_key(|note| note.reception);
    notes
}

fn add<'a>(
    notes: &mut Vec<HostNote<'a>>,
    host: Host,
    reception: Reception,
    reason: Cow<'a, str>,
    help: Option<&'a str>,
) {
    match notes
        .iter_mut()
        .find(|note| note.reception == reception && note.reason == reason)
    {
        Some(note) => note.hosts.push(host),
        None => notes.push(HostNote {
            reception,
            reason,
            help,
            hosts: vec![host],
        }),
    }
}

/// Of a skill that the host can load.
fn what_is_told(view: SkillView) -> (Reception, String) {
    let (reception, told) = match view.listed {
        Listed::Described => (Reception::Loads, "its name and description"),
        Listed::Named => (Reception::OnlyNamed, "only its name"),
        Listed::Absent => (Reception::LeftOut, "nothing of it"),
    };
    let cause = view
        .omission
        .map(Omission::reason)
        .map(|reason| format!(", since {reason}"));
    let cause = cause.unwrap_or_default();
    if view.is_in_reach {
        (reception, format!("the model is told {told}{cause}"))
    } else {
        (
            Reception::NotFound,
            format!("it is not installed; if it were, the model would be told {told}{cause}"),
        )
    }
}
