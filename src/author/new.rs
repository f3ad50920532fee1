//! `skillkit new`: the files of one skill, checked before they are written.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{index, manifests::ManifestEdits, naming, prompt::Prompt};
use crate::{
    catalog::{
        Catalog, Layout, LayoutName, Placement, README_FILE, SKILL_FILE, Scope, Skill,
        plugin::PluginFolder,
        prompt_path,
        skeleton::{self, Outline},
    },
    change::{Plan, apply_edits},
    check::{Checker, Diagnostic},
    config::{Flags, Profile, Severity},
    source::{Encoding, Files, SourceFile, paths},
    sync::{BaseRecord, Bases},
    text::{
        nearest,
        phrasing::{code_series, counted},
    },
};

/// What the user asked for. Whatever is left out gets a default or a placeholder.
pub struct NewSkill {
    pub name: String,
    pub category: Option<String>,
    pub tier: Option<String>,
    pub description: Option<String>,
    pub triggers: Vec<String>,
    pub layout: Option<LayoutName>,
    /// A prompt file whose text becomes the skill's.
    pub from: Option<PathBuf>,
}

pub struct Scaffold {
    pub plan: Plan,
    /// What `validate` will warn of in the new skill.
    pub warnings: Vec<Diagnostic>,
    pub notes: Vec<String>,
    /// The first base for `sync`, to be saved once the plan is written.
    pub record: Option<BaseRecord>,
}

/// Plans `skill` for the catalog that the working folder is in.
pub fn scaffold(skill: &NewSkill, flags: &Flags) -> Result<Scaffold> {
    naming::check_legal(&skill.name)?;
    let mut files = Files::default();
    let working_folder = paths::absolute(Path::new("."));
    let catalog = Catalog::load(&files, scope_around(&files, &working_folder)?, flags)?;
    let source = skill
        .from
        .as_deref()
        .map(|path| Prompt::read(&files, path))
        .transpose()?;
    let source = source.as_ref();
    let prompt = prompt_path(catalog.root(), &skill.name);
    let own_prompt =
        source.filter(|source| paths::real(source.document.path()) == paths::real(&prompt));

    let settings = &catalog.config.settings;
    let tiers = settings.tier_names();
    let in_source = |key: &str, allowed: &[String]| {
        source?
            .value(key)
            .filter(|value| allowed.iter().any(|known| known == value))
    };
    let given_category = skill
        .category
        .as_deref()
        .or_else(|| in_source("category", &settings.categories));
    let category = choose("category", given_category, &settings.categories, "system")?;
    let tier = choose(
        "tier",
        skill.tier.as_deref().or_else(|| in_source("tier", &tiers)),
        &tiers,
        "4",
    )?;
    let layout = layout_for(
        skill,
        &catalog,
        catalog.plugin_around(&working_folder),
        given_category.is_some(),
    );
    let folder = layout.folder_for(&skill.name, &category);
    check_free(&files, &catalog, &skill.name, &folder, own_prompt.is_some())?;

    let description = skill
        .description
        .as_ref()
        .map(|text| text.trim().to_owned())
        .or_else(|| source?.description());
    let outline = Outline {
        name: &skill.name,
        description: &description.unwrap_or_else(|| skeleton::placeholder_description(&skill.name)),
        category: &category,
        tier: &tier,
        platforms: &settings.platforms,
        // People go on typing the command that the prompt file has given them.
        shortcut: &own_prompt
            .and_then(Prompt::shortcut)
            .unwrap_or_else(|| format!("/{}", skill.name)),
        triggers: &skill
            .triggers
            .iter()
            .filter(|phrase| !phrase.trim().is_empty())
            .cloned()
            .collect::<Vec<_>>(),
        limitations: &source
            .and_then(Prompt::limitations)
            .unwrap_or_else(|| vec![skeleton::placeholder_limitation()]),
    };
    let mut plan = Plan::new(catalog.root());
    for (path, text) in texts(&files, &catalog, &outline, &folder, source)? {
        match own_prompt.filter(|_| path == prompt) {
            Some(own) => plan.replace(&own.document.file, &text),
            None if files.kind(&path).is_some() => {
                let convert = format!(
                    ", or make it the skill with `--from {}`",
                    paths::display(&path)
                );
                let convert = if path == prompt { convert.as_str() } else { "" };
                bail!(
                    "`{}` already exists; choose another name{convert}",
                    paths::display(&path)
                )
            }
            None => plan.create(path.clone(), text.clone()),
        }
        files.put(SourceFile::new(path, text, Encoding::Utf8));
    }

    let mut scope = catalog.scope.clone();
    if !scope.covers(&folder) {
        scope.named.push(folder.clone());
    }
    let planned = Catalog::load(&files, scope, flags)?;
    index::refresh(&planned, &mut plan);
    let is_replaced = own_prompt.is_some() && catalog.profile_at(&folder) == Profile::Catalog;
    let mut notes = source
        .map(|source| source.notes(is_replaced))
        .unwrap_or_default();
    if let Some(plugin) = catalog
        .plugin_around(&folder)
        .filter(|plugin| ships_from(&catalog, plugin, &layout))
    {
        if !working_folder.starts_with(plugin.folder()) {
            let folder = paths::display(plugin.folder());
            notes.push(format!(
                "most skills are in the plugin `{folder}`; for another, run `new` in its folder"
            ));
        }
        let mut manifests = ManifestEdits::for_new_skill(plugin, &folder);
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
    }
    let with_copies = planned
        .skill_in(&folder)
        .filter(|skill| skill.profile == Profile::Catalog);
    Ok(Scaffold {
        plan,
        record: with_copies
            .map(|skill| Bases::record_new(&planned, skill))
            .transpose()?,
        warnings: check_planned(&planned, &folder, source)?,
        notes,
    })
}

/// The catalog of `folder`, which takes in the whole of a plugin around it.
fn scope_around(files: &Files, folder: &Path) -> Result<Scope> {
    let scope = Scope::of(files, folder)?.whole();
    match Placement::of(files, folder).plugin {
        Some(plugin) if !scope.is_marked && !scope.covers(plugin.folder()) => {
            Ok(Scope::of(files, plugin.folder())?.whole())
        }
        _ => Ok(scope),
    }
}

/// The layout for `skill`, within the `plugin` that the working folder is in.
fn layout_for(
    skill: &NewSkill,
    catalog: &Catalog,
    plugin: Option<&PluginFolder>,
    has_category: bool,
) -> Layout {
    let top = plugin
        .map(PluginFolder::folder)
        .filter(|top| top.starts_with(catalog.root()));
    match (skill.layout, top) {
        (Some(name), _) => Layout::named(name, top.unwrap_or(catalog.root())),
        (None, None) => catalog.layout(has_category),
        (None, Some(top)) => {
            let is_shipped = |skill: &&Skill| {
                catalog
                    .plugin_of(skill)
                    .is_some_and(|plugin| plugin.folder() == top)
            };
            catalog.layout_among(catalog.own_skills().filter(is_shipped), top, has_category)
        }
    }
}

/// Whether `layout` puts a skill among those of `plugin`, rather than beside them, as in `.claude/skills`.
fn ships_from(catalog: &Catalog, plugin: &PluginFolder, layout: &Layout) -> bool {
    layout.home.starts_with(plugin.folder().join("skills"))
        || layout.home == plugin.folder()
        || catalog
            .skills_below(&layout.home)
            .any(|skill| catalog.plugin_of(skill).is_some())
}

fn texts(
    files: &Files,
    catalog: &Catalog,
    outline: &Outline<'_>,
    folder: &Path,
    source: Option<&Prompt>,
) -> Result<Vec<(PathBuf, String)>> {
    let (root, definition) = (catalog.root(), folder.join(SKILL_FILE));
    if catalog.profile_at(folder) == Profile::Standard {
        let text = match source {
            Some(source) => {
                source.definition(files, root, &definition, &outline.specification_keys(), "")?
            }
            None => outline.standard_definition(),
        };
        return Ok(vec![(definition, text)]);
    }
    let prompt = prompt_path(root, outline.name);
    let text = match source {
        Some(source) => {
            let ending = if source.limitations().is_some() {
                String::new()
            } else {
                outline.limitations_section()
            };
            source.definition(files, root, &definition, &outline.catalog_keys(), &ending)?
        }
        None => outline.definition(),
    };
    let pointer = source
        .and_then(|source| source.pointer(outline, &outline.prompt_body(&prompt, &definition)));
    let prompt_text = pointer.unwrap_or_else(|| outline.prompt(&prompt, &definition));
    Ok(vec![
        (definition, text),
        (folder.join(README_FILE), outline.readme()),
        (prompt, prompt_text),
    ])
}

/// The value that was given, if it is allowed; else `default`, or the last one where that is not.
pub(super) fn choose(
    noun: &str,
    given: Option<&str>,
    allowed: &[String],
    default: &str,
) -> Result<String> {
    let find = |wanted: &str| {
        allowed
            .iter()
            .find(|known| known.eq_ignore_ascii_case(wanted))
    };
    let Some(given) = given else {
        return Ok(find(default)
            .or(allowed.last())
            .cloned()
            .unwrap_or_default());
    };
    match (find(given), nearest(given, allowed)) {
        (Some(known), _) => Ok(known.clone()),
        (None, Some(meant)) => bail!("`{given}` is not a {noun}; did you mean `{meant}`?"),
        (None, None) => bail!(
            "`{given}` is not a {noun}; use {}",
            code_series(allowed, "or")
        ),
    }
}

fn check_free(
    files: &Files,
    catalog: &Catalog,
    name: &str,
    folder: &Path,
    takes_over_prompt: bool,
) -> Result<()> {
    // A prompt file may already link to the skill that it is to become.
    let is_there = |skill: &&Skill| !takes_over_prompt || files.kind(&skill.folder).is_some();
    let plugin_at = |folder: &Path| catalog.plugin_around(folder).map(PluginFolder::folder);
    naming::check_name_is_free(catalog, name, |skill| {
        is_there(skill) && plugin_at(&skill.folder) == plugin_at(folder)
    })?;
    if files.kind(folder).is_some()
        && !files
            .list(folder)
            .is_ok_and(|listing| listing.entries().is_empty())
    {
        bail!(
            "`{}` already exists; remove it or choose another name",
            paths::display(folder)
        );
    }
    if let Some(outer) = folder
        .ancestors()
        .take_while(|above| *above != catalog.root())
        .skip(1)
        .find_map(|above| catalog.skill_in(above))
    {
        let [folder, outer] = [folder, &outer.folder].map(paths::display);
        bail!(
            "`{folder}` would be inside the skill `{outer}`; choose another layout, or restructure with `skillkit move --layout`"
        );
    }
    Ok(())
}

/// The new skill's warnings. An error can only come from the user's own arguments, and refuses the plan.
fn check_planned(
    planned: &Catalog,
    folder: &Path,
    source: Option<&Prompt>,
) -> Result<Vec<Diagnostic>> {
    let Some(skill) = planned.skill_in(folder) else {
        bail!(
            "`{}` is ignored by `.gitignore` or `exclude`, so the skill would never be checked",
            paths::display(folder)
        );
    };
    let diagnostics = Checker::validating(planned)?.check_skill(skill).diagnostics;
    naming::check_shortcut_is_free(planned, &skill.shortcut(), skill)?;
    let mut errors = diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Error);
    let Some(Diagnostic { rule, finding, .. }) = errors.next() else {
        return Ok(diagnostics);
    };
    let in_source = source.zip(
        skill
            .definition
            .page()
            .filter(|page| page.path() == finding.place.file.path),
    );
    let place = in_source.and_then(|(source, page)| {
        let line = source.line_behind(page, finding.place.start().line)?;
        Some(format!(
            "{}:{line}: ",
            paths::display(source.document.path())
        ))
    });
    let others = Some(errors.count())
        .filter(|&count| count > 0)
        .map(|count| format!(" ({})", counted(count, "more error")));
    let [place, others] = [place, others].map(Option::unwrap_or_default);
    bail!(
        "{place}the skill would fail {}: {}; {}{others}",
        rule.id(),
        finding.message,
        finding.help
    )
}
