//! What a sentence does with the thing that it speaks of: demands, advises, allows or forbids it.

use super::{Word, WordClass, Wording, lists};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Force {
    /// Also a plain statement: "logs are kept".
    Required,
    Recommended,
    Allowed,
    Optional,
    Forbidden,
}

/// Verbs and adjectives that do a modal's work.
const SPELT_OUT: [(Force, &str); 4] = [
    (Force::Required, "mandatory required compulsory"),
    (
        Force::Allowed,
        "allow allows allowed permit permits permitted let lets",
    ),
    (Force::Optional, "optional optionally"),
    (
        Force::Forbidden,
        "forbid forbids forbidden prohibit prohibits prohibited prevent prevents disallow disallows",
    ),
];

const CLAUSE_OPENERS: &str = "if when whenever unless while where who whose which that because";

/// Where a word stands in its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It sets the sentence's force.
    Force,
    Main,
    /// In a condition or a relative clause, where a negation or a number picks a case and demands nothing.
    Subordinate,
}

impl Force {
    /// The force of the sentence that `words` of `wording` make, and the role of each word.
    pub fn of(wording: &Wording, words: &[Word]) -> (Self, Vec<Role>) {
        let (mut force, mut is_negated, mut is_plain_duty) = (Self::Required, false, false);
        let (mut in_clause, mut has_modal) = (false, false);
        let mut roles = Vec::with_capacity(words.len());
        for (at, word) in words.iter().enumerate() {
            let gap = at
                .checked_sub(1)
                .and_then(|before| wording.text().get(words[before].span.end..word.span.start));
            let ends_clause = gap.is_some_and(|gap| gap.contains(','))
                || (word.class == WordClass::Modal && !has_modal);
            in_clause = (in_clause && !ends_clause && word.key != "then")
                || lists(CLAUSE_OPENERS, &word.key);
            let spelling = wording.spelling(word).to_lowercase();
            let spelt_out = SPELT_OUT
                .iter()
                .find(|(_, list)| word.class == WordClass::Content && lists(list, &spelling));
            let follows_verb = at > 0
                && (roles[at - 1] == Role::Force
                    || lists("is are be was were do does system", &words[at - 1].key));
            // "Optional fields" are a kind of field, and "non-standard" denies nothing.
            let is_predicate =
                follows_verb || words.get(at + 1).is_none_or(|next| !next.is_meaningful());
            let is_denial = word.key == "not" && spelling != "non" && (follows_verb || !has_modal);
            let sets_force = match (word.class, spelt_out) {
                _ if in_clause => false,
                (WordClass::Modal, _) if !has_modal || follows_verb => {
                    has_modal = true;
                    is_plain_duty = spelling.ends_with(" to") && word.key == "must";
                    force = match word.key.as_str() {
                        "should" => Self::Recommended,
                        "can" => Self::Allowed,
                        _ => force,
                    };
                    true
                }
                (WordClass::Negation, _) if is_denial => {
                    is_negated = !is_negated;
                    true
                }
                (_, Some(&(said, _))) if is_predicate => {
                    (force, is_plain_duty) = (said, said == Self::Required);
                    true
                }
                _ => false,
            };
            roles.push(match (sets_force, in_clause) {
                (true, _) => Role::Force,
                (false, true) => Role::Subordinate,
                (false, false) => Role::Main,
            });
        }
        let force = match force {
            _ if !is_negated => force,
            // "Is not required" and "does not have to" lift a duty, where "must not" lays one.
            Self::Required if is_plain_duty => Self::Optional,
            Self::Optional => Self::Required,
            Self::Forbidden => Self::Allowed,
            _ => Self::Forbidden,
        };
        (force, roles)
    }

    /// Whether nothing could keep to both.
    pub fn opposes(self, other: Self) -> bool {
        let is_either = |force| self == force || other == force;
        self != other
            && (is_either(Self::Forbidden)
                || (is_either(Self::Required) && is_either(Self::Optional)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Required => "required",
            Self::Recommended => "recommended",
            Self::Allowed => "allowed",
            Self::Optional => "optional",
            Self::Forbidden => "forbidden",
        }
    }
}

/// Whether `text` has a modal verb, or a word that does the work of one.
pub fn has_modal(text: &str) -> bool {
    let wording = Wording::of(text);
    let is_spelt_out = |word: &Word| {
        SPELT_OUT
            .iter()
            .any(|(_, list)| lists(list, wording.spelling(word)))
    };
    wording
        .words()
        .iter()
        .any(|word| word.class == WordClass::Modal || is_spelt_out(word))
}

#[cfg(test)]
mod tests {
    use super::{Force::*, *};

    #[test]
    fn only_the_main_clause_sets_the_force() {
        for (text, expected) in [
            ("If it is not signed, it MUST be held", Required),
            ("Optional fields MUST show non-standard values", Required),
            ("Guests who are not verified cannot post", Forbidden),
            ("The system shall not allow edits", Forbidden),
            ("System MUST NOT prevent edits", Allowed),
            ("A photo is not required", Optional),
        ] {
            let wording = Wording::of(text);
            assert_eq!(Force::of(&wording, wording.words()).0, expected, "{text}");
        }
    }
}
