//! What makes a conflict one of access, tenancy, retention, versions or flow. The cues are few on purpose: they are
//! what the types are named for, and are not meant to cover a domain.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use super::{
    finding::{Clash, ConflictType},
    parsed::{self, Compared, HeadingRelation, SpecDemand},
    statement::SpecPart,
};
use crate::text::{Force, Neighbours, Terms, Word, WordClass, Wording};

static TENANT: LazyLock<Wording> = LazyLock::new(|| Wording::of("tenant company organization"));
static OWN: LazyLock<Wording> = LazyLock::new(|| Wording::of("own their same"));
static OTHERS: LazyLock<Wording> =
    LazyLock::new(|| Wording::of("across cross all any other another"));
static KEEP: LazyLock<Wording> = LazyLock::new(|| Wording::of("retain retention"));
static DELETE: LazyLock<Wording> = LazyLock::new(|| Wording::of("delete purge erase"));
static VERSION: LazyLock<Wording> = LazyLock::new(|| Wording::of("version immutable snapshot"));
static OVERWRITE: LazyLock<Wording> = LazyLock::new(|| Wording::of("overwrite mutable"));
static ACCESS: LazyLock<Wording> = LazyLock::new(|| Wording::of("role permission access admin"));
static FLOW: LazyLock<Wording> = LazyLock::new(|| Wording::of("transition workflow"));

/// The types that have two opposite positions, and how alike the rest of two sentences must be. Those who may cross a
/// tenant's border are seldom described in the words of the rule that they break.
const OPPOSABLE: [(ConflictType, f32); 4] = [
    (ConflictType::Tenant, 0.35),
    (ConflictType::Retention, 0.65),
    (ConflictType::Versioning, 0.55),
    (ConflictType::Rbac, 0.8),
];

fn says(demand: &SpecDemand, cues: &Wording) -> bool {
    demand.words().any(|word| cues.has(&word.key))
}

/// Whether `demand` takes the strict position on `kind` or the loose one, if it takes either.
fn is_strict(demand: &SpecDemand, kind: ConflictType) -> Option<bool> {
    let is_denied = demand.force == Force::Forbidden;
    let keys = demand.keys();
    let before_tenant = |cues: &Wording| {
        keys.windows(2)
            .any(|it| cues.has(it[0]) && TENANT.has(it[1]))
    };
    let (strict, loose) = match kind {
        ConflictType::Tenant => (before_tenant(&OWN), before_tenant(&OTHERS)),
        ConflictType::Retention => (says(demand, &KEEP), says(demand, &DELETE)),
        ConflictType::Versioning => (says(demand, &VERSION), says(demand, &OVERWRITE)),
        _ if is_denied => return None,
        _ => {
            let is_exclusive = demand.actor().next()?.key == "only";
            (
                is_exclusive,
                !is_exclusive && demand.force == Force::Allowed,
            )
        }
    };
    (strict != loose).then_some(strict != is_denied)
}

/// Requirements that take opposite positions on one thing, however they are worded. A loose one is listed once.
pub fn clashes(sides: &[Compared<'_>]) -> Vec<Clash> {
    let mut rules = sides.to_vec();
    rules.retain(|side| side.statement.section <= SpecPart::Requirement);
    let mut clashes = Vec::new();
    for (kind, least) in OPPOSABLE {
        let (mut positions, mut topics) = (Vec::new(), Vec::new());
        for &side in &rules {
            for demand in side.parsed.first_demands() {
                if let Some(is_strict) = is_strict(demand, kind) {
                    positions.push((side, demand, is_strict));
                    topics.push(topic_of(demand, kind));
                }
            }
        }
        let topics = topics.iter().map(|topic| topic.iter().collect());
        let mut pairs = Neighbours::new(topics.collect()).pairs(least);
        pairs.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
        let mut listed = BTreeSet::new();
        for pair in pairs {
            let [(a, x, own), (b, y, theirs)] = pair.texts.map(|at| positions[at]);
            let is_opposed =
                own != theirs && a.at != b.at && a.relation(b) != HeadingRelation::Apart;
            let is_one_actor = kind == ConflictType::Rbac
                && topic_of(x, ConflictType::Direct) == topic_of(y, ConflictType::Direct);
            if is_opposed && !is_one_actor && listed.insert(pair.texts[usize::from(own)]) {
                let mut clash = Clash::between(a, b).of_kind(kind);
                clash.likeness = pair.likeness;
                let why = "they take opposite positions, but one may be an exception";
                clashes.push(clash.potential(why));
            }
        }
    }
    clashes
}

/// What a position on `kind` is taken about: the demand less its cues and amounts, and less who acts where that may vary.
fn topic_of(demand: &SpecDemand, kind: ConflictType) -> Terms {
    let cues = [&TENANT, &OTHERS, &KEEP, &DELETE, &VERSION, &OVERWRITE];
    let is_cue =
        |word: &Word| kind != ConflictType::Rbac && cues.iter().any(|cues| cues.has(&word.key));
    let has_any_actor = matches!(kind, ConflictType::Tenant | ConflictType::Rbac);
    let skipped = if has_any_actor { demand.actor_len } else { 0 };
    let words = demand.words().skip(skipped);
    parsed::terms(words.filter(|word| !is_cue(word) && parsed::is_plain(word)))
}

/// The type of a clash that was found by its wording.
pub fn kind_of(clash: &Clash, sides: [Compared<'_>; 2]) -> ConflictType {
    let demands = || sides.iter().flat_map(|side| &side.parsed.demands);
    let both_say = |cues: &Wording| {
        sides
            .iter()
            .all(|side| side.parsed.demands.iter().any(|demand| says(demand, cues)))
    };
    let differing = Wording::of(&clash.differences.concat().join(", "));
    let words = || differing.words().iter();
    let is_timed = words().any(|word| word.key.ends_with(" ms") || word.key.ends_with(" months"));
    let is_counted = words().any(|word| word.class == WordClass::Number);
    let is_permission =
        |demand: &SpecDemand| demand.force == Force::Allowed && demand.actor_len > 0;
    let has_position = |demand, kind| is_strict(demand, kind).is_some();
    if demands().all(|demand| has_position(demand, ConflictType::Tenant)) {
        ConflictType::Tenant
    } else if is_timed && demands().any(|demand| has_position(demand, ConflictType::Retention)) {
        ConflictType::Retention
    } else if both_say(&VERSION) || both_say(&OVERWRITE) {
        ConflictType::Versioning
    } else if sides
        .iter()
        .any(|side| side.statement.section == SpecPart::Entity)
    {
        ConflictType::DataModel
    } else if (differing.has("before") && differing.has("after")) || both_say(&FLOW) {
        ConflictType::Flow
    } else if !is_counted && (both_say(&ACCESS) || demands().any(is_permission)) {
        ConflictType::Rbac
    } else {
        ConflictType::Direct
    }
}

/// Capitalised names of two words that are synonyms, such as "Company Admin" and "Tenant Admin", wherever they stand.
pub fn renamings(sides: &[Compared<'_>]) -> Vec<Clash> {
    /// "Admins" and "Administrator" are one name.
    const MAX_COMPARED_LETTERS: usize = 3;
    let (mut first_uses, mut seen, mut clashes) = (BTreeMap::new(), BTreeSet::new(), Vec::new());
    for &side in sides.iter().filter(|side| !side.statement.is_title) {
        let is_name = |name: &str| {
            name.split([' ', '\'', '’'])
                .all(|word| word.starts_with(char::is_uppercase))
        };
        for (keys, name) in side.parsed.word_pairs().filter(|(_, name)| is_name(name)) {
            let meaning = keys.map(|key| if TENANT.has(key) { "tenant" } else { key });
            let letters = name.split(' ').flat_map(|word| {
                word.trim_end_matches('s')
                    .chars()
                    .take(MAX_COMPARED_LETTERS)
            });
            let (first, first_name) = *first_uses.entry(meaning).or_insert((side, name));
            if seen.insert((meaning, letters.collect::<String>().to_lowercase()))
                && first.at != side.at
            {
                let names = [first_name, name].map(str::to_owned);
                let clash = Clash::over(first_name, names, [first, side]);
                let clash = clash.of_kind(ConflictType::Terminology);
                clashes.push(clash.potential("the names may be of two things"));
            }
        }
    }
    clashes
}
