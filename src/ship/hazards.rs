//! What should not leave a catalog unseen: credentials, drafts, conflicts, archives, and names that Windows cannot hold.

use std::path::Path;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::{
    contents::Contents,
    credentials::{credential_in, extension},
    item::Item,
    shipment::Remarks,
    source::Source,
    unfinished::conflicted_file,
    update::first_few,
};
use crate::{catalog::Skill, rules::RuleId, source::paths, text::lists};

const ARCHIVES: &str = "zip skill tar tgz gz bz2 xz zst 7z rar";
const WINDOWS_DEVICES: &str = "con prn aux nul com1 com2 com3 com4 com5 com6 com7 com8 com9 \
    lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9";

#[derive(Default)]
pub struct Hazards {
    /// Each names a file that is shipped only by force, and never quotes it.
    pub credentials: Vec<String>,
    pub warnings: Vec<String>,
}

impl Hazards {
    /// Looks at the files of `skill` as its author wrote them, so that the lines are the author's.
    pub fn of(source: &Source, skill: &Skill, contents: &Contents) -> Result<Self> {
        let mut hazards = Self::default();
        for draft in (RuleId::Draft.rule().each_skill)(skill, &source.catalog) {
            let (path, line) = (
                source.display(&draft.place.file.path),
                draft.place.start().line,
            );
            hazards
                .warnings
                .push(format!("{path}:{line}: this is a draft: {}", draft.message));
        }
        hazards.warnings.extend(links_left_out(source, skill));
        let conflicted = conflicted_file(skill, &source.catalog);
        hazards.warnings.extend(
            conflicted
                .map(|path| format!("{}: this file has a merge conflict", source.display(&path))),
        );
        let mut by_lowercase: FxHashMap<String, &str> = FxHashMap::default();
        for (name, item) in contents {
            let path = skill.folder.join(name);
            hazards.look_for_credentials(source, &path, item)?;
            let mut warn = |message: &str| {
                hazards
                    .warnings
                    .push(format!("{}: {message}", source.display(&path)))
            };
            if lists(ARCHIVES, &extension(&path)) {
                warn(
                    "this archive goes along as it is; if it is an old build, remove or ignore it",
                );
            }
            if let Some(part) = name
                .split('/')
                .chain([skill.name.as_str()])
                .find(|part| !suits_windows(part))
            {
                warn(&format!("Windows cannot hold the name `{part}`; rename it"));
            }
            if let Some(other) = by_lowercase.insert(name.to_lowercase(), name) {
                warn(&format!(
                    "on Windows and macOS this is the same file as `{other}`; rename one"
                ));
            }
        }
        Ok(hazards)
    }

    pub fn absorb(&mut self, other: Self) {
        self.credentials.extend(other.credentials);
        self.warnings.extend(other.warnings);
    }

    pub fn look_for_credentials(
        &mut self,
        source: &Source,
        path: &Path,
        item: &Item,
    ) -> Result<()> {
        // A symlink is shipped as its target, whatever the link is called.
        let is_symlink = source
            .catalog
            .files
            .entry(path)
            .is_some_and(|entry| entry.is_symlink);
        let target = is_symlink.then(|| paths::real(path));
        let names: Vec<&Path> = [Some(path), target.as_deref()]
            .into_iter()
            .flatten()
            .collect();
        let found = credential_in(item, &names)?;
        self.credentials
            .extend(found.map(|found| format!("`{}` {found}", source.display(path))));
        Ok(())
    }
}

/// Refuses to ship `credentials`, or by force warns of each.
pub fn refuse_credentials(
    credentials: Vec<String>,
    is_forced: bool,
    remarks: &mut Remarks,
) -> Result<()> {
    if !is_forced && !credentials.is_empty() {
        bail!(
            "{}, so nothing was changed; remove the credential or have Git ignore its file, or ship it with `--force`",
            first_few(credentials)
        );
    }
    remarks.warnings.extend(credentials);
    Ok(())
}

/// Warnings of the symlinks in `skill` that stay behind because Git ignores what they lead to.
fn links_left_out(source: &Source, skill: &Skill) -> Vec<String> {
    let tree = &source.catalog.inventory.tree;
    let mut warnings = Vec::new();
    for folder in tree.within(&skill.folder).map(|at| &tree.folders[at]) {
        for entry in folder.entries().filter(|entry| entry.is_symlink) {
            let link = folder.path.join(&entry.name);
            if source.ignores(&link) {
                warnings.push(format!(
                    "{}: this symlink is left out, because Git ignores it or its target",
                    source.display(&link)
                ));
            }
        }
    }
    warnings
}

pub fn suits_windows(name: &str) -> bool {
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_lowercase();
    !(name.contains(|c: char| c.is_ascii_control() || "<>:\"|?*".contains(c))
        || name.ends_with(['.', ' '])
        || lists(WINDOWS_DEVICES, &stem))
}
