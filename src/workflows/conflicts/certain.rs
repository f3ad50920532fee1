//! Sentences that are the same but for their force, one number or their priority. They are found by look-up, so no
//! likeness has to be judged.

use rustc_hash::FxHashMap;

use super::{
    finding::{Clash, ConflictType},
    parsed::{Compared, HeadingRelation, SpecDemand},
    statement::SpecPart,
};
use crate::text::{Force, Role, WordClass};

/// A shorter sentence, among others, leans on them for its meaning: "The default is 5".
const MIN_WORDS_AMONG_OTHERS: usize = 5;
/// Each number costs one look-up of the whole sentence.
const MAX_NUMBERS: usize = 8;
/// This many sentences of one file that differ only in a number are the rows of a table.
const MIN_TABLE_ROWS: usize = 3;
const MIN_SHARED_WORDS: f32 = 0.5;

type PlacedDemand<'a> = (Compared<'a>, &'a SpecDemand);

pub fn clashes(sides: &[Compared<'_>]) -> Vec<Clash> {
    // Sentences go by their words, and once more for each number, with that number left out.
    let mut frames = FxHashMap::<(Vec<&str>, Option<usize>), Vec<PlacedDemand<'_>>>::default();
    for &side in sides {
        let is_alone = side.parsed.demands.len() == 1;
        for demand in side.parsed.first_demands() {
            if !is_alone && demand.core.len() < MIN_WORDS_AMONG_OTHERS {
                continue;
            }
            let is_number = |&slot: &usize| demand.core[slot].0.class == WordClass::Number;
            let numbers = (0..demand.core.len()).filter(is_number);
            for slot in numbers.take(MAX_NUMBERS).map(Some).chain([None]) {
                let mut keys = demand.keys();
                slot.into_iter().for_each(|slot| keys[slot] = "");
                frames.entry((keys, slot)).or_default().push((side, demand));
            }
        }
    }
    let mut clashes = Vec::new();
    for ((_, slot), said) in frames.into_iter().filter(|(_, said)| said.len() > 1) {
        let in_files = said.chunk_by(|a, b| a.0.statement.is_beside(b.0.statement));
        let lone = in_files.filter(|rows| slot.is_none() || rows.len() < MIN_TABLE_ROWS);
        let said: Vec<PlacedDemand<'_>> = lone.flatten().copied().collect();
        for &other in said.iter().skip(1) {
            let clash = match slot {
                Some(slot) => of_number(said[0], other, slot),
                None => of_force(said[0], other),
            };
            clashes.extend(clash.and_then(|clash| weighed_by_place(clash, said[0].0, other.0)));
        }
    }
    clashes
}

fn of_force((a, x): PlacedDemand<'_>, (b, y): PlacedDemand<'_>) -> Option<Clash> {
    let is_opposed = x.force.opposes(y.force);
    let mut clash = (x.force != y.force).then(|| Clash::between(a, b))?;
    clash.says = [x, y].map(|demand| demand.force.name().to_owned());
    clash.is_preference = !is_opposed && [x.force, y.force].contains(&Force::Recommended);
    let why = "one asks more firmly than the other, and both can be met";
    Some(clash.potential_if(!is_opposed, why))
}

fn of_number((a, x): PlacedDemand<'_>, (b, y): PlacedDemand<'_>, slot: usize) -> Option<Clash> {
    let ((own, role), (theirs, _)) = (&x.core[slot], &y.core[slot]);
    let follows = slot.checked_sub(1).map(|before| &x.core[before].0);
    let is_in_name = follows
        .is_some_and(|word| word.class == WordClass::Name && word.span.end + 1 >= own.span.start);
    // "Tier 2 users", "Feature 004" or "when usage reaches 80%": the number says which case is meant.
    if own.key == theirs.key
        || x.force != y.force
        || slot < x.actor_len
        || is_in_name
        || *role == Role::Subordinate
    {
        return None;
    }
    let mut clash = Clash::between(a, b);
    clash.says = [
        a.parsed.spell([own]).concat(),
        b.parsed.spell([theirs]).concat(),
    ];
    let amount = |key: &str| key.split(' ').next()?.parse::<f64>().ok();
    let is_ceiling = follows.is_some_and(|word| word.key.starts_with('<'));
    clash.lower_ceiling = is_ceiling.then(|| usize::from(amount(&theirs.key) < amount(&own.key)));
    Some(clash)
}

/// Drops `clash`, or makes it potential, where the places of its statements suggest two different cases.
fn weighed_by_place(clash: Clash, a: Compared<'_>, b: Compared<'_>) -> Option<Clash> {
    let examples = [a, b].map(|side| side.statement.section.is_example());
    let relation = a.relation(b);
    if a.at == b.at
        || relation == HeadingRelation::Apart
        || (examples == [true; 2] && a.statement.is_beside(b.statement))
    {
        return None;
    }
    let says_more = [a, b].iter().any(|side| side.parsed.demands.len() > 1)
        && a.parsed.terms.likeness(&b.parsed.terms) < MIN_SHARED_WORDS;
    let doubt = if says_more {
        Some("their other sentences differ, and may tell two cases apart")
    } else if relation == HeadingRelation::Unsure {
        Some("they stand under two headings, which may be two cases")
    } else {
        examples
            .contains(&true)
            .then_some("one of them describes a single case")
    };
    Some(Clash {
        doubt: clash.doubt.or(doubt),
        ..clash
    })
}

/// Statements that ask for one thing, and are marked with two priorities.
pub fn priorities(sides: &[Compared<'_>]) -> Vec<Clash> {
    let mut first = FxHashMap::default();
    let mut clashes = Vec::new();
    // A scenario has its story's priority, but is no capability.
    for &side in sides
        .iter()
        .filter(|side| side.statement.section != SpecPart::Scenario)
    {
        let Some(priority) = side.statement.priority else {
            continue;
        };
        let (earlier, its_priority) = *first.entry(side.parsed.gist()).or_insert((side, priority));
        if its_priority != priority && earlier.relation(side) != HeadingRelation::Apart {
            let are_lesser_stories = [earlier, side].iter().all(|it| it.statement.is_title)
                && priority.min(its_priority) > 1;
            let says = [its_priority, priority].map(|it| format!("P{it}"));
            let clash = Clash::over(&earlier.statement.text, says, [earlier, side]);
            let clash = clash.of_kind(ConflictType::Priority);
            let why = "below P1, a story's priority may only order the work within its spec";
            clashes.push(clash.potential_if(are_lesser_stories, why));
        }
    }
    clashes
}
