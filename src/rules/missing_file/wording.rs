//! What a finding says of a missing file, and which file may have been meant.

use std::path::Path;

use super::{Absent, PROJECT_PAGES, PageCheck, is_hosts_folder};
use crate::{
    catalog::{LinkStatus, references::Base},
    rules::{Finding, Fix},
    source::paths,
    text::{lists, phrasing::clip},
};

pub(super) fn report(check: &PageCheck<'_>, absent: &Absent<'_>) -> Finding {
    let PageCheck {
        page,
        skill,
        catalog,
        ..
    } = *check;
    let (place, written) = (page.at(absent.path.span), clip(&absent.path.target, 120));
    let spelt = |file: &Path| {
        format!(
            "{}{}",
            if written.starts_with("./") { "./" } else { "" },
            paths::relative(absent.folder, file)
        )
    };
    if let LinkStatus::WrongCase { actual } = &absent.status {
        let meant = spelt(actual);
        // `AGENTS.md` may mean the file of the user's project, beside a bundled `agents.md`.
        let may_be_projects = absent.path.base == Base::Unstated
            && lists(PROJECT_PAGES, written.trim_end_matches(".md"));
        let fix =
            Fix::replace(format!("write `{meant}`"), &place, &meant).guess_if(may_be_projects);
        return Finding::new(
            place,
            format!("`{written}` differs from the file in letter case"),
            format!("write `{meant}`"),
        )
        .fix(fix);
    }
    let respelt = if let LinkStatus::Missing { nearest } = &absent.status {
        // A file that the page names as well is another one.
        nearest
            .clone()
            .filter(|file| !page.body().contains(&format!("/{}", paths::name(file))))
    } else {
        None
    };
    let own = skill.map(|skill| skill.folder.as_path());
    // Among all of a project's skills, many a file has a namesake by chance.
    let is_hosts_part = is_hosts_folder(absent.path.first());
    let start = Some(absent.folder).filter(|&folder| own != Some(folder) && !is_hosts_part);
    let moved = own
        .into_iter()
        .chain(start)
        .find_map(|folder| catalog.files_named(folder, absent.path.name()).next());
    // `#file:` is read from the page's folder, and is often written from the project's root.
    let from_root = catalog
        .existing(catalog.root(), &absent.path.target)
        .filter(|_| absent.path.base == Base::Attachment);
    let from_above = || {
        let file = absent.file();
        (absent.path.first() == "..").then(|| catalog.meant_from_above(page.path(), &file))?
    };
    let in_neighbour = || {
        let own = own.filter(|_| absent.path.base != Base::Plugin)?;
        catalog.in_one_neighbour(own, &absent.path.target)
    };
    let in_plugin =
        || catalog.only_namesake(catalog.plugin_around(page.path())?.folder(), &absent.file());
    let help = match from_root
        .or_else(from_above)
        .or(moved)
        .or(respelt)
        .or_else(in_neighbour)
        .or_else(in_plugin)
    {
        Some(meant) => format!("did you mean `{}`?", spelt(&meant)),
        None if check.lacks_folder_of(absent.path)
            && check.may_start_in_another_project(absent.path) =>
        {
            format!(
                "add the file to the skill, or remove the mention; or if it is in the project that the skill is used on, write `<project>/{}`",
                written.trim_start_matches("./")
            )
        }
        None => "add the file, or remove what sends the model to it".to_owned(),
    };
    // The path is quoted without its variable, and may be right from the skill's folder.
    let start = if absent.path.base == Base::Plugin {
        " from `${CLAUDE_PLUGIN_ROOT}`"
    } else {
        ""
    };
    Finding::new(place, format!("`{written}` does not exist{start}"), help)
}
