mod samples;

use std::{
    cell::LazyCell,
    path::{Path, PathBuf},
};

use self::samples::is_only_shown;
use super::{Finding, Fix, broken_markdown::has_paired_fences, repair};
use crate::{
    catalog::{
        Catalog, FileKind, LinkStatus, LocalLink, OpenFile, Page, README_FILE, SKILL_FILE, Skill,
        Slot, prompts_folder, references::Mention,
    },
    config::Profile,
    source::paths,
    syntax::markdown::escape_target,
    text::phrasing::clip,
};

rule! {
    /// A relative link leads to a file that does not exist.
    ///
    /// The model is told to read a file and finds nothing. A link whose letter case differs counts too: it works on
    /// macOS and Windows, and fails on Linux. A missing `#anchor` is a warning.
    ///
    /// The rule reads a skill's three files, the other prompt files, the root README and `skills/README.md`. Under
    /// `standard`, a finding in a prompt file that is no skill's is a warning, as it is in VS Code. It is one too in a
    /// reference file, in an agent or instructions under `.github/`, and in a prompt file outside `.github/prompts/`.
    /// There, links to the page's own headings are not checked. `--fix` corrects a reference file's link that was
    /// written relative to the skill's folder instead of its own.
    ///
    /// It ignores links in code, URLs, absolute paths, and placeholders such as `${DIR}/notes.md` or `{url}`. A dead
    /// link also passes in a changelog, in a quotation, between `<example>` or `<template>` tags, in a sample whose fence closes early,
    /// in a sample of what the model is to write,
    /// in a table that ends in a row of dots, on a line that shows how to write a link, under a heading that names a
    /// page to be written, and in a bundled file that is named as an example, a sample or a template.
    ///
    /// A SKILL.md that shows a sample skill is taken to be about writing skills, so its reference pages may link into
    /// folders that do not exist. If one of the skill's own three files is missing, V-01, V-02 or V-03 reports that
    /// instead.
    ///
    /// Reference pages are often copied from a website. A dead link in one is pedantic if it leads up and nowhere, out
    /// of the skill or to something other than a Markdown page, if it is right from the skill's folder, if SKILL.md
    /// does not mention the page, or if the skill is an installed copy. So is a missing `#anchor` there. In a skill
    /// that is used where it lies, and in a project's prompts, agents and instructions, so is a link that is right from
    /// the project's root, or that leads to a file that Git would ignore.
    ///
    /// Also pedantic are a missing picture or the like in a skill's README, a link to a heading of its own page if a
    /// fence there is faulty, a link to a folder that one of the skill's scripts names, and one that leads out of an
    /// installed copy, or out of the repository to a file that it has nowhere above the page.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Follow [the style notes](references/Style.md).
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Follow [the style notes](references/style.md).
    /// ```
    name: "broken-link", severity: Error, profiles: Both, each_skill: check_skill, whole_catalog: check_other_pages,
    each_file: check_bundled,
    reads: |kind| matches!(kind, FileKind::Reference | FileKind::Prompt | FileKind::Agent | FileKind::Instructions), task: TaskKind::Links
}

/// Each dead link has a whole tree searched for its file, so a page with more links gets no such suggestion.
const MAX_LINKS: usize = 200;

fn check_skill(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let is_reported_elsewhere = |link: &LocalLink| {
        let required = if skill.profile == Profile::Catalog {
            3
        } else {
            1
        };
        let is_absent = |slot: &Slot| slot.page().is_none() && slot.path() == link.path;
        let is_miscased_file =
            link.path == skill.folder.join(SKILL_FILE) && skill.definition.path() != link.path;
        skill.slots().into_iter().take(required).any(is_absent) || is_miscased_file
    };
    let is_pedantic = |page: &Page, link: &LocalLink| {
        let written = page.file.slice(link.path_span);
        let only_illustrates = || {
            page.path() == skill.readme.path()
                && is_of_another_site(link, Some(skill))
                && link.path.starts_with(&skill.folder)
        };
        // Git keeps no empty folder, so a skill leaves one for its script to make.
        let may_be_made = || {
            written.ends_with('/')
                && link.path.starts_with(&skill.folder)
                && catalog.is_in_script_of(skill, &format!("/{}", paths::name(&link.path)))
        };
        // The link was right where the skill came from, and the installer brought nothing from around it.
        let is_left_behind = || skill.is_copy() && !link.path.starts_with(&skill.folder);
        matches!(link.status, LinkStatus::Missing { .. })
            && ((catalog.is_used_in_place(skill) && is_found_in_project(page, link, catalog))
                || only_illustrates()
                || may_be_made()
                || is_left_behind()
                || may_be_around_repository(page, link, catalog))
    };
    let mut findings = Vec::new();
    for page in skill.pages() {
        let broken = broken_links(page, catalog).filter(|(link, _)| !is_reported_elsewhere(link));
        findings.extend(broken.map(|(link, finding)| finding.pedantic_if(is_pedantic(page, link))));
    }
    findings
}

fn check_other_pages(catalog: &Catalog) -> Vec<Finding> {
    let pages = catalog.pages.iter().filter_map(Slot::page);
    let mut findings = Vec::new();
    for page in pages {
        let broken = broken_links(page, catalog);
        if page.path().ends_with(README_FILE) || catalog.config.profile() == Profile::Catalog {
            findings.extend(broken.map(|(_, finding)| finding));
        } else {
            // VS Code warns of such a link, and runs the prompt all the same.
            findings.extend(broken.map(|(link, finding)| {
                finding
                    .minor()
                    .pedantic_if(is_found_in_project(page, link, catalog))
            }));
        }
    }
    findings
}

/// Whether `link` leads out of the repository, and not just one folder too far. Nothing is known of what lies there on
/// its author's machine.
fn may_be_around_repository(page: &Page, link: &LocalLink, catalog: &Catalog) -> bool {
    paths::repository_top(catalog.root()).is_some_and(|top| !link.path.starts_with(top))
        && catalog.meant_from_above(page.path(), &link.path).is_none()
}

/// The model works in the project's root, and finds the file from there, also with a line's number after it. A file
/// that Git ignores may be on its user's machine.
fn is_found_in_project(page: &Page, link: &LocalLink, catalog: &Catalog) -> bool {
    let written = page.file.slice(link.path_span);
    let file = written.split(':').next().unwrap_or(written);
    let is_from_root = || {
        let (path, status) = catalog.locate(catalog.root(), file);
        // A skill's link more likely means a file of its own.
        let may_be_local = || {
            catalog.skill_around(page.path()).is_none()
                && catalog.would_be_ignored(&path, page.path())
        };
        !file.starts_with("..") && (status == LinkStatus::Found || may_be_local())
    };
    matches!(link.status, LinkStatus::Missing { .. })
        && (is_from_root() || catalog.would_be_ignored(&link.path, page.path()))
}

fn broken_links<'a>(
    page: &'a Page,
    catalog: &'a Catalog,
) -> impl Iterator<Item = (&'a LocalLink, Finding)> {
    // A faulty fence hides the headings after it, and `broken-markdown` reports that.
    let hides_headings = LazyCell::new(|| !has_paired_fences(page));
    page.links.iter().filter_map(move |link| {
        let finding = check_link(page, link, catalog)?;
        let may_be_hidden = link.path == page.path() && *hides_headings;
        Some((link, finding.pedantic_if(may_be_hidden)))
    })
}

/// The files that are no part of the model. No host refuses a skill for a link in them.
fn check_bundled(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    // VS Code follows a link from the file's own folder. Other hosts give the model an agent's text without its place.
    let is_for_editor = matches!(file.kind, FileKind::Agent | FileKind::Instructions);
    let is_read = if is_for_editor {
        file.path.starts_with(catalog.root().join(".github")) && skill.is_none()
    } else {
        paths::parent(file.path) != prompts_folder(catalog.root())
    };
    let Some(page) = file.page.filter(|_| is_read) else {
        return Vec::new();
    };
    let check = |link| {
        if let Some(finding) = skill.and_then(|skill| from_skill_root(page, link, skill, catalog)) {
            // The model knows the skill's folder, and finds the file from there.
            return Some(finding.pedantic_if(true));
        }
        let is_sample = skill.is_some_and(|skill| is_of_made_up_skill(page, link, skill, catalog));
        let finding = check_link(page, link, catalog).filter(|_| !is_sample)?;
        let is_copied = file.kind == FileKind::Reference
            && (is_of_another_site(link, skill)
                || climbs_into_nothing(page, link, catalog)
                || skill.is_some_and(Skill::is_copy));
        let is_found = is_for_editor && is_found_in_project(page, link, catalog);
        Some(finding.pedantic_if(is_copied || is_found || file.is_unmentioned_in(skill)))
    };
    page.links
        .iter()
        .filter_map(check)
        .map(Finding::minor)
        .collect()
}

/// Whether a dead link looks left over from the site or the repository that its page was copied from. Then it leads
/// out of the skill, or to something that is no page, such as a picture, a route or the site's name for a heading.
fn is_of_another_site(link: &LocalLink, skill: Option<&Skill>) -> bool {
    let is_page = link.path.extension().is_some_and(|ending| ending == "md");
    let is_inside = skill.is_some_and(|skill| link.path.starts_with(&skill.folder));
    match &link.status {
        LinkStatus::Missing { nearest: None } => !(is_page && is_inside),
        LinkStatus::Missing { .. } => link.path.extension().is_none_or(|ending| ending == "html"),
        status => matches!(status, LinkStatus::MissingAnchor { .. }),
    }
}

/// Whether `link` goes up a tree of pages of which only a branch was copied, rather than one folder too far.
fn climbs_into_nothing(page: &Page, link: &LocalLink, catalog: &Catalog) -> bool {
    let written = page.file.slice(link.path_span);
    let is_beside_page = |rest| catalog.existing(paths::parent(page.path()), rest).is_some();
    matches!(link.status, LinkStatus::Missing { nearest: None })
        && written
            .strip_prefix("../")
            .is_some_and(|rest| !is_beside_page(rest))
}

/// In a skill that teaches how to write skills, a link down into a folder that is not there belongs to a sample.
fn is_of_made_up_skill(page: &Page, link: &LocalLink, skill: &Skill, catalog: &Catalog) -> bool {
    if !matches!(link.status, LinkStatus::Missing { nearest: None }) {
        return false;
    }
    let folder = paths::parent(page.path());
    let target = paths::relative(folder, &link.path);
    let enters_missing_folder = target
        .split_once('/')
        .is_some_and(|(first, _)| first != ".." && !catalog.has_entry(folder, first));
    enters_missing_folder && skill.is_about_skills()
}

/// A link that would be right in SKILL.md, from where its text was probably moved.
fn from_skill_root(
    page: &Page,
    link: &LocalLink,
    skill: &Skill,
    catalog: &Catalog,
) -> Option<Finding> {
    let LinkStatus::Missing { .. } = link.status else {
        return None;
    };
    let folder = paths::parent(page.path());
    let (file, LinkStatus::Found) =
        catalog.locate(&skill.folder, &paths::relative(folder, &link.path))
    else {
        return None;
    };
    let (place, written) = (page.at(link.path_span), page.file.slice(link.path_span));
    let meant = format!(
        "{}{}",
        escape_target(&paths::relative(folder, &file)),
        if written.ends_with('/') { "/" } else { "" }
    );
    let fix = Fix::replace(format!("link to `{meant}`"), &place, &meant);
    let message = format!(
        "link target `{}` is written from the skill's root, not from this file",
        clip(written, 120)
    );
    Some(
        Finding::new(place, message, format!("write `{meant}`"))
            .about_its_text()
            .fix(fix),
    )
}

fn check_link(page: &Page, link: &LocalLink, catalog: &Catalog) -> Option<Finding> {
    let (place, written) = (
        page.at(link.path_span),
        clip(page.file.slice(link.path_span), 120),
    );
    let target_for = |path: &Path| {
        let way = paths::relative(paths::parent(page.path()), path);
        let dot = if written.starts_with("./") && !way.starts_with("../") {
            "./"
        } else {
            ""
        };
        let slash = if written.ends_with('/') && catalog.is_folder(path) {
            "/"
        } else {
            ""
        };
        format!("{dot}{}{slash}", escape_target(&way))
    };
    Some(match &link.status {
        LinkStatus::Found | LinkStatus::Unfetched => return None,
        LinkStatus::Missing { .. } if is_hosting_page(link, catalog) => return None,
        LinkStatus::Missing { nearest: None } if is_only_shown(page, link, catalog) => return None,
        LinkStatus::WrongCase { .. } if Mention::new(page, link.span).is_in_broken_sample() => {
            return None;
        }
        LinkStatus::Missing { nearest } => {
            let in_neighbour = || {
                let skill = catalog.skill_in(paths::parent(page.path()))?;
                let target = paths::relative(&skill.folder, &link.path);
                // Most skills have a README.md and a LICENSE of their own.
                target
                    .contains('/')
                    .then(|| catalog.in_one_neighbour(&skill.folder, &target))?
            };
            let help = moved_with_its_folder(page, link, catalog)
                .or_else(|| moved_within_what_ships(page, link, catalog))
                .or_else(|| nearest.clone().filter(|meant| meant != page.path()))
                .or_else(|| catalog.meant_from_above(page.path(), &link.path))
                .or_else(in_neighbour)
                .map_or(
                    "create the file, or correct or remove the link".to_owned(),
                    |meant| format!("did you mean `{}`?", target_for(&meant)),
                );
            Finding::new(
                place,
                format!("link target `{written}` does not exist"),
                help,
            )
            .about_its_text()
            .fix(repair::files::linked_prompt(&link.path, catalog))
        }
        LinkStatus::WrongCase { actual } => {
            let meant = target_for(actual);
            let fix = Fix::replace(format!("link to `{meant}`"), &place, &meant);
            Finding::new(
                place,
                format!("link target `{written}` differs from the file in letter case"),
                format!("write `{meant}`"),
            )
            .about_its_text()
            .fix(fix)
        }
        LinkStatus::MissingAnchor { anchor, nearest } => {
            let file = if written.is_empty() {
                "this file".to_owned()
            } else {
                format!("`{written}`")
            };
            let help = nearest
                .as_ref()
                .map_or("link to a heading that exists".to_owned(), |meant| {
                    format!("did you mean `#{meant}`?")
                });
            Finding::new(
                page.at(link.span),
                format!("{file} has no heading for `#{}`", clip(anchor, 120)),
                help,
            )
            .about(format!("{written}#{anchor}"))
            .minor()
        }
    })
}

/// The only file of the project that has the name and the folder's name of one that a project's skill links to.
fn moved_with_its_folder(page: &Page, link: &LocalLink, catalog: &Catalog) -> Option<PathBuf> {
    let skill = catalog.skill_in(paths::parent(page.path()))?;
    if page.links.len() > MAX_LINKS
        || link.path.starts_with(&skill.folder)
        || !catalog.is_used_in_place(skill)
    {
        return None;
    }
    let (name, folder) = (
        paths::name(&link.path),
        paths::parent(&link.path).file_name()?,
    );
    let mut namesakes = catalog
        .files_named(catalog.root(), &name)
        .filter(|file| paths::parent(file).ends_with(folder));
    namesakes.next().filter(|_| namesakes.next().is_none())
}

/// The only file of that name in the skill of `page`, or else in its plugin.
fn moved_within_what_ships(page: &Page, link: &LocalLink, catalog: &Catalog) -> Option<PathBuf> {
    let skill = catalog
        .skill_around(page.path())
        .filter(|_| page.links.len() <= MAX_LINKS)?;
    let tops = [Some(skill.folder.as_path()), catalog.shipped_folder(skill)];
    tops.into_iter()
        .flatten()
        .find_map(|top| catalog.only_namesake(top, &link.path))
        .filter(|meant| meant != page.path())
}

/// On GitHub, `../../issues` climbs out of the files to the repository's other tabs.
fn is_hosting_page(link: &LocalLink, catalog: &Catalog) -> bool {
    const TABS: [&str; 10] = [
        "issues",
        "pulls",
        "pull",
        "releases",
        "actions",
        "wiki",
        "discussions",
        "security",
        "graphs",
        "compare",
    ];
    let above = paths::parent(paths::parent(catalog.root()));
    !link.path.starts_with(catalog.root())
        && TABS
            .iter()
            .any(|tab| link.path.starts_with(above.join(tab)))
}
