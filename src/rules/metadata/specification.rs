//! V-01 against the Agent Skills specification.

use super::unusable;
use crate::{
    catalog::{Catalog, Metadata, Page, Skill, Whereabouts, name},
    hosts::{MAX_COMPATIBILITY, MAX_DESCRIPTION, Subject},
    rules::{Finding, host_effects::Effects, repair},
    source::{Span, Spanned},
    syntax::{
        Frontmatter,
        yaml::{ScalarKind, Value},
    },
    text::{
        has_gap, lists,
        phrasing::{clip, counted, thousands},
        stem, words,
    },
};

pub fn check(
    skill: &Skill,
    page: &Page,
    frontmatter: &Frontmatter,
    metadata: &Metadata,
    catalog: &Catalog,
    effects: &mut Effects<'_>,
) -> Vec<Finding> {
    let compatibility = frontmatter.get("compatibility").map(|pair| &pair.value);
    // A plugin's root is named by whoever clones or installs it.
    let has_own_folder = catalog
        .plugin_of(skill)
        .is_none_or(|plugin| plugin.folder() != skill.folder);
    let mut about = |subjects: &[Subject], finding: Option<Finding>| {
        Some(effects.name_in(finding?, |own| subjects.contains(&own)))
    };
    let description = &[Subject::Key("description")];
    // Without a name, hosts that go by the folder's may refuse that.
    let any_name = &[
        Subject::Key("name"),
        Subject::NameForm,
        Subject::NameLetters,
    ];
    [
        about(
            any_name,
            unusable(
                page,
                "name",
                &metadata.name,
                "a string",
                &skill.legal_name(),
            ),
        )
        .or_else(|| {
            about(
                &[Subject::NameForm],
                check_name(skill, page, metadata.name.get()?, has_own_folder, catalog),
            )
        })
        .map(|finding| {
            let is_harmless = finding.explains.is_empty()
                && (is_chosen_name(metadata, skill, page) || catalog.is_stock_folder(&skill.name));
            let finding = finding.pedantic_if(is_harmless);
            finding.or_fix(|| {
                repair::keys::name(skill, page, metadata)
                    .filter(|_| has_own_folder && !catalog.is_stock_folder(&skill.name))
            })
        }),
        about(
            description,
            unusable(
                page,
                "description",
                &metadata.description,
                "a string",
                "What it does. Use when …",
            ),
        )
        .map(|finding| {
            if has_second_frontmatter(page) {
                let help = "hosts read only the first of this file's two frontmatters; merge the second into it".to_owned();
                return Finding { help, ..finding };
            }
            finding.or_fix(|| repair::keys::description(skill, page, metadata))
        }),
        metadata.description.get().and_then(|found| {
            about(
                description,
                too_long(
                    page,
                    "description",
                    &found.value,
                    found.span,
                    MAX_DESCRIPTION,
                ),
            )
        }),
        compatibility.and_then(|node| {
            too_long(
                page,
                "compatibility",
                node.as_str()?,
                node.span,
                MAX_COMPATIBILITY,
            )
        }),
        about(
            &[Subject::Key("metadata")],
            check_metadata_map(page, frontmatter),
        ),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Whether the name is left to the folder, is the author's own spelling of it, or is one that the skill calls itself by.
/// Any other was more likely copied from another skill.
fn is_chosen_name(metadata: &Metadata, skill: &Skill, page: &Page) -> bool {
    let Some(name) = metadata.name.get() else {
        return metadata.name.is_missing();
    };
    let (name, folder) = (name.value.to_lowercase(), skill.name.to_lowercase());
    let is_titled = || {
        let title = page.body().lines().find(|line| line.starts_with("# "));
        title.is_some_and(|title| words(&title.to_lowercase()).eq(words(&name)))
    };
    let is_shared = |word: &str| words(&folder).any(|own| stem(own) == stem(word));
    let is_called = || {
        let mut chunks = page.body().split(|c: char| c.is_whitespace() || c == '`');
        // A plugin's skill is called as `/plugin:name`.
        chunks.any(|chunk| {
            let command = chunk
                .strip_prefix('/')
                .and_then(|call| call.rsplit(':').next());
            command == Some(&name)
        })
    };
    // Some hosts take only ASCII for a name, so a folder in another script needs a name of its own.
    !folder.is_ascii() || words(&name).any(is_shared) || is_titled() || is_called()
}

fn check_name(
    skill: &Skill,
    page: &Page,
    found: &Spanned,
    has_own_folder: bool,
    catalog: &Catalog,
) -> Option<Finding> {
    let (fault, folder) = (name::fault(&found.value), &skill.name);
    if fault.is_none()
        && (!has_own_folder || name::normalize(&found.value) == name::normalize(folder))
    {
        return None;
    }
    let is_template = folder.contains("template") && has_gap(&found.value);
    let help = match (name::fault(folder), &fault) {
        _ if is_template => "hosts take a template in this place for a skill, so move it out of the skills' folder".to_owned(),
        (None, None) if lists("skill skills", folder) => {
            format!("move the skill into a folder of its own, `skills/{}`", found.value)
        }
        (None, None) if catalog.is_stock_folder(&skill.name) => format!("rename the folder to `{}`", found.value),
        (None, None) => format!("write `name: {folder}`, or rename the folder"),
        (None, Some(_)) => format!("write `name: {folder}`"),
        (Some(_), _) => match name::suggest(&found.value) {
            Some(valid) => format!("call both the skill and its folder `{valid}`"),
            None => "give the skill and its folder one short name of lowercase letters, digits and hyphens".to_owned(),
        },
    };
    // No host reads a stray where it lies, and an installer names its folder after it.
    let is_pedantic = fault.is_none() && skill.whereabouts == Whereabouts::Stray;
    let fault = fault.unwrap_or_else(|| format!("differs from its folder, `{folder}`"));
    Some(
        Finding::new(
            page.at(found.span),
            format!("the name `{}` {fault}", clip(&found.value, 70)),
            help,
        )
        .about("name")
        .pedantic_if(is_pedantic),
    )
}

fn too_long(page: &Page, key: &str, text: &str, span: Span, limit: usize) -> Option<Finding> {
    let length = text.chars().count();
    let excess = (length > limit).then(|| text.encode_utf16().count() - limit)?;
    let message = format!(
        "`{key}` has {} characters; the limit is {}",
        thousands(length),
        thousands(limit)
    );
    let mut help = format!(
        "cut at least {} by moving detail into the body",
        counted(excess, "character")
    );
    if excess > length - limit {
        help += "; some hosts count an emoji as two";
    }
    Some(Finding::new(page.at(span), message, help).about(key))
}

fn check_metadata_map(page: &Page, frontmatter: &Frontmatter) -> Option<Finding> {
    let node = &frontmatter.get("metadata")?.value;
    (!matches!(node.value, Value::Map(_)) && node.kind() != Some(ScalarKind::Null)).then(|| {
        let message = format!("`metadata` is {}, not a map", node.describe());
        Finding::new(
            page.at(node.span),
            message,
            "write indented `key: value` lines under `metadata:`",
        )
        .about("metadata")
    })
}

/// A converter may put its own keys above the frontmatter that has the `description`.
fn has_second_frontmatter(page: &Page) -> bool {
    let mut lines = page.body().trim_start().lines().map(str::trim_end);
    lines.next() == Some("---")
        && lines
            .take_while(|line| *line != "---")
            .any(|line| line.starts_with("description:"))
}
