//! Fills in the frontmatter's keys from what the skill's files already say.

use crate::{
    catalog::{CATALOG_KEYS, Catalog, Metadata, Page, SUPPORTS, Skill, name, stated},
    change::{Edit, KeyLevel, Keys, NewValue},
    config::Settings,
    hosts::MAX_DESCRIPTION,
    rules::{Change, Fix, RuleId},
    source::Span,
    sync::write::gathered,
    syntax::yaml,
    text::phrasing::{clip, code_series},
};

/// The tier of a skill that is older than the catalog's keys.
const EXISTING: &str = "existing";

/// Fills in those of `platforms`, `shortcut`, `supports` and `limitations` that are missing or empty.
pub fn required(skill: &Skill, catalog: &Catalog) -> Option<Fix> {
    super::if_wanted(catalog, || fill_required(skill, catalog))
}

fn fill_required(skill: &Skill, catalog: &Catalog) -> Option<Fix> {
    let (page, metadata) = skill.parsed()?;
    let settings = &catalog.config.settings;
    // The tier goes in with the others, since afterwards nothing shows that the skill was older.
    let tier = known_tier(skill, metadata, settings).filter(|_| metadata.tier.is_missing());
    let platforms = metadata
        .platforms
        .is_unset()
        .then(|| gathered::supported_platforms(skill, settings))
        .filter(|list| !list.is_empty());
    let shortcut = metadata
        .shortcut
        .is_unset()
        .then(|| shortcut(skill, catalog))
        .flatten();
    let supports = metadata
        .supports
        .is_unset()
        .then(|| SUPPORTS.map(str::to_owned));
    let known = metadata
        .limitations
        .is_unset()
        .then(|| gathered::current(skill, settings));
    let is_in_doubt = platforms.is_some() && gathered::are_platforms_in_doubt(skill, settings);
    let has_certain = tier.is_some()
        || shortcut.is_some()
        || supports.is_some()
        || (platforms.is_some() && !is_in_doubt)
        || matches!(known, Some(Some(_)));
    // Guesses wait until they are all that is left, so that they do not hold up the others.
    let is_guess = !has_certain;
    let platforms = platforms.filter(|_| is_guess || !is_in_doubt);
    let limitations = known
        .and_then(|entries| entries.or(is_guess.then(Vec::new)))
        .map(|entries| {
            if entries.is_empty() {
                vec!["none".to_owned()]
            } else {
                entries
            }
        });

    let values = [
        ("tier", tier.as_deref().map(NewValue::Typed)),
        ("platforms", platforms.as_deref().map(NewValue::List)),
        ("shortcut", shortcut.as_deref().map(NewValue::Text)),
        (
            "supports",
            supports.as_ref().map(|list| NewValue::List(list)),
        ),
        ("limitations", limitations.as_deref().map(NewValue::List)),
    ];
    let entries: Vec<_> = values
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
        .collect();
    let title = format!(
        "add {}",
        code_series(entries.iter().map(|(key, _)| key), "and")
    );
    let changes = changes(page, metadata, &entries).filter(|changes| !changes.is_empty())?;
    Some(
        Fix::new(title, changes)
            .revealing(&[
                RuleId::Metadata,
                RuleId::PlatformLimitations,
                RuleId::InSync,
                RuleId::PlatformSupport,
            ])
            .guess_if(is_guess)
            .for_catalog(),
    )
}

/// Sets a `tier` that is missing or empty. Where nothing shows which it is, it guesses the one that `new` gives.
pub fn tier(skill: &Skill, settings: &Settings) -> Option<Fix> {
    let metadata = skill
        .metadata
        .as_ref()
        .filter(|metadata| metadata.tier.is_unset())?;
    let (known, allowed) = (known_tier(skill, metadata, settings), settings.tier_names());
    let tier = known
        .as_ref()
        .or(allowed.iter().find(|tier| *tier == "4"))
        .or(allowed.last())?;
    Some(
        set_key(skill, "tier", NewValue::Typed(tier), tier)?
            .revealing(&[RuleId::InSync])
            .guess_if(known.is_none()),
    )
}

/// Sets `name` to the folder's. Where another is written, the folder may be the one that is wrong.
pub fn name(skill: &Skill, page: &Page, metadata: &Metadata) -> Option<Fix> {
    let legal = metadata
        .name
        .text()
        .filter(|text| name::fault(text).is_none())
        .map(name::normalize);
    if name::fault(&skill.name).is_some() {
        let title = format!(
            "rename the folder `{}` to `{}`, and mend the links to it",
            skill.name,
            legal.as_ref()?
        );
        let change = Change::RenameFolder {
            from: skill.folder.clone(),
            to: skill.folder.with_file_name(legal?),
        };
        return Some(Fix::new(title, [change]).guess_if(true));
    }
    if legal.is_some_and(|legal| is_meant(&legal, skill, page)) {
        return None;
    }
    let (title, keys) = (
        format!("set `name` to `{}`, as its folder is called", skill.name),
        Keys::at(page, KeyLevel::Top)?,
    );
    let edit = keys.set_first("name", NewValue::Text(&skill.name))?;
    let is_guess = !metadata.name.is_unset()
        && !metadata
            .name
            .text()
            .is_some_and(|text| text.eq_ignore_ascii_case(&skill.name));
    let fix = Fix::edit(title, &page.file, edit)
        .revealing(&[RuleId::Metadata, RuleId::HostLoad])
        .guess_if(is_guess);
    Some(if metadata.name.is_missing() {
        fix.for_catalog()
    } else {
        fix
    })
}

/// Whether the author shows that `name` is no slip: it says more than the folder does, or the page's title repeats it.
fn is_meant(name: &str, skill: &Skill, page: &Page) -> bool {
    let markdown = page.markdown();
    let title = markdown
        .blocks
        .iter()
        .find(|block| block.heading_level() == Some(1));
    let in_name = |word| name.split('-').any(|own| own == word);
    (skill.name.split('-').all(in_name) && name.split('-').count() > skill.name.split('-').count())
        || title
            .and_then(|title| name::suggest(&markdown.text(title)))
            .is_some_and(|title| title == name)
}

/// Guesses that the README's purpose will do as a `description`.
pub fn description(skill: &Skill, page: &Page, metadata: &Metadata) -> Option<Fix> {
    let purpose = purpose(skill).filter(|_| metadata.description.is_unset())?;
    let keys = Keys::at(page, KeyLevel::Top)?;
    let value = NewValue::Text(&purpose);
    let edit = match keys.get("description") {
        Some(_) => keys.set("description", value)?,
        None => keys.add(&[("description", value)], Some("name"))?,
    };
    let title = format!(
        "take `description` from the README: \"{}\"",
        clip(&purpose, 80)
    );
    Some(
        Fix::edit(title, &page.file, edit)
            .revealing(&[RuleId::InSync, RuleId::NeutralTerms, RuleId::HostLoad])
            .guess_if(true),
    )
}

/// Starts a SKILL.md that has no frontmatter with one, guessing its description as [`description`] does.
pub fn frontmatter(skill: &Skill, page: &Page) -> Option<Fix> {
    let purpose = purpose(skill).filter(|_| name::fault(&skill.name).is_none())?;
    let (name, description) = (
        yaml::quote_if_needed(&skill.name),
        yaml::quote_if_needed(&purpose),
    );
    let title = format!(
        "add frontmatter, with `description` from the README: \"{}\"",
        clip(&purpose, 80)
    );
    let text = format!("---\nname: {name}\ndescription: {description}\n---\n\n");
    Some(Fix::replace(title, &page.at(Span::empty(0)), text).guess_if(true))
}

/// Has the prompt file provide a shortcut that is not the skill's name. The command of its own name then stops working.
pub fn prompt_name(prompt: &Page, command: &str) -> Option<Fix> {
    let edit = Keys::at(prompt, KeyLevel::Top)?.set_first("name", NewValue::Text(command))?;
    Some(
        Fix::edit(
            format!("add `name: {command}` to the prompt file"),
            &prompt.file,
            edit,
        )
        .guess_if(true),
    )
}

/// Removes a top-level key.
pub fn remove(page: &Page, key: &str) -> Option<Fix> {
    let edit = Keys::at(page, KeyLevel::Top)?.remove(key)?;
    let takes_a_comment = page.file.slice(edit.span).contains('#');
    Some(Fix::edit(format!("remove `{key}`"), &page.file, edit).guess_if(takes_a_comment))
}

pub(super) fn set_key(skill: &Skill, key: &str, value: NewValue<'_>, shown: &str) -> Option<Fix> {
    let (page, metadata) = skill.parsed()?;
    Some(
        Fix::new(
            format!("set `{key}` to `{shown}`"),
            changes(page, metadata, &[(key, value)])?,
        )
        .for_catalog(),
    )
}

/// The one value of `allowed` that the README and the prompt file give for `key`.
pub(super) fn stated_choice<'a>(
    skill: &Skill,
    key: &str,
    allowed: &'a [String],
) -> Option<&'a str> {
    let given = skill
        .readme
        .page()
        .into_iter()
        .chain(skill.prompt())
        .flat_map(|page| stated(page, key));
    let mut known = given.filter_map(|found| {
        allowed
            .iter()
            .find(|value| value.eq_ignore_ascii_case(&found.value))
    });
    known
        .next()
        .filter(|first| known.all(|other| other == *first))
        .map(String::as_str)
}

/// The declared shortcut; else the one that the prompt file or the README gives; else `/<name>`, once that is legal.
pub(super) fn shortcut(skill: &Skill, catalog: &Catalog) -> Option<String> {
    let default = skill.shortcut();
    if skill.declared_shortcut().is_some() {
        return Some(default);
    }
    if name::fault(&skill.name).is_some() {
        return None;
    }
    let in_prompt = skill
        .prompt()
        .and_then(|prompt| prompt.string("name"))
        .map(|(name, _)| format!("/{name}"));
    let in_readme = skill
        .readme()
        .filter(|readme| readme.body().contains('/'))
        .into_iter()
        .flat_map(|readme| {
            stated(&readme, "shortcut").into_iter().chain(
                readme
                    .triggers()
                    .into_iter()
                    .flat_map(|found| found.phrases.clone()),
            )
        });
    let mut given: Vec<String> = in_readme.map(|found| found.value).collect();
    given.sort_by_key(|text| *text != default);
    let is_free = |text: &String| {
        *text == default
            || (catalog.with_shortcut(text).next().is_none()
                && catalog.named(&text[1..]).next().is_none())
    };
    in_prompt
        .into_iter()
        .chain(given)
        .filter(|text| name::is_shortcut(text))
        .find(is_free)
        .or(Some(default))
}

fn purpose(skill: &Skill) -> Option<String> {
    Some(skill.readme()?.purpose()?.value)
        .filter(|text| (1..=MAX_DESCRIPTION).contains(&text.chars().count()))
}

fn known_tier(skill: &Skill, metadata: &Metadata, settings: &Settings) -> Option<String> {
    let allowed = settings.tier_names();
    let is_older = !metadata.has_catalog_keys() && allowed.iter().any(|tier| tier == EXISTING);
    stated_choice(skill, "tier", &allowed)
        .or(is_older.then_some(EXISTING))
        .map(str::to_owned)
}

/// Sets each of `entries`, which are in their usual order, at the level that the skill uses.
fn changes(
    page: &Page,
    metadata: &Metadata,
    entries: &[(&str, NewValue<'_>)],
) -> Option<Vec<Change>> {
    let keys = Keys::at(
        page,
        if metadata.is_portable {
            KeyLevel::Metadata
        } else {
            KeyLevel::Top
        },
    )?;
    let (mut edits, mut absent): (Vec<Edit>, Vec<_>) = Default::default();
    for &(key, value) in entries {
        match Keys::holding(page, key) {
            Some(holder) => edits.push(holder.set(key, value)?),
            None => absent.push((key, value)),
        }
    }
    for run in absent.chunk_by(|(a, _), (b, _)| key_above(&keys, a) == key_above(&keys, b)) {
        edits.push(keys.add(run, key_above(&keys, run[0].0))?);
    }
    Some(
        edits
            .into_iter()
            .map(|edit| Change::Edit {
                path: page.path().to_owned(),
                edit,
            })
            .collect(),
    )
}

/// The key that `key` goes below, to keep the catalog's keys together and in their usual order.
fn key_above<'a>(keys: &Keys<'a>, key: &str) -> Option<&'a str> {
    let (earlier, later) =
        CATALOG_KEYS.split_at(CATALOG_KEYS.iter().position(|known| *known == key)?);
    let above_later = || {
        keys.pairs()
            .windows(2)
            .find(|two| later.contains(&two[1].name()))
            .map(|two| &two[0])
    };
    earlier
        .iter()
        .rev()
        .find_map(|key| keys.get(key))
        .or_else(above_later)
        .map(|pair| pair.name())
}
