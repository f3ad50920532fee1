use std::path::Path;

use super::{Finding, metadata::leftovers, repair};
use crate::{
    catalog::{Catalog, Skill, Slot, prompt_path},
    source::paths,
};

rule! {
    /// The skill's prompt file is missing or empty.
    ///
    /// `.github/prompts/<name>.prompt.md`, under the catalog's root, is what puts
    /// the skill in the prompt picker of VS Code and Visual Studio.
    ///
    /// Bad, as files:
    /// ```text
    /// skills/review/diff-summary/SKILL.md
    /// ```
    /// Good:
    /// ```text
    /// skills/review/diff-summary/SKILL.md
    /// .github/prompts/diff-summary.prompt.md
    /// ```
    code: Some("V-03"), name: "prompt-file", severity: Error, each_skill: check,
    task: TaskKind::PromptFiles
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let expected = prompt_path(catalog.root(), &skill.name);
    let content = "a `description` and a link to SKILL.md";
    vec![match &skill.prompt {
        Slot::Unreadable(_, error) => Finding::unreadable(skill.prompt.top(), error),
        Slot::Missing(_) if skill.definition.page().is_none() => return Vec::new(),
        Slot::Missing(_) => {
            let name = skill.legal_name();
            let first = if name == skill.name {
                String::new()
            } else {
                format!("call the folder `{name}`, then ")
            };
            let help = format!(
                "{first}create `{}` with {content}",
                paths::display(&prompt_path(catalog.root(), &name))
            );
            let message = format!("`{}` has no prompt file", skill.name);
            let finding = Finding::new(skill.definition.top(), message, help);
            match leftovers::former_prompt(skill, catalog) {
                // A new one would lack what its author wrote in that.
                Some(former) => Finding {
                    help: help_after_rename(former.path(), &expected),
                    ..finding
                },
                None => finding.fix(repair::files::prompt(skill, catalog)),
            }
        }
        Slot::Present(page) if skill.prompt().is_none() => Finding::new(
            page.top(),
            "the prompt file is empty",
            format!("give it {content}"),
        )
        .fix(repair::files::prompt(skill, catalog)),
        Slot::Present(page)
            if page.path() != expected
                && page.path().as_os_str().eq_ignore_ascii_case(&expected) =>
        {
            let message = format!("the prompt file is called `{}`", paths::name(page.path()));
            Finding::new(
                page.top(),
                message,
                format!("rename it to `{}`", paths::name(&expected)),
            )
            .fix(repair::files::rename(page, &paths::name(&expected)))
        }
        Slot::Present(_) => return Vec::new(),
    }]
}

fn help_after_rename(former: &Path, expected: &Path) -> String {
    format!(
        "if the skill was renamed, rename `{}` to `{}` and correct its link; if not, delete that file first",
        paths::display(former),
        paths::name(expected)
    )
}
