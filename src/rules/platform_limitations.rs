use super::{Finding, repair};
use crate::{
    catalog::{
        Catalog, Page, Skill,
        platforms::{self, Stance, claims_in},
    },
    config::Settings,
    source::{Place, Spanned},
};

rule! {
    /// A platform is not fully supported, and that is not documented in both places.
    ///
    /// When a platform is left out of `platforms`, or described as partly supported,
    /// both `limitations` and the README's `## Platform Limitations` must name it.
    /// Give the reason and, if there is one, a workaround.
    ///
    /// Bad, in `README.md`:
    /// ```markdown
    /// ## Supported platforms
    /// - VS Code
    /// - GitHub Copilot
    /// - Azure DevOps: partial
    /// ```
    /// Good:
    /// ```markdown
    /// ## Supported platforms
    /// - VS Code
    /// - GitHub Copilot
    /// - Azure DevOps
    /// ```
    code: Some("V-05"), name: "platform-limitations", severity: Error, each_skill: check,
    task: TaskKind::Limitations
}

/// A platform that falls short, and where that is not yet said.
pub(super) struct Gap<'a> {
    pub platform: &'a str,
    is_left_out: bool,
    evidence: Place,
    in_metadata: bool,
    in_readme: bool,
}

/// `platforms`, unless V-01 has something to say about it.
pub(super) fn listed_platforms<'a>(
    skill: &'a Skill,
    settings: &Settings,
) -> Option<&'a Spanned<Vec<Spanned>>> {
    skill.metadata.as_ref()?.platforms.get().filter(|list| {
        list.value
            .iter()
            .all(|item| settings.platforms.contains(&item.value))
    })
}

pub(super) fn undocumented<'a>(skill: &Skill, settings: &'a Settings) -> Vec<Gap<'a>> {
    let Some(((page, metadata), listed)) = skill.parsed().zip(listed_platforms(skill, settings))
    else {
        return Vec::new();
    };
    let declared = metadata.limitations.get().map(|list| &list.value);
    let readme = skill.readme().map(|readme| readme.0);
    let mut partly_supported = Vec::new();
    for entry in declared.into_iter().flatten() {
        let partial = claims_in(&entry.value, &settings.platforms)
            .filter(|(_, stance)| *stance == Stance::Partial);
        partly_supported.extend(partial.map(|(platform, _)| (platform, entry.span)));
    }

    let gap = |platform: &'a String| {
        let is_left_out = !listed.value.iter().any(|item| item.value == *platform);
        let partial_in_readme = || {
            Some(
                readme?.at(readme?
                    .support(&settings.platforms)
                    .find(platform, Stance::Partial)?
                    .span),
            )
        };
        let evidence = if is_left_out {
            page.at(listed.span)
        } else {
            partial_in_readme().or_else(|| {
                Some(page.at(partly_supported.iter().find(|(id, _)| id == platform)?.1))
            })?
        };
        // A key or file that is missing altogether has its own finding.
        let in_metadata = declared.is_none_or(|entries| {
            entries
                .iter()
                .any(|entry| platforms::is_named_in(&entry.value, platform))
        });
        let in_readme = readme.map(Page::limitations).is_none_or(|limitations| {
            let mut texts = limitations.entries.iter().chain(&limitations.remarks);
            limitations.platform.is_some_and(|section| {
                texts.any(|text| {
                    section.whole.contains(text.span.start)
                        && platforms::is_named_in(&text.value, platform)
                })
            })
        });
        (!in_metadata || !in_readme).then_some(Gap {
            platform,
            is_left_out,
            evidence,
            in_metadata,
            in_readme,
        })
    };
    settings.platforms.iter().filter_map(gap).collect()
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let describe = |gap: Gap<'_>| {
        let title = platforms::title(gap.platform);
        let state = if gap.is_left_out {
            "left out of `platforms`"
        } else {
            "only partly supported"
        };
        let (silent, places) = match (gap.in_metadata, gap.in_readme) {
            (false, false) => (
                "neither `limitations` nor the README's \"Platform Limitations\" names it",
                "both",
            ),
            (false, true) => ("`limitations` does not name it", "`limitations`"),
            (true, _) => (
                "the README's \"Platform Limitations\" does not name it",
                "`## Platform Limitations`",
            ),
        };
        let finding = Finding::new(
            gap.evidence,
            format!("{title} is {state}, but {silent}"),
            format!("add \"{title}: the reason, and a workaround\" to {places}"),
        )
        .about(title)
        .fix(repair::limitations::document_platform(
            skill,
            gap.platform,
            &catalog.config.settings,
        ));
        let declared = skill
            .parsed()
            .and_then(|(page, metadata)| Some(page.at(metadata.limitations.get()?.span)));
        let section = skill
            .readme()
            .and_then(|readme| Some(readme.at(readme.limitations().platform?.heading)));
        match if gap.in_readme { declared } else { section } {
            Some(place) => finding.related(place, format!("{title} is not named here")),
            None => finding,
        }
    };
    undocumented(skill, &catalog.config.settings)
        .into_iter()
        .map(describe)
        .collect()
}
