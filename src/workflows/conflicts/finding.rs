//! A clash as a detector finds it, and the conflict that a report shows, with severity and advice.

use super::{
    reading::{Side, is_plain},
    statement::Statement,
};
use crate::text::{Comparison, Word, phrasing::clip};

const LONGEST_QUOTE: usize = 80;
const LONGEST_SUBJECT: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
pub enum ConflictType { Direct, Priority, DataModel, Rbac, Flow, Tenant, Retention, Versioning, Terminology }

/// Each kind in order, with its name and the least that settles a conflict of it.
const KINDS: [(ConflictType, &str, &str); 9] = [
    (
        ConflictType::Direct,
        "Direct",
        "Decide which holds, or name the condition under which each does",
    ),
    (ConflictType::Priority, "Priority", "Agree on one priority"),
    (
        ConflictType::DataModel,
        "DataModel",
        "Define the field once",
    ),
    (
        ConflictType::Rbac,
        "RBAC",
        "Settle who may do this and where it is checked",
    ),
    (
        ConflictType::Flow,
        "Flow",
        "Settle the order of steps and the allowed transitions",
    ),
    (
        ConflictType::Tenant,
        "Tenant",
        "Keep the action within one tenant, or make it a named exception that is audited",
    ),
    (
        ConflictType::Retention,
        "Retention",
        "Set one retention rule for this data",
    ),
    (
        ConflictType::Versioning,
        "Versioning",
        "Say whether edits make versions, and which version a reference means",
    ),
    (ConflictType::Terminology, "Terminology", "Choose one name"),
];

impl ConflictType {
    pub fn all() -> [Self; 9] {
        KINDS.map(|(kind, ..)| kind)
    }

    pub fn name(self) -> &'static str {
        KINDS[self as usize].1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    High,
    Medium,
    Low,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::High, Self::Medium, Self::Low];

    pub fn name(self) -> &'static str {
        ["High", "Medium", "Low"][self as usize]
    }
}

#[derive(Default)]
pub struct Clash {
    /// Positions among the statements.
    pub sources: [usize; 2],
    /// None until its topic is looked at.
    pub kind: Option<ConflictType>,
    pub subject: String,
    /// What each source says, in a few words.
    pub says: [String; 2],
    /// The words that each source has and the other lacks.
    pub differences: [Vec<String>; 2],
    /// Why it is only potential.
    pub doubt: Option<&'static str>,
    /// From 0 to 1, for ranking.
    pub likeness: f32,
    /// "Should" against "must".
    pub is_preference: bool,
    /// Of two upper limits, the source with the lower.
    pub lower_ceiling: Option<usize>,
}

impl Clash {
    /// A firm clash in whatever words `a` and `b` differ.
    pub fn between(a: Side<'_>, b: Side<'_>) -> Self {
        let comparison = Comparison::of(&a.reading.wording, &b.reading.wording);
        let differences = match comparison.differences[..] {
            [] => [small_differences(a, b), small_differences(b, a)],
            _ => [
                a.reading.spell(comparison.only_left()),
                b.reading.spell(comparison.only_right()),
            ],
        };
        let shared = a
            .reading
            .words()
            .filter(|word| is_plain(word) && b.reading.terms.contains(&word.key));
        let subject = a.reading.spell(shared.take(LONGEST_SUBJECT)).join(" ");
        let says = differences.each_ref().map(|words| words.join(" "));
        Self {
            differences,
            ..Self::over(&subject, says, [a, b])
        }
    }

    /// A firm clash over `subject`, of which each side `says` its own.
    pub fn over(subject: &str, says: [String; 2], sides: [Side<'_>; 2]) -> Self {
        let (sources, differences) = (
            sides.map(|side| side.at),
            says.clone().map(|said| vec![said]),
        );
        Self {
            sources,
            subject: subject.to_owned(),
            says,
            differences,
            likeness: 1.0,
            ..Self::default()
        }
    }

    pub fn of_kind(self, kind: ConflictType) -> Self {
        Self {
            kind: Some(kind),
            ..self
        }
    }

    pub fn doubted(self, is_in_doubt: bool, why: &'static str) -> Self {
        Self {
            doubt: self.doubt.or(is_in_doubt.then_some(why)),
            ..self
        }
    }
}

/// Where two statements have the same main words: those of `own` from where the two part, in a stop word or in their
/// order, to where they meet again.
fn small_differences(own: Side<'_>, other: Side<'_>) -> Vec<String> {
    let [words, theirs] = [own, other].map(|side| side.reading.words().collect::<Vec<_>>());
    let is_same = |(x, y): &(&&Word, &&Word)| x.key == y.key;
    let start = words.iter().zip(&theirs).take_while(is_same).count();
    let end = words[start..]
        .iter()
        .rev()
        .zip(theirs[start..].iter().rev())
        .take_while(is_same)
        .count();
    own.reading
        .spell(words[start..words.len() - end].iter().copied())
}

pub struct Conflict {
    pub kind: ConflictType,
    pub severity: Severity,
    pub description: String,
    pub recommendation: String,
    pub clash: Clash,
}

impl Conflict {
    pub fn new(kind: ConflictType, clash: Clash, statements: &[Statement]) -> Self {
        let [a, b] = clash.sources.map(|at| &statements[at]);
        let description = match clash.says.each_ref().map(|says| clip(says, LONGEST_QUOTE)) {
            [own, theirs] if own.is_empty() => format!(
                "{} says \"{theirs}\", and {} does not",
                b.label(),
                a.label()
            ),
            [own, theirs] if theirs.is_empty() => {
                format!("{} says \"{own}\", and {} does not", a.label(), b.label())
            }
            [own, theirs] => format!(
                "\"{own}\" in {}, but \"{theirs}\" in {}",
                a.label(),
                b.label()
            ),
        };
        // The lower its rank, the better a statement serves as the single source of truth.
        let rank = |statement: &Statement| {
            (
                statement.section,
                statement.effective_priority().unwrap_or(u8::MAX),
            )
        };
        let (owner, follower) = if rank(b) < rank(a) { (b, a) } else { (a, b) };
        let recommendation = if owner.is_decision() && !follower.is_decision() {
            format!(
                "Change {} to follow {}, which is authoritative.",
                follower.label(),
                owner.label()
            )
        } else {
            let (.., remedy) = KINDS[kind as usize];
            format!(
                "{remedy}; record it in {}, and have {} refer to that.",
                owner.label(),
                follower.label()
            )
        };
        Self {
            kind,
            severity: severity(&clash, kind, [a, b]),
            description,
            recommendation,
            clash,
        }
    }
}

fn severity(clash: &Clash, kind: ConflictType, sources: [&Statement; 2]) -> Severity {
    let is_first = sources
        .iter()
        .filter_map(|source| source.effective_priority())
        .any(|priority| priority <= 1);
    // A spec that sets a lower ceiling than a decision keeps to it.
    let breaks_decision = match clash.lower_ceiling {
        Some(side) => sources[side].is_decision(),
        None => sources.iter().any(|source| source.is_decision()),
    };
    match kind {
        ConflictType::Terminology => Severity::Low,
        _ if breaks_decision => Severity::High,
        _ if clash.is_preference => Severity::Low,
        ConflictType::Tenant if is_first => Severity::High,
        ConflictType::Direct
            if is_first && clash.doubt.is_none() && clash.lower_ceiling.is_none() =>
        {
            Severity::High
        }
        ConflictType::Priority if !is_first => Severity::Low,
        _ => Severity::Medium,
    }
}
