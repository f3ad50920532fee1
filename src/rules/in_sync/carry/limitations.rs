//! Follows each limitation through every list that has it.

use super::{
    Carry, Half, Reported, Side, Versions,
    write::{Rewrite, as_typed},
};
use crate::{
    catalog::{Skill, platforms, skeleton::placeholder_limitation},
    config::Closeness,
    rules::repair::limitations::MAX_ENTRIES,
    source::{Span, Spanned},
    sync::compare::{
        limitations::{counterparts, declared, is_placeholder, listings},
        matching::pair_up,
        verdict::{Verdict, judge_texts},
    },
    text::plain_words,
};

/// One side's list, now and before.
struct List {
    side: Side,
    now: Vec<Spanned>,
    then: Vec<Spanned>,
    /// What became of each of `then`.
    fates: Vec<Fate>,
    /// The entries of `now` that come from none of `then`.
    added: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Kept(usize),
    Changed(usize),
    Deleted,
    /// Merged, split, or moved out of the list.
    Unclear,
}

/// One limitation: each list that had it, and where. The frontmatter's comes first.
type Thread<'a> = Vec<(&'a List, usize)>;

pub fn edits(versions: Versions<'_>) -> Vec<Carry> {
    let lists = lists(versions);
    let mut carries: Vec<Carry> = threads(&lists)
        .iter()
        .flat_map(|thread| follow(versions, thread))
        .collect();
    for from in &lists {
        for to in lists
            .iter()
            .filter(|to| to.side != from.side && !from.added.is_empty())
        {
            let pairs = pair_up(&texts(&to.now), &texts(&from.now), from.now.len());
            for &at in &from.added {
                let entry = &from.now[at];
                let first_of = |own: &usize| pairs.iter().find(|pair| pair.left.contains(own));
                let is_there = to
                    .now
                    .iter()
                    .any(|own| versions.are_same(&own.value, &entry.value))
                    || (0..to.now.len())
                        .filter_map(|own| first_of(&own))
                        .any(|pair| pair.share_subject && pair.right.contains(&at));
                let new = as_typed(from.side, versions.now, entry);
                let rewrite = Rewrite::Limitation {
                    side: to.side,
                    old: None,
                    new: Some(new),
                };
                if !is_there && !carries.iter().any(|carry| carry.rewrite == rewrite) {
                    carries.push(Carry {
                        from: from.side,
                        rewrite,
                    });
                }
            }
        }
    }
    // A list that is empty for a moment would be given a "None."
    carries.sort_by_key(|carry| matches!(carry.rewrite, Rewrite::Limitation { new: None, .. }));
    carries
}

/// What carries the one edit of `thread` to the lists that are as they were. Nothing, if two lists have rival edits.
fn follow(versions: Versions<'_>, thread: &Thread<'_>) -> Vec<Carry> {
    let is_edited =
        |(list, at): &&(&List, usize)| matches!(list.fates[*at], Fate::Changed(_) | Fate::Deleted);
    let Some(&(from, origin)) = thread.iter().find(is_edited) else {
        return Vec::new();
    };
    let became = |list: &'_ List, at: usize| match list.fates[at] {
        Fate::Changed(now) => Some(list.now[now].clone()),
        _ => None,
    };
    let new = became(from, origin);
    let was_copy =
        |list: &List, at: usize| versions.is_copy(&from.then[origin].value, &list.then[at].value);
    let agrees = |&(list, at): &(&List, usize)| match (&new, became(list, at)) {
        (Some(new), Some(own)) => versions.is_copy(&new.value, &own.value) || !was_copy(list, at),
        (new, own) => new.is_none() && own.is_none(),
    };
    if !thread.iter().filter(is_edited).all(agrees) {
        return follow_again(versions, thread).unwrap_or_default();
    }
    let carry = |&(list, at): &(&List, usize)| {
        let Fate::Kept(now) = list.fates[at] else {
            return None;
        };
        let old = &list.now[now].value;
        let is_wanted = match &new {
            Some(new) => was_copy(list, at) && !versions.are_same(old, &new.value),
            // Of an entry that was listed twice, one may go.
            None => !from
                .now
                .iter()
                .any(|left| versions.is_copy(old, &left.value)),
        };
        let new = new
            .as_ref()
            .map(|new| as_typed(from.side, versions.now, new));
        is_wanted.then(|| Carry {
            from: from.side,
            rewrite: Rewrite::Limitation {
                side: list.side,
                old: Some(old.clone()),
                new,
            },
        })
    };
    thread.iter().filter_map(carry).collect()
}

/// What carries an edit of an entry that has been edited and carried once already since the last commit.
fn follow_again(versions: Versions<'_>, thread: &Thread<'_>) -> Option<Vec<Carry>> {
    let changed = thread.iter().map(|&(list, at)| match list.fates[at] {
        Fate::Changed(now) => Some((list.side, &list.then[at], &list.now[now])),
        _ => None,
    });
    let changed: Vec<(Side, &Spanned, &Spanned)> = changed.collect::<Option<_>>()?;
    changed.iter().find_map(|&(from, old, new)| {
        let others = changed.iter().filter(|(side, ..)| *side != from);
        let texts: Vec<&str> = others
            .clone()
            .map(|(_, _, own)| own.value.as_str())
            .collect();
        let carry = |&(side, _, own): &(Side, &Spanned, &Spanned)| {
            let (old, new) = (
                Some(own.value.clone()),
                Some(as_typed(from, versions.now, new)),
            );
            Carry {
                from,
                rewrite: Rewrite::Limitation { side, old, new },
            }
        };
        versions
            .goes_on_from(&old.value, &texts, &new.value)
            .then(|| others.map(carry).collect())
    })
}

pub fn defaults(versions: Versions<'_>, reported: Reported<'_>) -> Vec<Carry> {
    let settings = &versions.catalog.config.settings;
    let (lists, mut carries) = (lists(versions), Vec::new());
    let Some(frontmatter) = lists.first() else {
        return carries;
    };
    let threads = threads(&lists);
    let is_old =
        |list: &List, entry: &Spanned| list.then.iter().any(|old| old.value == entry.value);
    let is_untouched = |truth: &Spanned| {
        let mut own = threads
            .iter()
            .filter(|thread| frontmatter.then[thread[0].1].value == truth.value)
            .peekable();
        own.peek().is_some()
            && own
                .flatten()
                .all(|&(list, at)| matches!(list.fates[at], Fate::Kept(_)))
    };
    for listing in listings(versions.now) {
        let Some(list) = lists.iter().find(|list| list.side == listing.side) else {
            continue;
        };
        let mut push = |old: Option<&Spanned>, new: &Spanned| {
            let rewrite = Rewrite::Limitation {
                side: list.side,
                old: old.map(|old| old.value.clone()),
                new: Some(new.value.clone()),
            };
            carries.push(Carry {
                from: Side::Frontmatter,
                rewrite,
            });
        };
        let pairs = counterparts(&frontmatter.now, listing.found, settings);
        for (pair, truths, copies) in &pairs {
            let is_first = pairs
                .iter()
                .find(|(other, ..)| other.left == pair.left)
                .is_some_and(|(first, ..)| first == pair);
            match (&truths[..], &copies[..]) {
                ([truth], [])
                    if is_untouched(truth) && reported.lacks(listing.page, truth.span) =>
                {
                    push(None, truth)
                }
                ([truth], [copy])
                    if pair.share_subject
                        && is_first
                        && is_untouched(truth)
                        && is_old(list, copy) =>
                {
                    let is_copy = match judge_texts(&truth.value, &copy.value) {
                        Verdict::Edited(_) => true,
                        Verdict::Same => settings.limitations_sync == Closeness::Exact,
                        Verdict::Reworded => false,
                    };
                    if is_copy && reported.at(listing.page, copy.span) {
                        push(Some(copy), truth);
                    }
                }
                _ => {}
            }
        }
    }
    carries
}

pub fn one_sided(versions: Versions<'_>) -> Vec<Half> {
    let lists = lists(versions);
    let now_of = |&(list, at): &(&List, usize)| match list.fates[at] {
        Fate::Kept(now) => Some((list.now[now].clone(), false)),
        Fate::Changed(now) => Some((
            list.now[now].clone(),
            !versions.is_copy(&list.then[at].value, &list.now[now].value),
        )),
        Fate::Deleted | Fate::Unclear => None,
    };
    let mut halves = Vec::new();
    for thread in threads(&lists) {
        let Some((truth, has_truth_changed)) = now_of(&thread[0]) else {
            continue;
        };
        for member in &thread[1..] {
            let Some((copy, has_changed)) = now_of(member) else {
                continue;
            };
            if has_changed != has_truth_changed && !versions.is_copy(&truth.value, &copy.value) {
                halves.push(Half {
                    what: "this limitation",
                    side: member.0.side,
                    span: copy.span,
                    declared: truth.span,
                    has_changed,
                });
            }
        }
    }
    halves
}

/// The frontmatter's list first. None at all, if that cannot be read.
fn lists(versions: Versions<'_>) -> Vec<List> {
    let (now, then) = (entries(versions.now), entries(versions.then));
    if now
        .iter()
        .chain(&then)
        .any(|(_, entries)| entries.len() > MAX_ENTRIES)
    {
        return Vec::new();
    }
    let is_draft = now
        .iter()
        .flat_map(|(_, entries)| entries)
        .any(is_placeholder);
    let is_everywhere = |entry: &Spanned| {
        now.iter().all(|(_, entries)| {
            entries
                .iter()
                .any(|own| versions.is_copy(&own.value, &entry.value))
        })
    };
    let list = |(side, entries): &(Side, Vec<Spanned>)| {
        let mut before = then
            .iter()
            .find(|(own, _)| own == side)
            .map_or(entries, |(_, entries)| entries)
            .clone();
        // Every list of a new skill starts with the placeholder, so that is its history even before the first commit.
        if is_draft
            && !then
                .iter()
                .all(|(_, entries)| entries.iter().any(is_placeholder))
        {
            before.retain(|entry| is_placeholder(entry) || is_everywhere(entry));
            if !before.iter().any(is_placeholder) {
                before.insert(0, Spanned::new(placeholder_limitation(), Span::default()));
            }
        }
        List::new(versions, *side, entries.clone(), before)
    };
    now.iter().map(list).collect()
}

fn entries(skill: &Skill) -> Vec<(Side, Vec<Spanned>)> {
    let Some(declared) = skill.metadata.as_ref().and_then(declared) else {
        return Vec::new();
    };
    let pages = listings(skill);
    [(Side::Frontmatter, declared)]
        .into_iter()
        .chain(pages.map(|listing| (listing.side, listing.found.entries.clone())))
        .collect()
}

impl List {
    fn new(versions: Versions<'_>, side: Side, now: Vec<Spanned>, then: Vec<Spanned>) -> Self {
        let (mut fates, mut added) = (vec![None; then.len()], Vec::new());
        // A page that has lost its whole section, or has the words elsewhere, has not deleted the entry.
        let is_gone = |entry: &Spanned| {
            side == Side::Frontmatter
                || (listings(versions.now)
                    .any(|listing| listing.side == side && listing.found.first_section().is_some())
                    && side.page(versions.now).is_some_and(|page| {
                        !plain_words(page.body()).contains(&plain_words(&entry.value))
                    }))
        };
        for pair in pair_up(&texts(&then), &texts(&now), now.len()) {
            let is_about_platform = |entry: &Spanned| platforms::names_any(&entry.value);
            match (&pair.left[..], &pair.right[..]) {
                (&[old], &[new]) if fates[old].is_some() => added.push(new),
                (&[old], &[new]) if versions.are_same(&then[old].value, &now[new].value) => {
                    fates[old] = Some(Fate::Kept(new))
                }
                // An entry about a platform has a section of its own, so it takes no other's place.
                (&[old], &[new])
                    if pair.share_subject
                        || is_about_platform(&then[old]) == is_about_platform(&now[new]) =>
                {
                    fates[old] = Some(Fate::Changed(new));
                }
                (olds, news) if !pair.share_subject => {
                    olds.iter()
                        .for_each(|&old| fates[old] = is_gone(&then[old]).then_some(Fate::Deleted));
                    added.extend(news);
                }
                _ => {}
            }
        }
        let fates = fates
            .into_iter()
            .map(|fate| fate.unwrap_or(Fate::Unclear))
            .collect();
        Self {
            side,
            now,
            then,
            fates,
            added,
        }
    }
}

fn threads(lists: &[List]) -> Vec<Thread<'_>> {
    let Some((frontmatter, pages)) = lists.split_first() else {
        return Vec::new();
    };
    let mut threads: Vec<Thread<'_>> = (0..frontmatter.then.len())
        .map(|at| vec![(frontmatter, at)])
        .collect();
    for page in pages {
        for pair in pair_up(
            &texts(&frontmatter.then),
            &texts(&page.then),
            page.then.len(),
        ) {
            if let (&[truth], &[copy], true) = (&pair.left[..], &pair.right[..], pair.share_subject)
            {
                threads[truth].push((page, copy));
            }
        }
    }
    threads
}

fn texts(entries: &[Spanned]) -> Vec<&str> {
    entries.iter().map(|entry| entry.value.as_str()).collect()
}
