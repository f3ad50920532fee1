//! Follows each platform between `platforms` and the README's "Supported platforms".

use super::{Limits, Proposal, Versions};
use crate::sync::{Side, stated::StatedText};

pub fn propose(versions: Versions<'_>, limits: Limits<'_>) -> Proposal {
    let mut proposal = Proposal::default();
    for (has, own, lacks) in unmatched(versions) {
        let was_in = |side: Side| versions.base.get(&side).map(|list| list.contains(own));
        let copies = [(has, own)];
        if !limits.allow(&copies) || limits.differences.suppresses(Side::Readme, &copies) {
            continue;
        }
        let id = Some(own.text.as_str());
        match (was_in(has), was_in(lacks)) {
            (Some(true), Some(true)) => proposal
                .replacements
                .push(versions.replacement(lacks, has, id, None)),
            (Some(false), Some(false)) => proposal
                .replacements
                .push(versions.replacement(has, lacks, None, id)),
            _ => {}
        }
    }
    proposal
}

/// Each of the catalog's platforms that one of the two places lacks, between the place that has it and the other.
pub fn unmatched(versions: Versions<'_>) -> Vec<(Side, &StatedText, Side)> {
    let mut found = Vec::new();
    let sides = [
        (Side::Frontmatter, Side::Readme),
        (Side::Readme, Side::Frontmatter),
    ];
    for (has, lacks) in sides {
        let Some((list, other)) = versions.now.get(&has).zip(versions.now.get(&lacks)) else {
            continue;
        };
        for id in &versions.catalog.config.settings.platforms {
            let own = list
                .iter()
                .find(|own| own.text == *id)
                .filter(|own| !other.contains(own));
            found.extend(own.map(|own| (has, own, lacks)));
        }
    }
    found
}
