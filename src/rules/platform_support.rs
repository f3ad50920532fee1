use super::{Finding, platform_limitations::listed_platforms};
use crate::catalog::{
    Catalog, Skill,
    platforms::{self, Stance},
};

rule! {
    /// `platforms` does not match the support that the README describes.
    ///
    /// The README calls a listed platform unsupported, calls an unlisted one fully
    /// supported, or has a "Supported platforms" section that leaves out a listed
    /// one. A sentence about one missing feature is no claim about the platform.
    ///
    /// Bad, in `README.md`:
    /// ```markdown
    /// ## Supported platforms
    /// VS Code and GitHub Copilot.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Supported platforms
    /// VS Code, GitHub Copilot and Azure DevOps.
    /// ```
    code: Some("V-08"), name: "platform-support", severity: Error, each_skill: check,
    task: TaskKind::Agreement
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let settings = &catalog.config.settings;
    let (Some(page), Some(listed), Some(readme)) = (
        skill.definition.page(),
        listed_platforms(skill, settings),
        skill.readme(),
    ) else {
        return Vec::new();
    };
    let support = readme.support(&settings.platforms);
    let check_platform = |id: &String| {
        let title = platforms::title(id);
        let Some(item) = listed.value.iter().find(|item| item.value == *id) else {
            let claim = support.find(id, Stance::Full)?;
            let message =
                format!("the README calls {title} fully supported, but `platforms` leaves it out");
            let help = format!("add `{id}` to `platforms`, or say here that it is not supported");
            return Some(
                Finding::new(readme.at(claim.span), message, help)
                    .about(id)
                    .related(page.at(listed.span), format!("no `{id}` here")),
            );
        };
        let (span, fault, remedy) = match (support.find(id, Stance::Unsupported), support.heading) {
            (Some(claim), _) => (
                claim.span,
                format!("the README calls {title} unsupported"),
                "correct this line",
            ),
            (None, Some(heading))
                if !support.covered.is_empty() && !support.covered.contains(id) =>
            {
                (
                    heading,
                    format!("this section leaves out {title}"),
                    "add it here",
                )
            }
            _ => return None,
        };
        let finding = Finding::new(
            readme.at(span),
            format!("{fault}, but `platforms` lists it"),
            format!("{remedy}, or remove `{id}` from `platforms`"),
        )
        .about(id);
        Some(finding.related(page.at(item.span), "listed here"))
    };
    settings
        .platforms
        .iter()
        .filter_map(check_platform)
        .collect()
}
