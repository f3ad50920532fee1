//! A clash as a detector finds it, and the conflict that a report shows, with severity and advice.

use super::{
    parsed::{Compared, is_plain},
    statement::SpecStatement,
};
use crate::text::{Comparison, Word, phrasing::clip};

const MAX_QUOTE_CHARACTERS: usize = 80;
const MAX_SUBJECT_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
pub enum ConflictType { Direct, Priority, DataModel, Rbac, Flow, Tenant, Retention, Versioning, Terminology }

impl ConflictType {
    pub const ALL: [Self; 9] = [
        Self::Direct,
        Self::Priority,
        Self::DataModel,
        Self::Rbac,
        Self::Flow,
        Self::Tenant,
        Self::Retention,
        Self::Versioning,
        Self::Terminology,
    ];

    pub fn name(self) -> String {
        match self {
            Self::Rbac => "RBAC".to_owned(),
            other => format!("{other:?}"),
        }
    }

    /// The least that settles a conflict of this type.
    fn remedy(self) -> &'static str {
        match self {
            Self::Direct => "Decide which holds, or name the condition under which each does",
            Self::Priority => "Agree on one priority",
            Self::DataModel => "Define the field once",
            Self::Rbac => "Settle who may do this and where it is checked",
            Self::Flow => "Settle the order of steps and the allowed transitions",
            Self::Tenant => {
                "Keep the action within one tenant, or make it a named exception that is audited"
            }
            Self::Retention => "Set one retention rule for this data",
            Self::Versioning => {
                "Say whether edits make versions, and which version a reference means"
            }
            Self::Terminology => "Choose one name",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ConflictSeverity {
    High,
    Medium,
    Low,
}

impl ConflictSeverity {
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
    pub fn between(a: Compared<'_>, b: Compared<'_>) -> Self {
        let comparison = Comparison::of(&a.parsed.wording, &b.parsed.wording);
        let differences = match comparison.differences[..] {
            [] => [small_differences(a, b), small_differences(b, a)],
            _ => [
                a.parsed.spell(comparison.only_left()),
                b.parsed.spell(comparison.only_right()),
            ],
        };
        let shared = a
            .parsed
            .words()
            .filter(|word| is_plain(word) && b.parsed.terms.contains(&word.key));
        let subject = a.parsed.spell(shared.take(MAX_SUBJECT_WORDS)).join(" ");
        let says = differences.each_ref().map(|words| words.join(" "));
        Self {
            differences,
            ..Self::over(&subject, says, [a, b])
        }
    }

    /// A firm clash over `subject`, of which each side `says` its own.
    pub fn over(subject: &str, says: [String; 2], sides: [Compared<'_>; 2]) -> Self {
        Self {
            sources: sides.map(|side| side.at),
            subject: subject.to_owned(),
            differences: says.clone().map(|said| vec![said]),
            says,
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

    /// Makes it potential for the reason `why`, unless it has such a reason already.
    pub fn potential(self, why: &'static str) -> Self {
        self.potential_if(true, why)
    }

    pub fn potential_if(self, is_in_doubt: bool, why: &'static str) -> Self {
        Self {
            doubt: self.doubt.or(is_in_doubt.then_some(why)),
            ..self
        }
    }
}

/// Where two statements have the same main words: those of `own` from where the two part, in a stop word or in their
/// order, to where they meet again.
fn small_differences(own: Compared<'_>, other: Compared<'_>) -> Vec<String> {
    let [words, theirs] = [own, other].map(|side| side.parsed.words().collect::<Vec<_>>());
    let is_same = |(x, y): &(&&Word, &&Word)| x.key == y.key;
    let start = words.iter().zip(&theirs).take_while(is_same).count();
    let end = words[start..]
        .iter()
        .rev()
        .zip(theirs[start..].iter().rev())
        .take_while(is_same)
        .count();
    own.parsed
        .spell(words[start..words.len() - end].iter().copied())
}

pub struct Conflict {
    pub kind: ConflictType,
    pub severity: ConflictSeverity,
    pub description: String,
    pub recommendation: String,
    pub clash: Clash,
}

impl Conflict {
    pub fn new(kind: ConflictType, clash: Clash, statements: &[SpecStatement]) -> Self {
        let [a, b] = clash.sources.map(|at| &statements[at]);
        let (first, second) = (a.label(), b.label());
        let [own, theirs] = clash
            .says
            .each_ref()
            .map(|it| clip(it, MAX_QUOTE_CHARACTERS));
        let description = if own.is_empty() {
            format!("{second} says \"{theirs}\", and {first} does not")
        } else if theirs.is_empty() {
            format!("{first} says \"{own}\", and {second} does not")
        } else {
            format!("\"{own}\" in {first}, but \"{theirs}\" in {second}")
        };
        // The lower its rank, the better a statement serves as the single source of truth.
        let rank = |it: &SpecStatement| (it.section, it.effective_priority().unwrap_or(u8::MAX));
        let (owner, follower) = if rank(b) < rank(a) {
            (&second, &first)
        } else {
            (&first, &second)
        };
        let recommendation = if clash.doubt.is_some() {
            format!(
                "Read both {first} and {second}, and change neither unless one case cannot meet both."
            )
        } else if a.is_decision() != b.is_decision() {
            format!("Change {follower} to follow {owner}, which is authoritative.")
        } else {
            let remedy = kind.remedy();
            format!("{remedy}; record it in {owner}, and have {follower} refer to that.")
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

fn severity(clash: &Clash, kind: ConflictType, sources: [&SpecStatement; 2]) -> ConflictSeverity {
    let mut priorities = sources.iter().filter_map(|it| it.effective_priority());
    let touches_p1 = priorities.any(|priority| priority <= 1);
    // A spec that sets a lower ceiling than a decision keeps to it.
    let breaks_decision = match clash.lower_ceiling {
        Some(side) => sources[side].is_decision(),
        None => sources.iter().any(|source| source.is_decision()),
    };
    let is_firm = clash.doubt.is_none();
    match kind {
        ConflictType::Terminology => ConflictSeverity::Low,
        _ if is_firm && breaks_decision => ConflictSeverity::High,
        _ if clash.is_preference => ConflictSeverity::Low,
        ConflictType::Tenant if is_firm && touches_p1 => ConflictSeverity::High,
        ConflictType::Direct if is_firm && touches_p1 && clash.lower_ceiling.is_none() => {
            ConflictSeverity::High
        }
        ConflictType::Priority if !touches_p1 => ConflictSeverity::Low,
        _ => ConflictSeverity::Medium,
    }
}
