use std::path::PathBuf;

use super::{Change, Finding, Fix};
use crate::{
    catalog::{Catalog, FileKind, OpenFile, SKILL_FILE, Skill, Slot},
    config::Profile,
    source::{
        Encoding, FolderEntry, PathKind, Place, ReadError, leads_into_unfetched_submodule, paths,
    },
    text::phrasing::clip,
};

rule! {
    /// A folder or a file could not be read, so it was not checked.
    ///
    /// A folder that cannot be listed may hide skills, and is an error. Any other file that a host or a model reads is
    /// a warning: one that is binary, past a limit, or in another encoding than UTF-8. A skill's own three files are
    /// covered by V-01, V-02 and V-03. Assets are not read, and a compiled program in `bin/` or `scripts/` passes.
    ///
    /// A symlink that leads nowhere is a warning in a host's or a plugin's folder of skills, or as that folder. It
    /// passes if its target is in a submodule or beside the project, or if Git would ignore it or an installer's lock file lists it.
    ///
    /// A finding is pedantic for a reference file that SKILL.md does not mention.
    ///
    /// Bad, as files:
    /// ```text
    /// .github/prompts/triage.prompt.md/
    /// ```
    /// Good:
    /// ```text
    /// .github/prompts/triage.prompt.md
    /// ```
    name: "unreadable-file", severity: Error, profiles: Both, each_file: check_file,
    reads: FileKind::is_text,
    whole_catalog: check_folders, task: TaskKind::Readability
}

fn check_file(file: OpenFile<'_>, skill: Option<&Skill>, _: &Catalog) -> Vec<Finding> {
    let is_reported_elsewhere = match file.kind {
        FileKind::Skill => true,
        FileKind::Readme | FileKind::Prompt => {
            skill.is_some_and(|skill| skill.profile == Profile::Catalog)
        }
        _ => false,
    };
    let finding = match file.error {
        _ if is_reported_elsewhere => None,
        Some(error) if is_compiled(file, error) => None,
        Some(error) => Some(Finding::unreadable(
            Place::line_in(file.path.to_owned(), error.line().unwrap_or(1)),
            error,
        )),
        None => utf16(file),
    };
    Vec::from_iter(
        finding.map(|finding| finding.minor().pedantic_if(file.is_unmentioned_in(skill))),
    )
}

fn is_compiled(file: OpenFile<'_>, error: &ReadError) -> bool {
    let is_not_text = matches!(
        error,
        ReadError::Binary { .. } | ReadError::TooLarge { .. } | ReadError::InvalidBytes { .. }
    );
    is_not_text && file.kind == FileKind::Script && file.path.extension().is_none()
}

/// skillkit reads UTF-16, but a model's tools and most interpreters do not. PowerShell does.
fn utf16(file: OpenFile<'_>) -> Option<Finding> {
    let source = file
        .source
        .filter(|source| matches!(source.encoding, Encoding::Utf16 { .. }))?;
    let name = paths::name(file.path);
    let is_misread = matches!(file.kind, FileKind::Reference | FileKind::Script)
        && !name.ends_with(".ps1")
        && !name.ends_with(".psm1");
    is_misread.then(|| {
        let message = format!("`{name}` is UTF-16, which a model's tools read as binary");
        let change = Change::ToUtf8 {
            path: file.path.to_owned(),
        };
        // A program may rely on the encoding, and an XML or HTML file may declare it.
        let declares_it = source.text.to_ascii_lowercase().contains("utf-16");
        let fix = (!declares_it).then(|| Fix::new("save it as UTF-8", [change]).guess_if(true));
        Finding::new(source.at(source.line_span(1)), message, "save it as UTF-8").fix(fix)
    })
}

fn check_folders(catalog: &Catalog) -> Vec<Finding> {
    let unreadable = catalog.unreadable_folders.iter();
    unreadable
        .map(|(path, error)| Finding::unreadable(Slot::Missing(path.clone()).top(), error))
        .chain(dangling_skills(catalog))
        .collect()
}

/// The symlinks that lead nowhere, and that are a host's or a plugin's folder of skills or lie in one.
fn dangling_skills(catalog: &Catalog) -> Vec<Finding> {
    let mut findings = Vec::new();
    for folder in &catalog.inventory.tree.folders {
        let is_dangling = |entry: &&FolderEntry| entry.kind == PathKind::Dangling;
        if !folder
            .listing
            .entries()
            .iter()
            .any(|entry| is_dangling(&entry))
        {
            continue;
        }
        let links = folder
            .entries()
            .filter(is_dangling)
            .map(|link| folder.path.join(&link.name));
        let is_for_skills = |link: &PathBuf| {
            catalog.is_searched_for_skills(&folder.path) || catalog.is_searched_for_skills(link)
        };
        findings.extend(
            links
                .filter(is_for_skills)
                .filter_map(|link| dangling_skill(link, catalog)),
        );
    }
    findings
}

fn dangling_skill(link: PathBuf, catalog: &Catalog) -> Option<Finding> {
    let written = catalog.files.target_of_dangling(&link)?;
    let target = paths::resolve(paths::parent(&link), &written);
    // An editor's lock and a page are no skills.
    let name = Some(paths::name(&link)).filter(|name| {
        !name.starts_with('.') && !name.ends_with(".md") && catalog.scope.covers(&link)
    })?;
    // Each developer fetches or installs these. Nor can anything be known of a repository beside this one.
    let is_supplied_later = leads_into_unfetched_submodule(&catalog.files, &link)
        || catalog.would_be_ignored(&target.join(SKILL_FILE), &link)
        || catalog.is_in_lock_file(&name)
        || (written.is_relative() && paths::below(catalog.root(), &target).is_none());
    let message = format!(
        "`{name}` is a symlink to `{}`, which does not exist, so no host finds a skill there",
        clip(&written.to_string_lossy(), 120)
    );
    let help = "point the link at the right folder by a relative path, or delete it";
    (!is_supplied_later)
        .then(|| Finding::new(Place::whole_file(link.clone()), message, help).minor())
}
