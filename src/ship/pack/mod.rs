//! `skillkit pack`: one archive a skill or one of them all, and a manifest. The same skill always gives the same bytes.

mod archive;
mod manifest;
mod upload;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    choice::{Choice, require_distinct},
    contents::Contents,
    hazards::{Hazards, refuse_credentials, suits_windows},
    item::short_digest,
    loading::Loading,
    portable::{self, PortableTarget},
    shipment::{Remarks, Shipment, Shipped, ShippedChange},
    source::Source,
    update::Update,
};
use crate::{
    catalog::Skill,
    check::Outcome,
    source::{PathKind, paths},
};
use archive::Zipped;
use manifest::{Archive, Bundle, PackManifest, Single};

/// How many skills share a compressor.
const MAX_BATCH: usize = 128;

pub struct Output {
    pub folder: PathBuf,
    /// The name of the one archive, if the skills do not each get their own.
    pub bundle: Option<String>,
    pub is_forced: bool,
}

pub enum Packing {
    Planned(Shipment),
    /// The errors that stand in the way.
    Refused(Outcome),
}

pub fn pack(source: &Source, choice: &Choice, output: &Output) -> Result<Packing> {
    let folder = paths::absolute(&output.folder);
    let chosen = source.choose(choice)?;
    let errors = source.errors_in(&chosen)?;
    if !errors.diagnostics.is_empty() {
        return Ok(Packing::Refused(errors));
    }
    require_distinct(chosen.iter().copied())?;
    let mut update = Update::new(&folder, Vec::new());
    if update
        .disk
        .kind(&folder)
        .is_some_and(|kind| kind != PathKind::Folder)
        || source.catalog.skill_in(&folder).is_some()
    {
        bail!(
            "`{}` is a file or a skill; give `--output` a folder for the archives",
            paths::display(&folder)
        );
    }
    let manifest = PackManifest::read(&mut update, &folder)?;
    let earlier = manifest
        .archives()
        .map(|archive| (archive.file.clone(), archive.sha256.clone()))
        .collect();
    let mut packer = Packer {
        source,
        folder,
        update,
        manifest,
        earlier,
        skills: Vec::new(),
        hazards: Hazards::default(),
    };
    match &output.bundle {
        Some(name) => packer.bundle(name, &chosen, choice)?,
        None => packer.singles(&chosen, choice.is_everything())?,
    }

    let Packer {
        folder,
        mut update,
        manifest,
        skills,
        hazards,
        ..
    } = packer;
    let mut remarks = Remarks {
        warnings: hazards.warnings,
        ..Remarks::default()
    };
    if choice.is_everything() && output.bundle.is_none() {
        for single in manifest
            .skills
            .iter()
            .filter(|single| single.catalog.is_none())
        {
            remarks.notes.push(format!(
                "`{}` stays, since the manifest does not say which catalog made it. Delete it if its skill is gone.",
                paths::display(&folder.join(&single.archive.file))
            ));
        }
    }
    refuse_credentials(hazards.credentials, output.is_forced, &mut remarks)?;
    manifest.save(&mut update, &folder)?;
    Ok(Packing::Planned(Shipment {
        plan: update.finish(output.is_forced)?,
        folders: vec![folder],
        skills,
        remarks,
    }))
}

struct Packer<'a> {
    source: &'a Source,
    folder: PathBuf,
    update: Update,
    manifest: PackManifest,
    /// The digests of the archives of earlier runs that this one has not written again, by file name.
    earlier: FxHashMap<String, String>,
    skills: Vec<Shipped>,
    hazards: Hazards,
}

impl Packer<'_> {
    fn singles(&mut self, chosen: &[&Skill], is_whole_catalog: bool) -> Result<()> {
        let zip_batch = |batch: &[&Skill]| {
            let (mut folders, mut all_hazards) = (Vec::new(), Vec::new());
            for skill in batch {
                let (contents, mut hazards) = prepare(self.source, skill, &self.folder, &|_| None)?;
                hazards
                    .warnings
                    .extend(upload::warnings(self.source, skill, &contents));
                folders.push((skill.name.clone(), contents));
                all_hazards.push(hazards);
            }
            Ok(archive::zip_each(folders)?
                .into_iter()
                .zip(all_hazards)
                .collect::<Vec<_>>())
        };
        let batch = chosen
            .len()
            .div_ceil(rayon::current_num_threads())
            .clamp(1, MAX_BATCH);
        let batches: Vec<Result<_>> = chosen.par_chunks(batch).map(zip_batch).collect();
        let zipped = batches.into_iter().collect::<Result<Vec<_>>>()?;
        let catalog = Some(self.catalog_mark());
        let mut singles = Vec::new();
        for (skill, (zipped, hazards)) in chosen.iter().zip(zipped.into_iter().flatten()) {
            self.hazards.absorb(hazards);
            let (archive, change) = self.put(&skill.name, zipped)?;
            let path = self.folder.join(&archive.file);
            if change == ShippedChange::Updated {
                self.displace_other(skill, &path);
            }
            self.skills.push(Shipped::new(&skill.name, path, change));
            singles.push(Single {
                name: skill.name.clone(),
                description: description_of(skill).to_owned(),
                catalog: catalog.clone(),
                archive,
            });
        }
        self.forget_replaced();
        // What is left is from an earlier run. Only a run on the same catalog shows that a skill is gone.
        let present: FxHashSet<&String> = self
            .source
            .catalog
            .skills
            .iter()
            .filter(|skill| !self.source.catalog.is_deleted(skill))
            .map(|skill| &skill.name)
            .collect();
        let can_tell = is_whole_catalog && self.source.catalog.unreadable_folders.is_empty();
        let is_gone = |single: &mut Single| {
            can_tell && single.catalog == catalog && !present.contains(&single.name)
        };
        for gone in self.manifest.skills.extract_if(.., is_gone) {
            let path = self.folder.join(&gone.archive.file);
            self.update
                .remove(path.clone(), &gone.archive.sha256, &self.folder)?;
            self.skills
                .push(Shipped::new(&gone.name, path, ShippedChange::Removed));
        }
        self.manifest.skills.extend(singles);
        Ok(())
    }

    fn catalog_mark(&self) -> String {
        let packed = paths::real(&self.source.catalog.scope.named[0]);
        short_digest(&paths::relative(&paths::real(&self.folder), &packed))
    }

    fn bundle(&mut self, name: &str, chosen: &[&Skill], choice: &Choice) -> Result<()> {
        let name = name.strip_suffix(".zip").unwrap_or(name);
        if name.is_empty() || name.contains(['/', '\\']) || !suits_windows(name) {
            bail!(
                "`{name}` cannot be the name of an archive; give `--bundle` a plain name, and `--output` its folder"
            );
        }
        // A nested skill travels inside the one around it.
        let is_carried = |skill: &Skill| {
            self.source
                .catalog
                .enclosing_skill(skill)
                .is_some_and(|outer| choice.includes(outer))
        };
        let chosen: Vec<&Skill> = chosen
            .iter()
            .copied()
            .filter(|skill| choice.names(skill) || !is_carried(skill))
            .collect();
        let by_folder: FxHashMap<&Path, &str> = chosen
            .iter()
            .map(|skill| (skill.folder.as_path(), skill.name.as_str()))
            .collect();
        let locate = |path: &Path| {
            let (folder, name) = path
                .ancestors()
                .find_map(|above| by_folder.get_key_value(above))?;
            Some(paths::normalize(
                &self.folder.join(name).join(path.strip_prefix(folder).ok()?),
            ))
        };
        let prepared: Vec<Result<_>> = chosen
            .par_iter()
            .map(|skill| prepare(self.source, skill, &self.folder, &locate))
            .collect();
        let mut folders = Vec::new();
        for (skill, prepared) in chosen.iter().zip(prepared) {
            let (contents, hazards) = prepared?;
            self.hazards.absorb(hazards);
            folders.push((skill.name.clone(), contents));
        }
        let (archive, change) = self.put(
            name,
            archive::zip_together(folders).with_context(|| format!("cannot pack `{name}`"))?,
        )?;
        let path = self.folder.join(&archive.file);
        if change == ShippedChange::Updated
            && self
                .manifest
                .skills
                .iter()
                .any(|single| single.archive.file == archive.file)
        {
            self.update
                .conflict(&path, &format!("is the archive of the skill `{name}`"));
        }
        self.forget_replaced();
        self.skills.extend(
            chosen
                .iter()
                .map(|skill| Shipped::new(&skill.name, path.clone(), change)),
        );
        let skills = chosen.iter().map(|skill| skill.name.clone()).collect();
        self.manifest.bundles.push(Bundle {
            name: name.to_owned(),
            skills,
            archive,
        });
        Ok(())
    }

    fn put(
        &mut self,
        name: &str,
        Zipped {
            file: zipped,
            size: bytes,
        }: Zipped,
    ) -> Result<(Archive, ShippedChange)> {
        let archive = Archive {
            file: format!("{name}.zip"),
            bytes,
            sha256: zipped.digests.exact.clone(),
        };
        let (previous, steps) = (self.earlier.remove(&archive.file), self.update.steps());
        self.update
            .put(self.folder.join(&archive.file), zipped, previous.as_deref())?;
        Ok((
            archive,
            ShippedChange::of(previous.is_some(), self.update.steps() > steps),
        ))
    }

    /// Notes that the archive at `path`, which `skill` would replace, is a bundle or is a namesake's.
    fn displace_other(&mut self, skill: &Skill, path: &Path) {
        if self
            .manifest
            .bundles
            .iter()
            .any(|bundle| bundle.name == skill.name)
        {
            self.update.conflict(path, "is a bundle");
        }
        let Some(earlier) = self
            .manifest
            .skills
            .iter()
            .find(|single| single.name == skill.name)
        else {
            return;
        };
        let mut namesakes = self
            .source
            .catalog
            .own_skills()
            .filter(|other| other.name == skill.name && other.folder != skill.folder);
        if let Some(other) = namesakes.find(|other| description_of(other) == earlier.description) {
            let (theirs, ours) = (paths::display(&other.folder), paths::display(&skill.folder));
            self.update.conflict(
                path,
                &format!("seems to be the archive of `{theirs}`, not of `{ours}`"),
            );
        }
    }

    /// Drops from the manifest each archive that this run has written again, or that is no longer as it was written.
    fn forget_replaced(&mut self) {
        let is_intact = |archive: &Archive| {
            self.earlier.contains_key(&archive.file)
                && self
                    .update
                    .existing(&self.folder.join(&archive.file))
                    .ok()
                    .flatten()
                    .is_some_and(|old| old.digests.include(&archive.sha256))
        };
        self.manifest
            .skills
            .retain(|single| is_intact(&single.archive));
        self.manifest
            .bundles
            .retain(|bundle| is_intact(&bundle.archive));
    }
}

fn description_of(skill: &Skill) -> &str {
    skill.description().map_or("", |found| found.value.trim())
}

/// The files of `skill` in the portable form, as if they were unpacked into `output`.
fn prepare(
    source: &Source,
    skill: &Skill,
    output: &Path,
    locate_outside: &(dyn Fn(&Path) -> Option<PathBuf> + Sync),
) -> Result<(Contents, Hazards)> {
    let mut contents = source.contents(skill, &skill.folder, output)?;
    let mut hazards = Hazards::of(source, skill, &contents)?;
    let target = PortableTarget {
        folder: &output.join(&skill.name),
        readers: &[],
        locate_outside,
    };
    let lost = portable::convert(source, skill, &mut contents, &target);
    hazards
        .warnings
        .extend(lost.iter().map(|link| link.warning(source)));
    hazards.warnings.extend(portable::keep_meaning(
        source,
        skill,
        &mut contents,
        &[],
        &[],
    ));
    let Loading { drops, misreadings } =
        Loading::of(source, skill, &contents, source.catalog.config.hosts())?;
    hazards
        .warnings
        .extend(drops.into_iter().chain(misreadings));
    Ok((contents, hazards))
}
