//! The JSON that commands print. Fields may be added, never removed.

use std::{borrow::Cow, fmt::Write, num::NonZero};

use serde::Serialize;

use super::{inert, summary};
use crate::{
    catalog::SkillId,
    check::{Diagnostic, Grounds, Outcome},
    config::{Profile, Severity},
    hosts::Host,
    source::{Place, paths},
};

/// `body`, which must be a struct or a map, as one object with `"version": 1`.
pub fn render(body: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        #[serde(flatten)]
        body: T,
    }
    pretty(&Versioned { version: 1, body })
}

/// JSON that means the same to a parser, but holds nothing for a terminal or a runner to act on.
pub fn pretty(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("reports have string keys only");
    let mut escaped = String::with_capacity(json.len() + 1);
    let mut copied_to = 0;
    for (at, c) in json.char_indices() {
        if matches!(c, '\u{7F}'..='\u{9F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
            || (c == '#' && inert::follows_hashes(&json[at + 1..]))
        {
            _ = write!(escaped, "{}\\u{:04x}", &json[copied_to..at], u32::from(c));
            copied_to = at + c.len_utf8();
        }
    }
    escaped + &json[copied_to..] + "\n"
}

#[derive(Serialize)]
pub struct Findings<'a> {
    pub summary: Summary,
    pub findings: Vec<FindingEntry<'a>>,
}

#[derive(Serialize)]
pub struct Summary {
    skills: usize,
    errors: usize,
    warnings: usize,
    /// How many findings comments and settings silenced.
    suppressed: usize,
    /// How many findings a baseline took out, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    baselined: Option<NonZero<usize>>,
    /// With `--since`, how many findings were there already.
    #[serde(skip_serializing_if = "Option::is_none")]
    older: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    profiles: Vec<ProfileEntry>,
}

/// Some skills that were judged alike.
#[derive(Serialize)]
struct ProfileEntry {
    profile: Profile,
    hosts: Vec<Host>,
    skills: usize,
    /// Null where the user chose.
    reason: Option<String>,
}

impl ProfileEntry {
    fn of(grounds: &Grounds) -> Self {
        Self {
            profile: grounds.profile,
            hosts: grounds.hosts.clone(),
            skills: grounds.skills,
            reason: summary::reason(grounds),
        }
    }
}

#[derive(Serialize)]
pub struct FindingEntry<'a> {
    rule: &'static str,
    severity: Severity,
    skill: Option<Cow<'a, str>>,
    #[serde(flatten)]
    location: PlaceEntry,
    message: &'a str,
    help: &'a str,
    /// Whether `--fix` mends it.
    fixable: bool,
    /// Whether it takes `--unsafe-fixes` to mend it.
    unsafe_fixable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    related: Option<Related<'a>>,
}

#[derive(Serialize)]
struct PlaceEntry {
    path: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct Related<'a> {
    #[serde(flatten)]
    location: PlaceEntry,
    message: &'a str,
}

impl<'a> Findings<'a> {
    pub fn of(outcome: &'a Outcome) -> Self {
        let summary = Summary {
            skills: outcome.skills.len(),
            errors: outcome.count(Severity::Error),
            warnings: outcome.count(Severity::Warning),
            suppressed: outcome.suppressed,
            profiles: outcome.grounds.iter().map(ProfileEntry::of).collect(),
            baselined: NonZero::new(outcome.baselined),
            older: outcome.since.as_ref().map(|since| since.older),
        };
        Self {
            summary,
            findings: outcome.diagnostics.iter().map(FindingEntry::of).collect(),
        }
    }
}

impl<'a> FindingEntry<'a> {
    fn of(
        Diagnostic {
            rule,
            severity,
            skill,
            finding,
        }: &'a Diagnostic,
    ) -> Self {
        Self {
            rule: rule.id(),
            severity: *severity,
            skill: skill.as_ref().map(SkillId::name),
            location: PlaceEntry::of(&finding.place),
            message: &finding.message,
            help: &finding.help,
            fixable: finding.fix.as_ref().is_some_and(|fix| fix.is_safe),
            unsafe_fixable: finding.fix.as_ref().is_some_and(|fix| !fix.is_safe),
            related: finding.related.as_ref().map(|(place, message)| Related {
                location: PlaceEntry::of(place),
                message,
            }),
        }
    }
}

impl PlaceEntry {
    fn of(place: &Place) -> Self {
        let (start, end) = (place.start(), place.end());
        Self {
            path: paths::display(&place.file.path),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }
}
