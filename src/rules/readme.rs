use super::{Finding, repair};
use crate::{
    catalog::{Catalog, README_FILE, Skill, Slot},
    source::paths,
};

rule! {
    /// README.md or its "Trigger phrases" section is missing.
    ///
    /// The README is how people learn what to type. The heading may be of any
    /// level and letter case, with or without emoji, numbering or a colon.
    ///
    /// Bad, in `README.md`:
    /// ```markdown
    /// ## Things to say
    /// - `/diff-summary`
    /// ```
    /// Good:
    /// ```markdown
    /// ## Trigger phrases
    /// - `/diff-summary`
    /// ```
    code: Some("V-02"), name: "readme", severity: Error, each_skill: check,
    task: TaskKind::Shortcuts
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let page = match &skill.readme {
        Slot::Present(page) => page,
        Slot::Unreadable(_, error) => return vec![Finding::unreadable(skill.readme.top(), error)],
        // What is missing beside an unusable SKILL.md can wait until that is mended.
        Slot::Missing(_) if skill.definition.page().is_none() => return Vec::new(),
        // People read the README of the first copy, and no host reads one.
        Slot::Missing(_) if skill.is_repeat => return Vec::new(),
        Slot::Missing(path) => {
            let help = format!(
                "create `{}` with a `## Trigger phrases` section",
                paths::display(path)
            );
            let finding = Finding::new(
                skill.definition.top(),
                format!("`{}` has no README.md", skill.name),
                help,
            )
            .about(README_FILE);
            return vec![finding.fix(repair::files::readme(skill, catalog))];
        }
    };
    let mut findings = Vec::new();
    let name = paths::name(page.path());
    if name != README_FILE {
        let finding = Finding::new(
            page.top(),
            format!("the README is called `{name}`"),
            "rename it to `README.md`",
        )
        .about(README_FILE);
        findings.push(finding.fix(repair::files::rename(page, README_FILE).for_catalog()));
    }
    if page.triggers().is_none() {
        let help = format!(
            "add `## Trigger phrases` with a list that starts with `{}`",
            skill.shortcut()
        );
        let finding = Finding::new(
            page.top(),
            "the README has no \"Trigger phrases\" section",
            help,
        );
        findings.push(finding.fix(repair::prose::shortcut(skill, catalog)));
    }
    findings
}
