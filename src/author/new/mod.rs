//! `skillkit new`: the files of one skill, checked before they are written.

mod choices;
mod contents;
mod frontmatter;
mod keys;
mod placement;
mod review;
mod template;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use choices::Choices;
pub(super) use choices::choose;
use contents::SkillFileText;

use super::{WantedReach, index::IndexUpdate, manifests::ManifestEdits, naming, prompt::Prompt};
use crate::{
    catalog::{Catalog, Layout, LayoutName, SKILL_FILE, prompt_path},
    change::{Plan, Step, apply_edits},
    check::Diagnostic,
    config::{Flags, Profile},
    source::{Files, SourceFile, decode, paths},
    sync::{BaseRecord, Bases, index::IndexRecord},
};

/// What the user asked for. Whatever is left out gets a default or a placeholder.
#[derive(Clone)]
pub struct NewSkill {
    pub name: String,
    pub category: Option<String>,
    pub tier: Option<String>,
    pub description: Option<String>,
    pub triggers: Vec<String>,
    pub limitations: Vec<String>,
    pub platforms: Vec<String>,
    /// Further keys of the frontmatter, with their values.
    pub keys: Vec<(String, String)>,
    pub layout: Option<LayoutName>,
    /// A prompt file whose text becomes the skill's.
    pub from: Option<PathBuf>,
    /// A skill's folder to copy, in place of the one that the settings name.
    pub template: Option<PathBuf>,
}

pub struct Scaffold {
    pub plan: Plan,
    /// The new SKILL.md.
    pub definition: PathBuf,
    pub profile: Profile,
    /// Those that the catalog allows.
    pub categories: Vec<String>,
    /// What `validate` will report in the new skill.
    pub findings: Vec<Diagnostic>,
    /// Other skills that answer to the same requests.
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
    pub reach: WantedReach,
    /// The first base for `sync`, to be saved once the plan is written.
    pub record: Option<BaseRecord>,
    pub index_record: Option<IndexRecord>,
}

/// Plans `skill` for the catalog that the working folder is in.
pub fn scaffold(skill: &NewSkill, flags: &Flags) -> Result<Scaffold> {
    naming::check_legal(&skill.name)?;
    let files = Files::default();
    let working_folder = paths::absolute(Path::new("."));
    let catalog = Catalog::load(
        &files,
        placement::scope_around(&files, &working_folder)?,
        flags,
    )?;
    let source = skill
        .from
        .as_deref()
        .map(|path| Prompt::read(&files, path))
        .transpose()?;
    let source = source.as_ref();
    let prompt = prompt_path(catalog.root(), &skill.name);
    let own_prompt =
        source.filter(|source| paths::real(source.document.path()) == paths::real(&prompt));

    let mut choices = Choices::of(skill, &catalog, source, own_prompt)?;
    let layout = placement::layout_for(skill, &catalog, &working_folder, choices.has_category);
    let folder = layout.folder_for(&skill.name, &choices.category);
    placement::check_free(&files, &catalog, &skill.name, &folder, own_prompt.is_some())?;
    let profile = catalog.profile_at(&folder);

    let mut new_files = contents::of(&catalog, &choices, &folder, source)?;
    let mut planned = with_files(&catalog, &folder, &new_files, flags)?;
    if choices.template.is_some() && contents::bring_into_line(&planned, &folder, &mut new_files)? {
        planned = with_files(&catalog, &folder, &new_files, flags)?;
    }
    let findings = review::findings(&planned, &folder, &choices, source)?;

    let mut plan = Plan::new(catalog.root());
    for SkillFileText {
        path,
        bytes,
        is_executable,
    } in new_files
    {
        match own_prompt.filter(|_| path == prompt) {
            Some(own) => plan.replace(&own.document.file, &String::from_utf8_lossy(&bytes)),
            None if files.kind(&path).is_some() => {
                let shown = paths::display(&path);
                let convert = (path == prompt)
                    .then(|| format!(", or make it the skill with `--from {shown}`"));
                bail!(
                    "`{shown}` already exists; choose another name{}",
                    convert.unwrap_or_default()
                )
            }
            None => plan.steps.push(Step::Create {
                path,
                bytes,
                is_executable,
            }),
        }
    }
    let index = IndexUpdate::of(&planned, &catalog);
    index.add_to(&mut plan);

    let is_replaced = own_prompt.is_some() && profile == Profile::Catalog;
    let mut notes = source
        .map(|source| source.notes(is_replaced))
        .unwrap_or_default();
    notes.extend(index.notes());
    notes.extend(
        choices
            .template
            .iter_mut()
            .flat_map(|template| template.notes.drain(..)),
    );
    if profile == Profile::Standard && !skill.platforms.is_empty() {
        notes.push("`--platform` has no effect, as a skill has no `platforms` under the `standard` profile".to_owned());
    }
    notes.extend(add_to_plugin(
        &catalog,
        &layout,
        &folder,
        &working_folder,
        &mut plan,
    ));

    let new = planned.skill_in(&folder);
    let with_copies = new.filter(|_| profile == Profile::Catalog);
    Ok(Scaffold {
        plan,
        definition: folder.join(SKILL_FILE),
        profile,
        categories: catalog.config.settings.categories.clone(),
        findings,
        warnings: new
            .map(|new| review::rivals(&planned, new))
            .unwrap_or_default(),
        notes,
        reach: WantedReach::of(
            &planned,
            new.into_iter(),
            planned.config.settings.hosts.as_deref(),
        ),
        record: with_copies
            .map(|new| Bases::record_settled(&planned, new))
            .transpose()?,
        index_record: index.record,
    })
}

/// The catalog as it will be with the skill in `folder`.
fn with_files(
    catalog: &Catalog,
    folder: &Path,
    new_files: &[SkillFileText],
    flags: &Flags,
) -> Result<Catalog> {
    let mut files = catalog.files.clone();
    for SkillFileText {
        path,
        bytes,
        is_executable,
    } in new_files
    {
        // Of a file that is not text, the rules need to know only that it is there.
        let (text, encoding) = decode(bytes.clone()).unwrap_or_default();
        files.put(SourceFile::new(path.clone(), text, encoding));
        files.set_run_bit(path.clone(), *is_executable);
    }
    let mut scope = catalog.scope.clone();
    if !scope.covers(folder) {
        scope.named.push(folder.to_owned());
    }
    Catalog::load(&files, scope, flags)
}

/// Lists the skill in the manifests of the plugin that it is in, where they list their skills. Returns notes.
fn add_to_plugin(
    catalog: &Catalog,
    layout: &Layout,
    folder: &Path,
    working_folder: &Path,
    plan: &mut Plan,
) -> Vec<String> {
    let mut notes = Vec::new();
    let Some(plugin) = catalog
        .plugin_around(folder)
        .filter(|plugin| placement::ships_from(catalog, plugin, layout))
    else {
        return notes;
    };
    if !working_folder.starts_with(plugin.folder()) {
        let folder = paths::display(plugin.folder());
        notes.push(format!(
            "most skills are in the plugin `{folder}`; for another, run `new` in its folder"
        ));
    }
    let mut manifests = ManifestEdits::for_new_skill(plugin, folder);
    notes.append(&mut manifests.notes);
    for (path, (source, edits)) in manifests.files {
        if path.starts_with(catalog.root()) {
            plan.replace(&source, &apply_edits(&source, edits));
        } else {
            notes.push(format!(
                "add the skill to `skills` in `{}`",
                paths::display(&path)
            ));
        }
    }
    notes
}
