use super::{Finding, Fix, metadata::unreadable_frontmatter, repair};
use crate::{
    catalog::{Catalog, LinkStatus, Page, SKILL_FILE, Skill, Slot},
    source::paths,
    syntax::{FrontmatterError, markdown::escape_target},
};

rule! {
    /// A prompt file has `mode:` or broken frontmatter, or does not refer to its SKILL.md.
    ///
    /// VS Code replaced `mode:` with `agent:` and now marks the old key as an error.
    /// A skill's prompt file should point to SKILL.md rather than repeat it, so that
    /// there is one text to keep current.
    ///
    /// Bad, in the prompt file:
    /// ```yaml
    /// mode: agent
    /// ```
    /// Good:
    /// ```yaml
    /// agent: agent
    /// ```
    name: "prompt-format", each_skill: check_skill, whole_catalog: check_other_prompts
}

fn check_skill(skill: &Skill, _: &Catalog) -> Vec<Finding> {
    let Some(prompt) = skill.prompt() else {
        return Vec::new();
    };
    let refers_to_skill = prompt.links.iter().any(|link| link.path.as_os_str().eq_ignore_ascii_case(skill.definition.path()))
        // A link that is merely broken has its own finding.
        || prompt.links.iter().any(|link| link.status != LinkStatus::Found && link.path.ends_with(SKILL_FILE))
        || prompt.body().contains(&format!("{}/{SKILL_FILE}", skill.name));
    let unlinked = (!refers_to_skill).then(|| {
        let target = escape_target(&paths::relative(
            paths::parent(prompt.path()),
            skill.definition.path(),
        ));
        let line = format!("Follow [the skill]({target}).");
        Finding::new(
            prompt.top(),
            "the prompt file does not refer to its SKILL.md",
            format!("add `{line}`"),
        )
        .about(SKILL_FILE)
        .fix(repair::prose::refer_to_skill(prompt, &line))
    });
    check_frontmatter(prompt)
        .into_iter()
        .chain(unlinked)
        .collect()
}

fn check_other_prompts(catalog: &Catalog) -> Vec<Finding> {
    let prompts = catalog
        .pages
        .iter()
        .filter_map(Slot::page)
        .filter(|page| paths::parent(page.path()).ends_with("prompts"));
    prompts.filter_map(check_frontmatter).collect()
}

fn check_frontmatter(prompt: &Page) -> Option<Finding> {
    let frontmatter = match &prompt.frontmatter {
        Ok(frontmatter) => frontmatter,
        Err(FrontmatterError::Absent) => return None,
        Err(error) => return Some(unreadable_frontmatter(prompt, error)),
    };
    let place = prompt.at(frontmatter.get("mode")?.key.span);
    Some(match frontmatter.get("agent") {
        Some(agent) => Finding::new(place, "`mode` is obsolete beside `agent`", "remove `mode`")
            .about("mode")
            .related(prompt.at(agent.key.span), "this replaces it")
            .fix(repair::keys::remove(prompt, "mode")),
        None => {
            let fix = Fix::replace("turn `mode` into `agent`", &place, "agent");
            Finding::new(
                place,
                "`mode` has been replaced by `agent`",
                "write `agent:`",
            )
            .about("mode")
            .fix(fix)
        }
    })
}
