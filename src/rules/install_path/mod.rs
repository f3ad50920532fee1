mod home;
mod imports;
mod launches;
mod lookups;
mod text;
mod uses;
mod variables;

use super::Finding;
use crate::catalog::{Catalog, FileKind, OpenFile, Skill};

rule! {
    /// A path works in the repository, and not where the host runs it.
    ///
    /// An install copies a skill's folder, or its plugin's, and nothing else. Commands then run in the user's project.
    /// So the rule reports:
    ///
    /// - a plugin's skill, command or agent that runs a bundled file by its path from the root of the repository or the
    ///   plugin, or from a host's folder such as `~/.claude/skills/` or `~/.claude/plugins/`, also by way of a variable;
    /// - under the `standard` profile, a skill that ships alone and runs its own file by its path from the repository's root;
    /// - a project's skill that names its own file from a host's folder that it does not lie in, or from
    ///   `${CLAUDE_PLUGIN_ROOT}`. A path from `~` counts only in an application, which has a file such as `package.json`
    ///   at its root, since another repository may be linked into the home folder;
    /// - a plugin's hook or MCP server that runs a bundled script by such a path or one from above the plugin, also
    ///   through `sh -c`, or a project's that uses `${CLAUDE_PLUGIN_ROOT}`;
    /// - `$CLAUDE_PLUGIN_ROOT` without braces where no shell fills it in: in a page's text, a server's command, `args` or `env`;
    /// - likewise `$CLAUDE_SKILL_DIR` in SKILL.md, and a bundled file's path from a variable that Claude Code does not have,
    ///   such as `${CLAUDE_PLUGIN_DIR}`;
    /// - a plugin's page that finds a bundled file only by `dirname "$0"`, which names the model's shell, or by
    ///   `${CLAUDE_PLUGIN_ROOT:-DEFAULT}`, which is always the default there;
    /// - a Python, JavaScript, Ruby, PowerShell or shell script that always loads a file from outside the folder that is
    ///   installed, if it is a skill's, or a plugin's that a page, a hook or a server runs. Tests pass, and so does a skill
    ///   in the project's own host folder, which is used where it lies.
    ///
    /// The path of a test is pedantic, since tests are run in the repository.
    ///
    /// Bad, in `skills/review/diff-summary/scripts/count.mjs`:
    /// ```js
    /// import style from "../../../../README.md" with { type: "text" };
    /// ```
    /// Good:
    /// ```js
    /// import style from "../references/style.md" with { type: "text" };
    /// ```
    name: "install-path", profiles: Both, each_file: check,
    reads: |kind| matches!(kind, FileKind::Skill | FileKind::Agent | FileKind::Command | FileKind::Script | FileKind::Hooks | FileKind::Servers | FileKind::Settings | FileKind::PluginManifest | FileKind::Marketplace),
    task: TaskKind::Portability
}

/// The paths in `file` that this rule reports, for which it gives the reason that they are not found.
pub(super) fn reported_paths(
    file: OpenFile<'_>,
    skill: Option<&Skill>,
    catalog: &Catalog,
) -> Vec<String> {
    let page = file.page.filter(|_| (RULE.reads)(file.kind));
    let findings = page
        .into_iter()
        .flat_map(|page| text::check(page, skill, catalog));
    findings
        .filter(|finding| !finding.is_pedantic)
        .map(|finding| finding.subject)
        .collect()
}

fn check(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    if let (FileKind::Script, Some(script), Some(skill)) = (file.kind, file.source, skill) {
        return imports::check(script, skill, catalog);
    }
    let mut findings = launches::check(file, catalog);
    if let Some(page) = file.page {
        findings.extend(text::check(page, skill, catalog));
        findings.extend(variables::check(page, skill, catalog));
        findings.extend(lookups::check(page, catalog));
        findings.extend(imports::of_called(page, catalog));
    }
    findings
}
