//! The skill by host grid as plain text, which each rendering lays out and escapes in its own way.

use std::cmp::Reverse;

use crate::{
    audit::{Audit, Row},
    hosts::{Fate, Host},
    text::phrasing::{counted, series, thousands},
};

pub const TITLE: &str = "What each host does";

pub struct HostGrid<'a> {
    pub hosts: &'a [Host],
    /// The skills that some host drops or misreads, the worst first.
    pub failing: Vec<&'a Row<'a>>,
    /// Those that every host loads.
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

    /// For each host, how many skills it loads: "38 of 41".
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

/// One reason why some hosts drop or misread a skill.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Trouble<'a> {
    pub fate: Fate,
    pub reason: &'a str,
    pub help: &'a str,
    hosts: Vec<Host>,
}

impl Trouble<'_> {
    pub fn host_titles(&self) -> String {
        series(self.hosts.iter().map(|host| host.facts().title), "and")
    }
}

/// Each different reason once, with the hosts that have it. The worst come first.
pub fn troubles<'a>(row: &'a Row<'_>) -> Vec<Trouble<'a>> {
    let mut troubles: Vec<Trouble<'a>> = Vec::new();
    for (host, verdict) in &row.hosts {
        for fault in &verdict.faults {
            let is_same = |known: &&mut Trouble<'_>| {
                known.fate == verdict.fate && known.reason == fault.reason
            };
            match troubles.iter_mut().find(is_same) {
                Some(known) => known.hosts.push(*host),
                None => troubles.push(Trouble {
                    fate: verdict.fate,
                    reason: &fault.reason,
                    help: &fault.help,
                    hosts: vec![*host],
                }),
            }
        }
    }
    troubles.sort_by_key(|trouble| Reverse(trouble.fate));
    troubles
}
