//! The copies that `install` made and that have parted from their source, for `validate` and `audit`.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    ListedSkill, Standing,
    delivery::{Delivery, Order, Wanted},
    home::Home,
    lineage::trace,
    list::recorded,
    origin::Origin,
    review::{OutsideSkill, review},
};
use crate::{
    catalog::{
        Catalog, PROMPT_SUFFIX, Skill,
        installed::{Installed, RECORD_FILE, Record},
    },
    check::{Checker, Outcome},
    hosts::Host,
    rules::{CopyFault, RuleId},
    ship::{Abilities, Shipment, unfinished::unfinished},
    source::{Files, paths},
};

pub struct StaleCopies {
    /// Each copy with its project.
    on_disk: Vec<(PathBuf, ListedSkill)>,
    /// The folders of those that are stale only in what is staged.
    unstaged: Vec<PathBuf>,
}

impl StaleCopies {
    /// Those that the user's paths choose, by the copy or by its source.
    pub fn of(catalog: &Catalog) -> Self {
        let mut on_disk = chosen_copies(catalog);
        on_disk.retain(|(_, copy)| fault_of(copy).is_some());
        Self {
            on_disk,
            unstaged: Vec::new(),
        }
    }

    /// The same for a `catalog` of what is staged, where the `changed` files are otherwise on disk.
    pub fn of_staged(catalog: &Catalog, changed: &[PathBuf]) -> Self {
        let mut stale = Self {
            on_disk: Vec::new(),
            unstaged: Vec::new(),
        };
        let copies = chosen_copies(catalog);
        let is_in_a_copy =
            |path: &&PathBuf| copies.iter().any(|(_, copy)| path.starts_with(&copy.path));
        let in_sources = Vec::from_iter(changed.iter().filter(|path| !is_in_a_copy(path)));
        let homes = BTreeSet::from_iter(copies.iter().map(|(_, copy)| paths::parent(&copy.path)));
        let unstaged = BTreeSet::from_iter(
            homes
                .into_iter()
                .flat_map(|home| staged_otherwise(home, changed, catalog)),
        );
        // Copies are compared on disk, which says nothing about a source that is staged otherwise.
        for (project, copy) in copies {
            if has_one_of(&project, &copy, in_sources.iter().copied()) {
                continue;
            }
            match (fault_of(&copy), unstaged.contains(&copy.path)) {
                (Some(_), false) => stale.on_disk.push((project, copy)),
                (None, true) if matches!(copy.standing, Standing::Current) => {
                    stale.unstaged.push(copy.path)
                }
                _ => {}
            }
        }
        stale
    }

    /// `catalog`, with the edited copies among its skills. It leaves out a copy whose source it has, since that has
    /// the same faults, but an edit may have given the copy its own. A stranger's record is no proof
    /// that a copy is unedited, so `--isolated` adds every stale one.
    pub fn add_edited_to(&self, catalog: Catalog) -> Catalog {
        let edited = self.copies().filter(|copy| {
            (catalog.config.is_isolated || !copy.edited_files.is_empty())
                && catalog.is_folder(&copy.path)
        });
        let unchecked: Vec<PathBuf> = edited
            .filter(|copy| {
                catalog
                    .skill_in(&copy.path)
                    .is_none_or(|skill| !skill.is_selected)
            })
            .map(|copy| copy.path.clone())
            .collect();
        if unchecked.is_empty() {
            return catalog;
        }
        let mut scope = catalog.scope;
        scope.named.extend(unchecked);
        Catalog::load_with(&catalog.files, scope, catalog.config)
    }

    /// Keeps the copies of the skills that have one of the `changed` files.
    pub fn keep_changed(&mut self, changed: &[PathBuf]) {
        self.on_disk
            .retain(|(project, copy)| has_one_of(project, copy, changed.iter()));
    }

    /// Their findings, less what comments and settings silence.
    pub fn check(&self, checker: &Checker<'_>) -> Outcome {
        let unstaged = self.unstaged.iter().map(|folder| {
            let finding = CopyFault::Unstaged.finding(folder, checker.catalog);
            checker.report(RuleId::StaleCopy.rule(), finding)
        });
        Outcome::merge(
            self.copies()
                .map(|copy| report(copy, checker))
                .chain(unstaged),
        )
    }

    /// Updates the copies that are behind and unedited, unless their finding is silenced. One shipment a project.
    pub fn refresh(&self, checker: &Checker<'_>) -> Vec<Result<Shipment>> {
        let is_refreshable = |copy: &ListedSkill| {
            matches!(fault_of(copy), Some(CopyFault::Behind))
                && !report(copy, checker).diagnostics.is_empty()
        };
        let behind: Vec<_> = self
            .on_disk
            .iter()
            .filter(|(_, copy)| is_refreshable(copy))
            .collect();
        let by_project = behind.chunk_by(|(a, _), (b, _)| a == b);
        by_project
            .map(|copies| {
                let folders = Vec::from_iter(copies.iter().map(|(_, copy)| copy.path.as_path()));
                refresh_what_can_be(&copies[0].0, &folders)
            })
            .collect()
    }

    fn copies(&self) -> impl Iterator<Item = &ListedSkill> {
        self.on_disk.iter().map(|(_, copy)| copy)
    }
}

/// The copies in `home` that are staged, and whose installed files or whose entry in the record differ on disk.
fn staged_otherwise(home: &Path, changed: &[PathBuf], staged: &Catalog) -> Vec<PathBuf> {
    let changed = BTreeSet::from_iter(
        changed
            .iter()
            .filter(|path| path.starts_with(home))
            .map(PathBuf::as_path),
    );
    if changed.is_empty() {
        return Vec::new();
    }
    let read = |files: &Files| Record::read(files, &home.join(RECORD_FILE)).ok();
    let Some((on_disk, in_index)) = read(&Files::default()).zip(read(&staged.files)) else {
        return Vec::new();
    };
    let differs = |(name, installed): &(&String, &Installed)| {
        let folder = home.join(name);
        // Git names a new folder, and not the files in it.
        let is_changed = |file: &String| {
            folder
                .join(file)
                .ancestors()
                .any(|above| changed.contains(above))
        };
        staged.is_folder(&folder)
            && (in_index
                .skills
                .get(*name)
                .is_some_and(|earlier| earlier != *installed)
                || installed.files.keys().any(is_changed))
    };
    on_disk
        .skills
        .iter()
        .filter(differs)
        .map(|(name, _)| home.join(name))
        .collect()
}

/// The recorded copies that the user's paths choose, each with its project.
fn chosen_copies(catalog: &Catalog) -> Vec<(PathBuf, ListedSkill)> {
    let mut chosen = Vec::new();
    for project in projects_with_copies(catalog) {
        // A damaged record is a finding of its own.
        let Ok((_, copies)) = recorded(Some(project)) else {
            continue;
        };
        let selected: BTreeSet<&str> = catalog
            .selected()
            .map(|skill| skill.name.as_str())
            .collect();
        let is_chosen = |copy: &ListedSkill| {
            (catalog.scope.covers(&copy.path) || selected.contains(copy.name.as_str()))
                && !catalog.config.excludes(&copy.path)
        };
        chosen.extend(
            copies
                .into_iter()
                .filter(is_chosen)
                .map(|copy| (project.to_owned(), copy)),
        );
    }
    chosen
}

/// Whether one of `files` belongs to the skill of `copy`, in its source or in any copy.
fn has_one_of<'a>(
    project: &Path,
    copy: &ListedSkill,
    files: impl Iterator<Item = &'a PathBuf>,
) -> bool {
    let prompt = format!("{}{PROMPT_SUFFIX}", copy.name);
    let mut parts = files.flat_map(|path| path.strip_prefix(project).unwrap_or(path));
    parts.any(|part| part == copy.name.as_str() || part == prompt.as_str())
}

fn fault_of(copy: &ListedSkill) -> Option<CopyFault<'_>> {
    match &copy.standing {
        // What stands in place of a link is compared like any copy that a person made.
        _ if copy.is_link && !copy.edited_files.is_empty() => None,
        _ if !copy.edited_files.is_empty() => Some(CopyFault::Edited(&copy.edited_files)),
        Standing::Behind => Some(CopyFault::Behind),
        Standing::Renamed(name) => Some(CopyFault::Renamed(name)),
        Standing::Removed => Some(CopyFault::Removed),
        // A colleague's checkout, or a build server's, need not have the source.
        Standing::Current | Standing::Unknown(_) | Standing::Unmanaged => None,
    }
}

fn report(copy: &ListedSkill, checker: &Checker<'_>) -> Outcome {
    let finding = fault_of(copy).map(|fault| fault.finding(&copy.path, checker.catalog));
    finding
        .map(|finding| checker.report(RuleId::StaleCopy.rule(), finding))
        .unwrap_or_default()
}

/// The root's own hosts' folders count even where Git ignores them, since the hosts load them all the same.
fn projects_with_copies(catalog: &Catalog) -> BTreeSet<&Path> {
    let folders = Host::skills_folders();
    let mut records = folders.map(|folder| catalog.root().join(folder).join(RECORD_FILE));
    let root = records
        .any(|record| catalog.files.kind(&record).is_some())
        .then_some(catalog.root());

    let walked = catalog.inventory.tree.folders.iter();
    let homes = walked.filter(|folder| folder.listing.get(RECORD_FILE).is_some());
    homes
        .map(|home| paths::parent(paths::parent(&home.path)))
        .chain(root)
        .collect()
}

/// Enough to single out one copy among thousands, or a few among dozens.
const MAX_TRIES: usize = 32;

/// `install` does all or nothing, but a fix of one copy does not wait for another's.
fn refresh_what_can_be(project: &Path, copies: &[&Path]) -> Result<Shipment> {
    refresh_in(project, copies).or_else(|refusal| {
        let mut tries_left = MAX_TRIES;
        let refused = refusals(project, copies, &mut tries_left).ok_or(refusal)?;
        let mut others = copies.to_vec();
        others.retain(|copy| refused.iter().all(|(blocked, _)| blocked != copy));
        let mut shipment = refresh_in(project, &others)?;
        // The flags that a refusal names are those of `install`.
        shipment
            .remarks
            .notes
            .extend(refused.iter().map(|(copy, refusal)| {
                format!(
                    "`{}` was not refreshed. `skillkit install --update` says of it: {refusal:#}",
                    paths::display(copy)
                )
            }));
        Ok(shipment)
    })
}

/// Those of `copies` that cannot be refreshed, and why. Each try loads the sources, so it goes by halves, and gives up
/// where there are many.
fn refusals<'a>(
    project: &Path,
    copies: &[&'a Path],
    tries_left: &mut usize,
) -> Option<Vec<(&'a Path, anyhow::Error)>> {
    *tries_left = tries_left.checked_sub(1)?;
    match (refresh_in(project, copies), copies) {
        (Ok(_), _) | (_, []) => Some(Vec::new()),
        (Err(refusal), [copy]) => Some(vec![(copy, refusal)]),
        (Err(_), _) => {
            let (first, second) = copies.split_at(copies.len() / 2);
            let mut refused = refusals(project, first, tries_left)?;
            refused.extend(refusals(project, second, tries_left)?);
            Some(refused)
        }
    }
}

/// Plans the refresh, and writes nothing.
fn refresh_in(project: &Path, copies: &[&Path]) -> Result<Shipment> {
    let copies = BTreeSet::from_iter(copies.iter().copied());
    let mut homes = Home::all(project, &[])?;
    let mut delivery = Delivery::new(Home::start_update(project, &homes), " --update".to_owned());
    for (_, origin) in Origin::recorded(project, &homes) {
        let Ok(origin) = origin else { continue };
        for home in &mut homes {
            let lineage = trace(&origin, home);
            let mut wanted = Vec::new();
            for (name, skill) in &lineage {
                let copy = home.folder.join(name);
                let Some(skill) = skill.filter(|_| copies.contains(copy.as_path())) else {
                    continue;
                };
                match objection(skill, &origin.source.catalog, &copy)? {
                    Some(reason) => delivery.remarks.notes.push(format!(
                        "`{}` was not refreshed, since {reason}. `skillkit install --update` does it all the same.",
                        paths::display(&copy)
                    )),
                    None => wanted.push(Wanted { skill, hosts: Vec::new() }),
                }
            }
            delivery.deliver(
                Order {
                    origin: &origin,
                    lineage,
                    wanted,
                    removes_orphans: false,
                },
                home,
            )?;
        }
    }
    delivery.finish(&mut homes, false)
}

/// Why it is not safe to put `source` in the place of `copy`, which works as it is.
fn objection(source: &Skill, catalog: &Catalog, copy: &Path) -> Result<Option<String>> {
    if let Some(reason) = unfinished(source, catalog) {
        return Ok(Some(reason));
    }
    let disk = Files::default();
    let loses_run_bit = catalog.bundled_files(source).any(|file| {
        disk.is_executable(&paths::rebase(&file.path, &source.folder, copy))
            && !catalog.files.is_executable(&file.path)
    });
    if loses_run_bit {
        return Ok(Some("one of its files would lose its run bit".to_owned()));
    }
    let starts_any = |can: &Abilities| !can.hooks.is_empty() || !can.commands.is_empty();
    // That spares most skills a second load.
    if !starts_any(&Abilities::of(source, catalog)) {
        return Ok(None);
    }
    let changed = review(&[OutsideSkill {
        folder: source.folder.clone(),
        earlier_copy: Some(copy.to_owned()),
        place: copy.to_owned(),
    }])?;
    let starts_more = changed.iter().any(|new| starts_any(&new.abilities));
    Ok(starts_more
        .then(|| "its source has a new hook or command, which would start to run".to_owned()))
}
