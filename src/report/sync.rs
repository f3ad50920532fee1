//! What `sync` has replaced, old words and new.

use super::inert;
use crate::{
    author::SyncedSkill,
    sync::Replacement,
    text::{masking, phrasing::series},
};

pub fn replacements(synced: &[SyncedSkill], is_preview: bool) -> String {
    let verb = if is_preview { "Would carry" } else { "Carried" };
    let mut lines = Vec::new();
    for SyncedSkill { name, replacements } in synced {
        let mut heading = String::new();
        for (first, places) in by_change(replacements) {
            let own = format!(
                "{verb} the {} of `{name}` from {}.",
                first.topic.name(),
                first.from.title()
            );
            if own != heading {
                lines.push(own.clone());
                heading = own;
            }
            lines.push(format!("  in {}:", series(places, "and")));
            lines.extend(first.old.iter().map(|old| format!("  - {old}")));
            lines.extend(first.new.iter().map(|new| format!("  + {new}")));
        }
    }
    lines
        .iter()
        .map(|line| format!("{}\n", inert::line(&masking::mask_widely(line))))
        .collect()
}

/// Each different change, with the places where it was made.
fn by_change(replacements: &[Replacement]) -> Vec<(&Replacement, Vec<&'static str>)> {
    let mut changes: Vec<(&Replacement, Vec<&str>)> = Vec::new();
    for own in replacements {
        let is_same = |other: &Replacement| {
            (other.topic, other.from, &other.old, &other.new)
                == (own.topic, own.from, &own.old, &own.new)
        };
        match changes.iter_mut().find(|(first, _)| is_same(first)) {
            Some((_, places)) if places.contains(&own.to.title()) => {}
            Some((_, places)) => places.push(own.to.title()),
            None => changes.push((own, vec![own.to.title()])),
        }
    }
    changes
}
