//! Follows the shortcut, the category and the tier.

use super::{Limits, Proposal, Versions};
use crate::{
    catalog::name,
    sync::{Replacement, Side, Topic, stated::StatedText},
};

pub fn propose(versions: Versions<'_>, limits: Limits<'_>) -> Proposal {
    let mut proposal = Proposal::default();
    let declared =
        [versions.base, versions.now].map(|by_side| by_side.get(&Side::Frontmatter)?.first());
    let [Some(old), Some(_)] = declared else {
        return proposal;
    };
    let copies: Vec<(Side, &StatedText)> = versions
        .now
        .iter()
        .flat_map(|(&side, all)| all.iter().map(move |own| (side, own)))
        .collect();
    if !limits.allow(&copies) {
        return proposal;
    }
    let is_open = |side: Side| !limits.differences.suppresses(side, &copies);
    let edits: Vec<&(Side, &StatedText)> = copies
        .iter()
        .filter(|(side, own)| is_open(*side) && is_edit(versions, *side, old, own))
        .collect();
    let Some(&&(from, new)) = edits.first() else {
        return proposal;
    };
    let is_only_edit = edits
        .iter()
        .all(|(_, other)| other.text.eq_ignore_ascii_case(&new.text));
    match as_allowed(versions, &new.text).filter(|_| is_only_edit) {
        Some(new) => {
            proposal.replacements = everywhere(versions, from, &old.text, &new);
            proposal
                .replacements
                .retain(|replacement| is_open(replacement.to));
        }
        None => proposal.disputed = copies.iter().map(|(_, own)| own.text.clone()).collect(),
    }
    proposal
}

/// Whether `side` has `own` in the place of `old`, which the frontmatter had in the base.
fn is_edit(versions: Versions<'_>, side: Side, old: &StatedText, own: &StatedText) -> bool {
    let is_old = |other: &StatedText| other.text.eq_ignore_ascii_case(&old.text);
    let Some(base) = versions.base.get(&side) else {
        return false;
    };
    // In a README, a command beside the old one is a second way in, which does not replace it.
    let is_second_way_in = versions.topic == Topic::Shortcut
        && side == Side::Readme
        && versions.now[&side].iter().any(is_old);
    let has_agreed =
        base.iter().any(is_old) || (versions.topic == Topic::Shortcut && side == Side::Prompt);
    has_agreed && !is_old(own) && !base.contains(own) && !is_second_way_in
}

/// `value` as the catalog spells it, if the skill may have it.
pub fn as_allowed(versions: Versions<'_>, value: &str) -> Option<String> {
    let settings = &versions.catalog.config.settings;
    let allowed = match versions.topic {
        Topic::Category => settings.categories.clone(),
        Topic::Tier => settings.tier_names(),
        _ => {
            let is_free = versions
                .catalog
                .with_shortcut(value)
                .all(|skill| skill.id == versions.skill.id);
            return (name::is_shortcut(value) && is_free).then(|| value.to_owned());
        }
    };
    allowed
        .into_iter()
        .find(|known| known.eq_ignore_ascii_case(value))
}

/// Puts `new` in the place of `old` in each of the three files.
pub fn everywhere(versions: Versions<'_>, from: Side, old: &str, new: &str) -> Vec<Replacement> {
    let files = [Side::Frontmatter, Side::Readme, Side::Prompt];
    let present = files
        .into_iter()
        .filter(|side| side.page(versions.skill).is_some());
    present
        .map(|to| versions.replacement(from, to, Some(old), Some(new)))
        .collect()
}
