mod catalog_keys;
pub(super) mod leftovers;
mod specification;
pub(super) mod stand_in;

use super::{Finding, host_effects::Effects, repair};
use crate::{
    catalog::{Catalog, Field, Page, SKILL_FILE, Skill, Slot, Whereabouts},
    config::Profile,
    hosts::Subject,
    source::{ReadError, Span, paths},
    syntax::FrontmatterError,
};

rule! {
    /// SKILL.md is missing, or its frontmatter is not what hosts and the catalog require.
    ///
    /// Where a chosen host drops or misreads the skill because of it, the finding names that host. Under both profiles:
    ///
    /// - SKILL.md must exist, in that letter case, wherever there is plainly a skill: a `skill.md`, a prompt file that
    ///   links to it, or a README with trigger phrases beside other skills. It must be readable text within the limits.
    /// - A SKILL.md that holds only a path is no skill. Git writes a symlink that way where it may not make one.
    /// - A folder in `skills/` that holds only a `.skill` or `.zip` archive gets a warning to unpack it.
    /// - The frontmatter must come first, be closed, be valid YAML and repeat no key.
    /// - By the Agent Skills specification, `name` is 1 to 64 lowercase letters, digits and single hyphens, and equals
    ///   the folder's name; `description` is 1 to 1,024 characters; `compatibility` is at most 500; `metadata` is a map.
    ///
    /// A finding about `name` is pedantic if each of the skill's hosts loads it all the same, and the name is missing or
    /// has a word in common with the folder's, or several skills have folders of that name. So is a `skill.md` among
    /// others in the hidden folder of an unknown program.
    ///
    /// Under `catalog`, `platforms`, `supports` and `limitations` must be lists that are not empty (`- none` will do
    /// for the last), and `shortcut` a `/kebab-name`. If the shortcut differs from the skill's name, the prompt file
    /// must declare it: `shortcut: /fix` needs `name: fix` there. These keys may also be strings under `metadata:`,
    /// with one list item a line.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// description: Summarises a diff for its reviewers. Use when: a change needs review.
    /// ```
    /// Good:
    /// ```yaml
    /// description: "Summarises a diff for its reviewers. Use when: a change needs review."
    /// ```
    code: Some("V-01"), name: "metadata", severity: Error, profiles: Both, each_skill: check,
    whole_catalog: stand_in::packed_skills, fix_stage: FixStage::Frontmatter,
    task: TaskKind::Metadata
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let effects = &mut Effects::of(skill, catalog);
    let page = match &skill.definition {
        Slot::Present(page) => page,
        Slot::Unreadable(_, error) => return vec![unreadable(skill, error, effects)],
        Slot::Missing(_) => {
            return vec![effects.name_in(leftovers::missing(skill, catalog), |_| true)];
        }
    };
    let mut findings = Vec::from_iter(
        miscased_file(page)
            .map(|finding| finding.pedantic_if(is_for_unknown_program(skill, catalog)))
            .map(|finding| effects.name_in(finding, |about| about == Subject::FileName)),
    );
    // Hosts that recover from broken frontmatter do so in their own ways, and may garble the description.
    let is_garbled = |about| {
        matches!(
            about,
            Subject::Frontmatter
                | Subject::Comment
                | Subject::Wording
                | Subject::Key("description")
        )
    };
    match (&page.frontmatter, &skill.metadata) {
        (Err(error @ FrontmatterError::Absent), _) => {
            let finding = stand_in::symlink_as_text(&page.file).unwrap_or_else(|| {
                unreadable_frontmatter(page, error).fix(repair::keys::frontmatter(skill, page))
            });
            findings.push(effects.name_in(finding, is_garbled));
        }
        (Err(error), _) => {
            findings.push(effects.name_in(unreadable_frontmatter(page, error), is_garbled))
        }
        (Ok(frontmatter), Some(metadata)) => {
            findings.extend(specification::check(
                skill,
                page,
                frontmatter,
                metadata,
                catalog,
                effects,
            ));
            if skill.profile == Profile::Catalog {
                findings.extend(catalog_keys::check(skill, page, metadata, catalog));
            }
        }
        (Ok(_), None) => {}
    }
    findings
}

fn unreadable(skill: &Skill, error: &ReadError, effects: &mut Effects<'_>) -> Finding {
    // A web application may have a folder of this name, as the route that serves a skill.
    let may_be_route = *error == ReadError::Folder && skill.whereabouts == Whereabouts::Stray;
    let finding = Finding::unreadable(skill.definition.top(), error).pedantic_if(may_be_route);
    // What else is wrong inside the file shows once it can be read.
    effects.name_in(finding, |about| {
        !matches!(
            about,
            Subject::Depth | Subject::FolderName | Subject::Symlink
        )
    })
}

/// Whether the skill is in the hidden folder of a program that we do not know, and others there are named alike.
fn is_for_unknown_program(skill: &Skill, catalog: &Catalog) -> bool {
    let is_miscased =
        |other: &Skill| other.id != skill.id && !other.definition.path().ends_with(SKILL_FILE);
    catalog.is_in_unknown_hosts_folder(skill)
        && catalog
            .skills_below(paths::parent(&skill.folder))
            .any(is_miscased)
}

fn miscased_file(page: &Page) -> Option<Finding> {
    let name = paths::name(page.path());
    (name != SKILL_FILE).then(|| {
        // Elsewhere it may be served or read under this very name, as `public/skill.md` is.
        let folder = paths::parent(page.path());
        let is_in_place = paths::parent(folder).ends_with("skills")
            || page
                .string("name")
                .is_some_and(|(name, _)| name == paths::name(folder));
        Finding::new(
            page.top(),
            format!("hosts look for `SKILL.md`, but this file is `{name}`"),
            "rename it to `SKILL.md`",
        )
        .about(SKILL_FILE)
        .fix(repair::files::rename(page, SKILL_FILE).guess_if(!is_in_place))
    })
}

/// A comment `above` the frontmatter is most often a generator's banner, which an edit here would not be rid of.
pub(super) fn help_for_late_frontmatter(above: &str) -> &'static str {
    if above.trim_start().starts_with("<!--") {
        "move the comment below the frontmatter; if a generator writes this file, change that"
    } else {
        "make `---` the very first line, and move what is above it into the body"
    }
}

pub(super) fn unreadable_frontmatter(page: &Page, error: &FrontmatterError) -> Finding {
    match error {
        FrontmatterError::Absent => {
            let help = if page.file.text.starts_with("name:") {
                "put a `---` line above the keys, and another below them"
            } else {
                "start the file with `name:` and `description:` between two `---` lines"
            };
            Finding::new(page.top(), "SKILL.md has no frontmatter", help).about("frontmatter")
        }
        FrontmatterError::NotFirst(above) => Finding::new(
            page.at(*above),
            "the frontmatter is not the first thing in the file",
            help_for_late_frontmatter(page.file.slice(*above)),
        )
        .about("frontmatter")
        .fix(repair::values::lift_frontmatter(page, *above)),
        FrontmatterError::Unclosed => Finding::new(
            page.top(),
            "the frontmatter is never closed",
            "add a `---` line after the last key",
        )
        .about("frontmatter"),
        FrontmatterError::Invalid(error) => {
            let fix = repair::values::quote_rejected(&page.file, error);
            let finding = Finding::new(page.at(error.span), &error.message, &error.help)
                .about("frontmatter")
                .fix(fix);
            match error.first_use {
                Some(first) => finding.related(page.at(first), "first used here"),
                None => finding,
            }
        }
    }
}

/// The finding for a field that is missing, empty or not `wanted` ("a string"). `example` is a value that would do.
fn unusable<T>(
    page: &Page,
    key: &str,
    field: &Field<T>,
    wanted: &str,
    example: &str,
) -> Option<Finding> {
    let write = || format!("write `{key}: {example}`");
    let at = |span: &Span| page.at(*span);
    Some(match field {
        Field::Set(_) => return None,
        Field::Missing => Finding::new(
            page.top(),
            format!("`{key}` is missing"),
            format!("add `{key}: {example}`"),
        )
        .about(key),
        Field::Empty(span) => {
            Finding::new(at(span), format!("`{key}` is empty"), write()).about(key)
        }
        Field::WrongType {
            span,
            found: "empty",
            ..
        } => Finding::new(
            at(span),
            format!("an item of `{key}` is empty"),
            "remove it",
        )
        .about(key),
        Field::WrongType {
            span,
            found,
            is_item: true,
        } => Finding::new(
            at(span),
            format!("YAML reads this item of `{key}` as {found}, not a string"),
            "put the whole item in quotes",
        )
        .about(key)
        .fix(repair::values::quote(page, *span)),
        Field::WrongType { span, found, .. }
            if wanted == "a string" && !page.file.slice(*span).contains('\n') =>
        {
            Finding::new(
                at(span),
                format!("YAML reads `{key}` as {found}, not a string"),
                "put the value in quotes",
            )
            .about(key)
            .fix(repair::values::quote(page, *span))
        }
        Field::WrongType { span, found, .. } => Finding::new(
            at(span),
            format!("`{key}` is {found}, not {wanted}"),
            write(),
        )
        .about(key)
        .fix(repair::values::make_list(page, key)),
    })
}
