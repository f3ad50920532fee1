use super::{Finding, repair};
use crate::{
    catalog::{Catalog, Limitations, Page, Skill},
    source::Spanned,
    sync::write::limitations::unknown_heading,
    text::phrasing::clip,
};

rule! {
    /// SKILL.md has no limitations section, or the README no `## Platform Limitations`.
    ///
    /// Copilot CLI strips the frontmatter before the model sees a skill, so its
    /// limitations must be in the body too. In the README, "None." tells a reader
    /// that the platforms were considered.
    ///
    /// Bad, in `README.md`:
    /// ```markdown
    /// ## Platform notes
    /// None.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Platform Limitations
    /// None.
    /// ```
    name: "limitations-section", each_skill: check, task: TaskKind::Limitations
}

/// The finding for a page, called `title`, that lists a limitation under `heading`.
pub(super) fn under_unknown_heading(page: &Page, title: &str, heading: &Spanned) -> Finding {
    let name = clip(&heading.value, 60);
    Finding::new(
        page.at(heading.span),
        format!(
            "{title} lists a limitation under \"{name}\", which is not a heading that skillkit knows"
        ),
        format!("call the section \"Limitations\", or \"Limitations ({name})\""),
    )
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let settings = &catalog.config.settings;
    let in_definition = skill
        .parsed()
        .filter(|(page, _)| page.limitations().first_section().is_none())
        .map(|(page, _)| {
            let message = "SKILL.md has no limitations section";
            match unknown_heading(skill, page, &Limitations::default()) {
                Some(heading) => under_unknown_heading(page, "SKILL.md", &heading),
                None => Finding::new(
                    page.top(),
                    message,
                    "add `## Limitations` with the entries of `limitations`",
                )
                .fix(repair::limitations::definition_section(
                    skill, page, settings,
                )),
            }
        });
    let in_readme = skill.readme().and_then(|readme| {
        let found = Some(readme.limitations()).filter(|found| found.platform.is_none())?;
        let place = found
            .general
            .map_or_else(|| readme.top(), |section| readme.at(section.heading));
        let help = "add `## Platform Limitations`; it may just say \"None.\"";
        let finding = Finding::new(
            place,
            "the README has no \"Platform Limitations\" section",
            help,
        );
        Some(finding.fix(repair::limitations::readme_sections(skill, settings)))
    });
    in_definition.into_iter().chain(in_readme).collect()
}
