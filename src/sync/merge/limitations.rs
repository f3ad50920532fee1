//! Follows each limitation through every list that has it.

use super::{
    Limits, Proposal, Versions,
    entries::{EntryFate, Member, merge_members},
};
use crate::{
    catalog::platforms,
    sync::{Side, compare::matching::pair_up, stated::StatedText, write::limitations::MAX_ENTRIES},
    syntax::markdown::BlockKind,
    text::plain_words,
};

/// One place's list, compared with what it was in the base.
struct EditedList<'a> {
    side: Side,
    /// One for each entry of the base.
    members: Vec<Member<'a>>,
    added: Vec<&'a StatedText>,
}

pub fn propose(versions: Versions<'_>, limits: Limits<'_>) -> Proposal {
    let (lists, mut proposal) = (lists(versions), Proposal::default());
    for members in by_limitation(&lists) {
        merge_members(versions, limits, &members, &mut proposal);
    }
    for list in &lists {
        for entry in &list.added {
            add(versions, limits, list.side, entry, &mut proposal);
        }
    }
    proposal
}

/// The copies of each limitation that the frontmatter had in the base. The frontmatter's own comes first.
pub fn members(versions: Versions<'_>) -> Vec<Vec<Member<'_>>> {
    by_limitation(&lists(versions))
}

fn add(
    versions: Versions<'_>,
    limits: Limits<'_>,
    from: Side,
    entry: &StatedText,
    proposal: &mut Proposal,
) {
    let copies = [(from, entry)];
    if !limits.allow(&copies) || limits.differences.suppresses(from, &copies) {
        return;
    }
    let source = &versions.now[&from];
    for (&to, list) in versions.now {
        if to == from || limits.differences.suppresses(to, &copies) {
            continue;
        }
        // Two places may have added one limitation, each in its own words.
        let from_others = proposal
            .replacements
            .iter()
            .filter(|other| other.to == to && other.from != from);
        let mut listed = texts(list);
        // An entry that is about to be reworded answers to what it will say.
        for other in proposal.replacements.iter().filter(|other| other.to == to) {
            if let Some((old, new)) = other.old.as_ref().zip(other.new.as_ref())
                && let Some(own) = listed.iter_mut().find(|own| *own == old)
            {
                *own = new;
            }
        }
        listed.extend(
            from_others
                .filter(|other| other.old.is_none())
                .filter_map(|other| other.new.as_deref()),
        );
        let rewritten = proposal
            .replacements
            .iter()
            .filter(|other| other.to == to)
            .filter_map(|other| other.new.as_deref());
        let has_copy = listed
            .iter()
            .copied()
            .chain(rewritten)
            .any(|own| versions.are_same(own, &entry.text));
        let has_counterpart = || {
            let pairs = pair_up(&listed, &texts(source), source.len());
            pairs
                .iter()
                .any(|pair| pair.share_subject && pair.right.iter().any(|&at| source[at] == *entry))
        };
        if !has_copy && !has_counterpart() {
            proposal
                .replacements
                .push(versions.replacement(from, to, None, Some(&entry.text)));
        }
    }
}

/// The frontmatter's list first. None at all, if that cannot be read now or in the base.
fn lists(versions: Versions<'_>) -> Vec<EditedList<'_>> {
    let are_usable = [versions.now, versions.base].iter().all(|by_side| {
        by_side.contains_key(&Side::Frontmatter)
            && by_side.values().all(|list| list.len() <= MAX_ENTRIES)
    });
    let mut lists = Vec::new();
    for (&side, now) in versions.now.iter().filter(|_| are_usable) {
        if let Some(base) = versions.base.get(&side) {
            lists.push(edited_list(versions, side, base, now));
        }
    }
    lists
}

fn edited_list<'a>(
    versions: Versions<'_>,
    side: Side,
    base: &'a [StatedText],
    now: &'a [StatedText],
) -> EditedList<'a> {
    let (mut outcomes, mut added) = (vec![None; base.len()], Vec::new());
    for pair in pair_up(&texts(base), &texts(now), now.len()) {
        match (&pair.left[..], &pair.right[..]) {
            (&[old], &[new]) if outcomes[old].is_some() => added.push(&now[new]),
            (&[old], &[new]) if versions.are_same(&base[old].text, &now[new].text) => {
                outcomes[old] = Some(EntryFate::Kept(now[new].clone()));
            }
            // A short entry that is given notes reads as their label, and they do not replace it.
            (&[old], &[_]) if !pair.share_subject && is_now_a_label(versions, side, &base[old]) => {
            }
            // An entry about a platform has a section of its own, so it takes no other's place.
            (&[old], &[new])
                if pair.share_subject
                    || platforms::names_any(&base[old].text)
                        == platforms::names_any(&now[new].text) =>
            {
                outcomes[old] = Some(EntryFate::Changed(now[new].clone()));
            }
            (olds, news) if !pair.share_subject => {
                for &old in olds {
                    outcomes[old] =
                        is_deleted(versions, side, &base[old]).then_some(EntryFate::Deleted);
                }
                added.extend(news.iter().map(|&new| &now[new]));
            }
            // One entry was split, or some were merged. Those that are still there word for word were not.
            (olds, news) => {
                let is_kept = |text: &StatedText| olds.iter().any(|&old| base[old] == *text);
                let has_kept = news.iter().any(|&new| is_kept(&now[new]));
                for &old in olds.iter().filter(|_| has_kept) {
                    outcomes[old] = match now.iter().find(|own| **own == base[old]) {
                        Some(kept) => Some(EntryFate::Kept(kept.clone())),
                        None => {
                            is_deleted(versions, side, &base[old]).then_some(EntryFate::Deleted)
                        }
                    };
                }
                added.extend(
                    news.iter()
                        .map(|&new| &now[new])
                        .filter(|new| has_kept && !is_kept(new)),
                );
            }
        }
    }
    let member = |(old, outcome): (&'a StatedText, Option<EntryFate>)| Member {
        side,
        base: &old.text,
        outcome: outcome.unwrap_or(EntryFate::Unclear),
    };
    EditedList {
        side,
        members: base.iter().zip(outcomes).map(member).collect(),
        added,
    }
}

/// A page that has lost its whole section, or has the words elsewhere, has not deleted the entry.
fn is_deleted(versions: Versions<'_>, side: Side, entry: &StatedText) -> bool {
    if side == Side::Frontmatter {
        return !versions.now[&side].contains(entry);
    }
    side.page(versions.skill).is_some_and(|page| {
        page.limitations().first_section().is_some()
            && !plain_words(page.body()).contains(&plain_words(&entry.text))
    })
}

fn is_now_a_label(versions: Versions<'_>, side: Side, entry: &StatedText) -> bool {
    let page = side
        .page(versions.skill)
        .filter(|_| side != Side::Frontmatter);
    page.is_some_and(|page| {
        let mut items = page
            .markdown()
            .blocks
            .iter()
            .filter(|block| block.kind == BlockKind::Item);
        items.any(|item| versions.are_same(&page.markdown().text(item), &entry.text))
    })
}

fn by_limitation<'a>(lists: &[EditedList<'a>]) -> Vec<Vec<Member<'a>>> {
    let Some((frontmatter, pages)) = lists.split_first() else {
        return Vec::new();
    };
    let in_base = |list: &EditedList<'a>| -> Vec<&'a str> {
        list.members.iter().map(|member| member.base).collect()
    };
    let mut groups: Vec<Vec<Member<'a>>> = frontmatter
        .members
        .iter()
        .map(|member| vec![member.clone()])
        .collect();
    for page in pages {
        for pair in pair_up(&in_base(frontmatter), &in_base(page), page.members.len()) {
            if let (&[truth], &[copy], true) = (&pair.left[..], &pair.right[..], pair.share_subject)
            {
                groups[truth].push(page.members[copy].clone());
            }
        }
    }
    groups
}

pub fn texts(entries: &[StatedText]) -> Vec<&str> {
    entries.iter().map(|entry| entry.text.as_str()).collect()
}
