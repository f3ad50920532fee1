//! A page whose commands work out where their plugin lies, from something that only a script or a hook is given.

use crate::{
    catalog::{
        Catalog, Page,
        references::{Mention, is_shell_language, line_around},
    },
    hosts::{Host, PluginFormat},
    rules::Finding,
    source::{Span, paths},
};

const WITH_DEFAULT: &str = "${CLAUDE_PLUGIN_ROOT:-";
const OWN_PATHS: [&str; 2] = ["dirname \"$0\"", "realpath \"$0\""];

pub fn check(page: &Page, catalog: &Catalog) -> Option<Finding> {
    let mut signs = [WITH_DEFAULT].into_iter().chain(OWN_PATHS);
    let sign = signs.find(|sign| page.body().contains(sign))?;
    let plugin = catalog
        .plugin_around(page.path())
        .filter(|plugin| plugin.is_for(PluginFormat::Of(Host::Claude)))?;
    // The model can mend the command if the page shows it the real path.
    let shows_the_folder = ["${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_SKILL_DIR}"]
        .iter()
        .any(|variable| page.body().contains(variable));
    if shows_the_folder || paths::relative(plugin.folder(), page.path()).starts_with('.') {
        return None;
    }
    let is_in_command = |&span: &Span| {
        let mention = Mention::new(page, span);
        let (before, after) = line_around(&page.file.text, span);
        // The source of a script may be quoted, and a default may search the installed plugins.
        let is_quoted = ["#!", "<<"]
            .iter()
            .any(|mark| mention.block_so_far().contains(mark));
        let searches = after.starts_with('}')
            || ["find ", ".claude/plugins"]
                .iter()
                .any(|mark| after.contains(mark));
        let mut names = mention
            .surroundings()
            .split(['/', '"', ' ', '\n', '\r'])
            .filter(|name| name.contains('.'));
        mention.fence_language().is_some_and(is_shell_language)
            && !is_quoted
            && !searches
            && !["#", "source "]
                .iter()
                .any(|start| before.trim_start().starts_with(start))
            && names.any(|name| catalog.files_named(plugin.folder(), name).next().is_some())
    };
    let span = page.spans_of(sign).find(is_in_command)?;
    let message = if sign == WITH_DEFAULT {
        "Claude Code does not fill in `${CLAUDE_PLUGIN_ROOT:-…}`, and the model's shell lacks the variable, so the default is always used".to_owned()
    } else {
        format!(
            "`{sign}` does not lead to the plugin, since the model runs this as a command and not as a script"
        )
    };
    let help = "give the path from a plain `${CLAUDE_PLUGIN_ROOT}`";
    Some(Finding::new(page.at(span), message, help).about(sign))
}
