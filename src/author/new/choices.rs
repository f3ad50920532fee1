//! The values of a new skill: from the arguments, else from its prompt file or template, else a default.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::{
    NewSkill,
    template::{Filling, Template},
};
use crate::{
    author::prompt::Prompt,
    catalog::{
        Catalog, Metadata, name, platforms, says_there_are_none,
        skeleton::{self, Outline},
    },
    config::Settings,
    source::{Spanned, paths},
    text::{
        nearest,
        phrasing::{code_series, on_one_line},
    },
};

/// The keys that have an option of their own.
const OPTIONS: [(&str, &str); 6] = [
    ("name", "NAME"),
    ("description", "--description"),
    ("category", "--category"),
    ("tier", "--tier"),
    ("platforms", "--platform"),
    ("limitations", "--limitation"),
];

pub struct Choices<'a> {
    pub request: &'a NewSkill,
    pub template: Option<Template>,
    pub category: String,
    /// False where `category` is only the default.
    pub has_category: bool,
    tier: String,
    description: String,
    shortcut: String,
    platforms: Vec<String>,
    pub triggers: Vec<String>,
    limitations: Vec<String>,
}

impl<'a> Choices<'a> {
    /// `own_prompt` is `source`, if that is to become the skill's prompt file.
    pub fn of(
        request: &'a NewSkill,
        catalog: &Catalog,
        source: Option<&Prompt>,
        own_prompt: Option<&Prompt>,
    ) -> Result<Self> {
        for (key, option) in OPTIONS {
            ensure!(
                request.keys.iter().all(|(own, _)| own != key),
                "give `{key}` with `{option}`, not with `--set`"
            );
        }
        let (name, settings) = (request.name.as_str(), &catalog.config.settings);
        let given = request
            .description
            .as_ref()
            .map(|text| text.trim().to_owned());
        let filled_in = given
            .clone()
            .or_else(|| source?.description())
            .unwrap_or_else(|| skeleton::placeholder_description(name));
        let filling = Filling {
            name,
            description: &filled_in,
        };
        let folder = template_folder(request, catalog);
        let template = folder
            .map(|folder| Template::read(&catalog.files, &folder, filling))
            .transpose()?;
        let preset = template.as_ref().map(Template::metadata).transpose()?;

        let tiers = settings.tier_names();
        let in_source = |key: &str, allowed: &[String]| {
            source?
                .value(key)
                .filter(|value| allowed.iter().any(|known| known == value))
        };
        let category = (request.category.as_deref())
            .or_else(|| in_source("category", &settings.categories))
            .or_else(|| preset.as_ref()?.category.text());
        let tier = request
            .tier
            .as_deref()
            .or_else(|| in_source("tier", &tiers))
            .or_else(|| preset.as_ref()?.tier.text());
        let platforms = chosen_platforms(request, preset.as_ref(), settings)?;
        Ok(Self {
            has_category: category.is_some(),
            category: choose("category", category, &settings.categories, "system")?,
            tier: choose("tier", tier, &tiers, "4")?,
            description: (preset.as_ref().and_then(|preset| preset.description.text()))
                .filter(|own| given.as_ref().is_none_or(|given| own.contains(given)))
                .map_or(filled_in.clone(), str::to_owned),
            shortcut: shortcut(request, own_prompt, preset.as_ref())?,
            triggers: typed(&request.triggers),
            limitations: limitations(request, source, preset.as_ref(), &platforms, settings),
            platforms,
            template,
            request,
        })
    }

    pub fn outline(&self) -> Outline<'_> {
        Outline {
            name: &self.request.name,
            description: &self.description,
            category: &self.category,
            tier: &self.tier,
            platforms: &self.platforms,
            shortcut: &self.shortcut,
            triggers: &self.triggers,
            limitations: &self.limitations,
        }
    }
}

/// The value that was given, if it is allowed; else `default`, or the last one where that is not.
pub fn choose(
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

/// A prompt file gives the skill its text, so the settings' template does not apply to one.
fn template_folder(request: &NewSkill, catalog: &Catalog) -> Option<PathBuf> {
    let in_settings = catalog.config.template().filter(|_| request.from.is_none());
    request
        .template
        .as_deref()
        .map(paths::absolute)
        .or(in_settings)
}

fn shortcut(
    request: &NewSkill,
    own_prompt: Option<&Prompt>,
    preset: Option<&Metadata>,
) -> Result<String> {
    if let Some((_, given)) = request.keys.iter().rfind(|(key, _)| key == "shortcut") {
        ensure!(
            name::is_shortcut(given),
            "`{given}` is not a shortcut; write it as `/{}` is written",
            request.name
        );
        return Ok(given.clone());
    }
    // People go on typing the command that the prompt file has given them.
    let in_prompt = own_prompt.and_then(Prompt::shortcut);
    // Any other shortcut of a template would be the same in every skill.
    let in_template = || {
        preset?
            .shortcut
            .text()
            .filter(|own| own.contains(&request.name))
            .map(str::to_owned)
    };
    Ok(in_prompt
        .or_else(in_template)
        .unwrap_or_else(|| format!("/{}", request.name)))
}

fn chosen_platforms(
    request: &NewSkill,
    preset: Option<&Metadata>,
    settings: &Settings,
) -> Result<Vec<String>> {
    let mut wanted = request.platforms.clone();
    if wanted.is_empty() {
        wanted = preset
            .and_then(|preset| preset.platforms.get())
            .map_or(settings.platforms.clone(), values);
    }
    let known = wanted
        .iter()
        .map(|id| choose("platform", Some(id), &settings.platforms, ""));
    let known: Vec<String> = known.collect::<Result<_>>()?;
    Ok(settings
        .platforms
        .iter()
        .filter(|id| known.contains(id))
        .cloned()
        .collect())
}

fn limitations(
    request: &NewSkill,
    source: Option<&Prompt>,
    preset: Option<&Metadata>,
    supported: &[String],
    settings: &Settings,
) -> Vec<String> {
    let given = typed(&request.limitations);
    let inherited = source
        .and_then(Prompt::limitations)
        .or_else(|| preset?.limitations.get().map(values));
    let mut entries = match inherited {
        None if given.is_empty() => vec![skeleton::placeholder_limitation()],
        inherited => inherited.unwrap_or_default(),
    };
    if !given.is_empty() {
        entries.retain(|entry| {
            !entry.starts_with(skeleton::PLACEHOLDER) && !says_there_are_none(entry)
        });
    }
    for entry in given {
        if !entries.contains(&entry) {
            entries.push(entry);
        }
    }
    // A skill that leaves out a platform must say so.
    for id in settings
        .platforms
        .iter()
        .filter(|id| !supported.contains(id))
    {
        if !entries
            .iter()
            .any(|entry| platforms::is_named_in(entry, id))
        {
            entries.push(format!("Not supported in {}.", platforms::title(id)));
        }
    }
    entries
}

/// Each of `texts` that is not blank, on one line.
fn typed(texts: &[String]) -> Vec<String> {
    texts
        .iter()
        .map(|text| on_one_line(text))
        .filter(|text| !text.is_empty())
        .collect()
}

fn values(list: &Spanned<Vec<Spanned>>) -> Vec<String> {
    list.value.iter().map(|item| item.value.clone()).collect()
}
