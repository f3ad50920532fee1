//! The paths in the command of a hook or an MCP server. Claude Code runs both in the user's project.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{imports, variables::is_made_up};
use crate::{
    catalog::{Catalog, FileKind, OpenFile},
    rules::{
        Finding,
        plugin::launch::{self, Launch, PLUGIN_ROOT, PROJECT_ROOT, below_variable, rewritten},
    },
    schema::shown,
    source::{Span, paths},
    syntax::shell::{self, Call, Interpreter, Quote, ShellWord},
};

const UNBRACED_ROOT: &str = "$CLAUDE_PLUGIN_ROOT";
const BRACED_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}";

pub fn check(file: OpenFile<'_>, catalog: &Catalog) -> Vec<Finding> {
    let (mut findings, mut scripts) = (Vec::new(), FxHashSet::default());
    for launch in launch::of_hooks(file, catalog)
        .into_iter()
        .chain(launch::of_servers(file, catalog))
    {
        let finding = match (&launch.plugin, &launch.project) {
            (Some(root), _) => unexpanded_root(&launch)
                .or_else(|| made_up_root(&launch, root, file.kind, catalog))
                .or_else(|| script_outside_root(&launch, root, catalog))
                .or_else(|| script_of_inner_shell(&launch, root, catalog))
                .or_else(|| script_above_root(&launch, root, catalog))
                .or_else(|| folder_outside_root(&launch, root, catalog)),
            (None, Some(root)) => {
                root_of_no_plugin(&launch).or_else(|| script_beside_file(&launch, root, catalog))
            }
            (None, None) => None,
        };
        // Several hooks may run one script.
        let of_script = || {
            let (root, (word, _)) = launch.plugin.as_deref().zip(launch.script())?;
            let script = launch
                .own_file(word, catalog)
                .filter(|script| scripts.insert(script.clone()))?;
            imports::of_launched(
                &script,
                root,
                launch.source().at(launch.node_of(word).span),
                catalog,
            )
        };
        findings.extend(finding.or_else(of_script));
    }
    findings
}

fn unexpanded_root(launch: &Launch) -> Option<Finding> {
    let (script, _) = launch.script()?;
    if launch.has_shell {
        let variable = script
            .variables
            .iter()
            .find(|found| found.name == PLUGIN_ROOT)?;
        let is_literal = variable.quote == Some(Quote::Single) && launch.is_posix;
        let message = "the shell leaves `${CLAUDE_PLUGIN_ROOT}` as it is between single quotes, so the script is not found";
        return is_literal.then(|| {
            Finding::new(launch.place(), message, "use double quotes").about(&script.value)
        });
    }
    let node = [&launch.node]
        .into_iter()
        .chain(&launch.args)
        .chain(&launch.environment)
        .find(|node| {
            node.as_str()
                .is_some_and(|text| text.contains(UNBRACED_ROOT))
        })?;
    let text = node.as_str()?;
    let message = "`$CLAUDE_PLUGIN_ROOT` has no braces and no shell reads it, so Claude Code passes it on as it is";
    let fix = rewritten(
        launch.source(),
        node,
        "add the braces",
        &text.replace(UNBRACED_ROOT, BRACED_ROOT),
    )
    .map(|fix| fix.guess_if(true));
    Some(
        Finding::new(
            launch.source().at(node.span),
            message,
            format!("write `{BRACED_ROOT}`"),
        )
        .about(text)
        .fix(fix),
    )
}

/// A plugin's own script, named from a variable that Claude Code does not set here.
fn made_up_root(
    launch: &Launch,
    root: &Path,
    kind: FileKind,
    catalog: &Catalog,
) -> Option<Finding> {
    let (word, _) = launch.script()?;
    let name = &word.variables.first()?.name;
    let is_unset = is_made_up(name) || (name == "CLAUDE_SKILL_DIR" && kind != FileKind::Skill);
    let path = below_variable(&word.value, name)
        .filter(|_| is_unset && !launch.command().contains(&format!("{name}=")))?;
    let script = file_at(root, path, catalog)?;
    let meant = format!("{BRACED_ROOT}/{}", paths::relative(root, &script));
    with_new_path(
        launch,
        word,
        format!("Claude Code does not set `{name}` here, so the script is not found"),
        &meant,
    )
}

/// A plugin's own script, named by where it lies in the author's copy.
fn script_outside_root(launch: &Launch, root: &Path, catalog: &Catalog) -> Option<Finding> {
    let written = script_path(launch.script()?)?;
    let meant = from_root(written, launch, root, catalog)?;
    with_new_path(launch, launch.script()?.0, leads_elsewhere(written), &meant)
}

/// The same in the code that is given to `sh -c`. It has no fix, which would need quotes within quotes.
fn script_of_inner_shell(launch: &Launch, root: &Path, catalog: &Catalog) -> Option<Finding> {
    let [program, option, code, ..] = launch.commands.first()?.invocation() else {
        return None;
    };
    let is_shell = Interpreter::named(&program.value) == Some(Interpreter::Shell);
    (is_shell && option.value == "-c" && !launch.changes_folder).then_some(())?;
    let commands = shell::commands(&code.value, Span::new(0, code.value.len()));
    let written = script_path(commands.first()?.script()?)?;
    let help = format!(
        "write `{}`",
        shown(&from_root(written, launch, root, catalog)?)
    );
    let place = launch.source().at(launch.node_of(code).span);
    Some(Finding::new(place, leads_elsewhere(written), help).about(written))
}

/// The path from `${CLAUDE_PLUGIN_ROOT}` to the script that is `written` in another way.
fn from_root(written: &str, launch: &Launch, root: &Path, catalog: &Catalog) -> Option<String> {
    let in_project = below_variable(written, PROJECT_ROOT);
    let in_home = written
        .strip_prefix("~/")
        .or(below_variable(written, "HOME"));
    // In a command, `$0` is the shell.
    let mut own_folders = ["$(dirname $0)/", "$(dirname \"$0\")/"].into_iter();
    let beside_file = own_folders.find_map(|folder| written.strip_prefix(folder));
    let path = in_project
        .or(in_home)
        .or(beside_file)
        .unwrap_or(written)
        .trim_start_matches("./");
    if path.contains('$') {
        return None;
    }
    // The plugin's folder, or `.claude`, may stand before the part that is in the plugin. A name alone says too little.
    let tails = path
        .match_indices('/')
        .map(|(slash, _)| &path[slash + 1..])
        .filter(|tail| tail.contains('/'));
    let starts = [root, paths::parent(&launch.source().path)];
    let script = [path].into_iter().chain(tails).find_map(|tail| {
        starts.iter().find_map(|start| {
            file_at(start, tail, catalog).filter(|script| script.starts_with(root))
        })
    })?;
    Some(format!("{BRACED_ROOT}/{}", paths::relative(root, &script)))
}

/// A script that the repository has beside the plugin. A missing one is for `hooks` or `mcp` to report.
fn script_above_root(launch: &Launch, root: &Path, catalog: &Catalog) -> Option<Finding> {
    let (word, _) = launch.script()?;
    let path = below_variable(&word.value, PLUGIN_ROOT)?;
    file_at(root, path, catalog).filter(|script| !script.starts_with(root))?;
    let message = format!(
        "`{}` is outside the plugin, and an install copies only the plugin's folder",
        shown(path)
    );
    let place = launch.source().at(launch.node_of(word).span);
    Some(
        Finding::new(
            place,
            message,
            "move the script into the plugin, or put a symlink to it there",
        )
        .about(path),
    )
}

/// A plugin's own folder, given to `--directory` by a relative path. The user's project may be meant by `.`.
fn folder_outside_root(launch: &Launch, root: &Path, catalog: &Catalog) -> Option<Finding> {
    let command = launch.commands.first()?;
    let word = command.working_folder()?;
    let folder = catalog.existing(root, &word.value).filter(|folder| {
        !word.value.starts_with('/')
            && folder.starts_with(root)
            && folder != root
            && catalog.is_folder(folder)
    })?;
    // The user's project may have a folder of that name too, unless what is run lies in this one.
    let names = command.words.iter().map(|word| word.value.as_str());
    names
        .chain(["pyproject.toml", "package.json"])
        .find_map(|name| file_at(&folder, name, catalog))?;
    let meant = format!("{BRACED_ROOT}/{}", paths::relative(root, &folder));
    with_new_path(launch, word, leads_elsewhere(&word.value), &meant)
}

fn leads_elsewhere(path: &str) -> String {
    format!(
        "`{}` does not lead into the plugin once it is installed, as the command runs in the user's project",
        shown(path)
    )
}

/// A script of a project's skill, named from the skill's folder.
fn script_beside_file(launch: &Launch, project: &Path, catalog: &Catalog) -> Option<Finding> {
    let written = script_path(launch.script()?)
        .filter(|path| !path.contains('$') && file_at(project, path, catalog).is_none())?;
    let script = file_at(paths::parent(&launch.source().path), written, catalog)?;
    let meant = format!("${{{PROJECT_ROOT}}}/{}", paths::relative(project, &script));
    let message = format!(
        "`{}` starts from this file's folder, but the command runs in the project's",
        shown(written)
    );
    with_new_path(launch, launch.script()?.0, message, &meant)
}

fn root_of_no_plugin(launch: &Launch) -> Option<Finding> {
    let (script, _) = launch.script()?;
    below_variable(&script.value, PLUGIN_ROOT)?;
    let message = "`${CLAUDE_PLUGIN_ROOT}` is set only for a plugin, and this file is a project's";
    let place = launch.source().at(launch.node_of(script).span);
    Some(
        Finding::new(place, message, "write the path from the project's root").about(&script.value),
    )
}

/// A program without a folder is looked for on `PATH`.
fn script_path((script, call): (&ShellWord, Call)) -> Option<&str> {
    (call == Call::Interpreted || script.value.contains('/')).then_some(&script.value)
}

fn file_at(start: &Path, path: &str, catalog: &Catalog) -> Option<PathBuf> {
    catalog
        .existing(start, path)
        .filter(|found| !path.starts_with('/') && !catalog.is_folder(found))
}

fn with_new_path(
    launch: &Launch,
    path: &ShellWord,
    message: String,
    meant: &str,
) -> Option<Finding> {
    let node = launch.node_of(path);
    let mut text = meant.to_owned();
    if launch.has_shell {
        text = launch.command().to_owned();
        text.replace_range(path.span.range(), &format!("\"{meant}\""));
    }
    let help = format!("write `{}`", shown(meant));
    let fix = rewritten(launch.source(), node, &help, &text).map(|fix| fix.guess_if(true));
    Some(
        Finding::new(launch.source().at(node.span), message, help)
            .about(&path.value)
            .fix(fix),
    )
}
