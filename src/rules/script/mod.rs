mod powershell;

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    sync::Arc,
};

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Finding, Fix};
use crate::{
    catalog::{
        Catalog, FileKind, OpenFile, Page, Skill,
        references::{Base, Mention, PathRole, WrittenPath, line_around},
    },
    source::{Encoding, Place, SourceFile, Span, paths},
    syntax::shell::{Call, Interpreter},
    text::{lists, words},
};

rule! {
    /// A bundled script cannot run in the way that the skill calls it.
    ///
    /// A script that is called by its path alone needs its run bit (`chmod +x`), and a `#!` line with nothing before it
    /// and no carriage return after it. A shell script fails on CRLF line ends however it is called. The fixes for the
    /// run bit and the line ends are safe. The run bit is not checked on Windows, or where the page says to `chmod` the
    /// script. A finding about a call is pedantic in an installed copy, and on a page that also runs the script with its
    /// interpreter, or says to.
    ///
    /// Windows PowerShell 5.1 reads a `.ps1` file that has no byte order mark in the system's code page. A dash, an
    /// arrow or a tick then turns into several characters, one of which is a quotation mark to PowerShell. The rule
    /// reports such a character where it ends a string or starts one, unless the script asks for PowerShell 6 or later, or
    /// the page calls it only with `pwsh`.
    ///
    /// A plugin's script that lies outside its skills is checked where a page runs it from `${CLAUDE_PLUGIN_ROOT}`.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Run `./scripts/count.sh`, which was committed without its run bit.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Run `sh scripts/count.sh`.
    /// ```
    name: "script", profiles: Both, each_file: check,
    reads: |kind| kind.is_read_by_model() || kind.runs(), task: TaskKind::Portability
}

/// The scripts that Unix runs by their `#!` line.
const RUN_BY_FIRST_LINE: &str = "sh bash zsh fish py rb pl php js mjs cjs ts";
const SCRIPT_FOLDERS: &str = "scripts bin";

fn check(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    match (file.page, file.source) {
        (Some(page), _) if skill.is_some_and(|skill| !may_call_a_script(page, skill, catalog)) => {
            Vec::new()
        }
        (Some(page), _) => {
            let mut findings = check_calls(page, skill, catalog);
            findings.extend(check_plugins_scripts(page, catalog));
            findings
        }
        (None, Some(script)) if file.kind == FileKind::Script => {
            let page = skill.and_then(|skill| skill.definition.page());
            let is_for_pwsh = || page.is_some_and(|page| powershell::is_run_by_pwsh(script, page));
            Vec::from_iter(misread(script).filter(|_| !is_for_pwsh()))
        }
        _ => Vec::new(),
    }
}

/// No rule opens a plugin's script that is in no skill, so its fault is shown where a page runs it.
fn check_plugins_scripts(page: &Page, catalog: &Catalog) -> Vec<Finding> {
    let fault = |(call, path): (Span, PathBuf)| {
        let script = catalog.text_of(&path)?;
        let fault = misread(&script).filter(|_| !powershell::is_run_by_pwsh(&script, page))?;
        Some(fault.where_script_is_run(page.at(call)).about_its_text())
    };
    let calls = of_plugin_run_by(page, catalog);
    calls.into_iter().filter_map(fault).collect()
}

/// The scripts outside the skills that `page` runs from its plugin's root, each with its first call.
pub(super) fn of_plugin_run_by(page: &Page, catalog: &Catalog) -> Vec<(Span, PathBuf)> {
    let script_at = |path: &WrittenPath| {
        (path.base == Base::Plugin && path.extension().is_some_and(|it| it != "md"))
            .then_some(())?;
        let root = catalog.plugin_around(page.path())?.folder();
        let script = catalog.existing(root, &path.target)?;
        (catalog.inventory.file(&script)?.kind == FileKind::Asset).then_some(script)
    };
    let mut seen = FxHashSet::default();
    let paths = page.paths_where(|path| script_at(path).is_some());
    let calls = paths
        .into_iter()
        .filter(|path| matches!(path.role, PathRole::Run(_)) && seen.insert(&path.target));
    calls
        .filter_map(|path| Some((path.span, script_at(path)?)))
        .collect()
}

/// What keeps its interpreter from reading `script`, however it is called.
pub(super) fn misread(script: &Arc<SourceFile>) -> Option<Finding> {
    if is_shell_script(script) {
        carriage_return(script).map(|place| with_crlf(place, script))
    } else {
        powershell::check(script)
    }
}

/// Most skills have no script, and that spares reading each path in their pages.
fn may_call_a_script(page: &Page, skill: &Skill, catalog: &Catalog) -> bool {
    let is_script = |name: &str| match name.rsplit_once('.') {
        Some((_, extension)) => lists(RUN_BY_FIRST_LINE, extension),
        None => lists(SCRIPT_FOLDERS, name),
    };
    let reaches_out = |sign: &&str| memmem::find(page.body().as_bytes(), sign.as_bytes()).is_some();
    catalog
        .entries_within(skill)
        .any(|entry| entry.is_symlink || entry.name.to_str().is_some_and(is_script))
        || ["PLUGIN_ROOT", "../"].iter().any(reaches_out)
}

fn check_calls(page: &Page, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let script_at = |path: &WrittenPath| {
        let may_be_script = match path.extension() {
            Some(extension) => lists(RUN_BY_FIRST_LINE, extension),
            None => lists(SCRIPT_FOLDERS, path.first()),
        };
        let folder = match path.base {
            _ if !may_be_script => return None,
            Base::Plugin => catalog.plugin_around(page.path())?.folder(),
            Base::Unstated | Base::Skill | Base::Agreed => &skill?.folder,
            Base::Project | Base::Home | Base::Attachment => return None,
        };
        catalog.existing(folder, &path.target)
    };
    // Each script is read once, and the page is parsed only if one of them has a fault.
    let faults_of = RefCell::new(FxHashMap::default());
    let is_faulty = |path: &WrittenPath| {
        script_at(path).is_some_and(|script| {
            let mut known = faults_of.borrow_mut();
            let found = known
                .entry(script)
                .or_insert_with_key(|script| faults(page, script, catalog));
            !found.is_empty()
        })
    };
    let mut findings = Vec::new();
    let paths = page.paths_where(is_faulty);
    let interpreted = paths
        .iter()
        .filter(|path| path.role == PathRole::Run(Call::Interpreted));
    let interpreted: FxHashSet<&str> = interpreted.map(|path| path.name()).collect();
    for path in &paths {
        let is_own = path.base != Base::Unstated || !path.is_elsewhere;
        if path.role != PathRole::Run(Call::Direct) || !is_own || is_only_listed(page, path) {
            continue;
        }
        let unreported = script_at(path).and_then(|script| faults_of.borrow_mut().remove(&script));
        for fault in unreported.unwrap_or_default() {
            let script = fault.place.clone();
            let at_call = Finding {
                place: page.at(path.span),
                ..fault
            };
            let finding = at_call.related(script, "the script").about_its_text();
            // The model names the interpreter if the page shows which, and an update would undo a change to a copy.
            let is_shown = interpreted.contains(path.name()) || names_interpreter(page, path);
            findings.push(finding.pedantic_if(is_shown || skill.is_some_and(Skill::is_copy)));
        }
    }
    findings
}

/// Whether `path` starts its line as an item of a shell's array, or of a listing with a column of descriptions.
fn is_only_listed(page: &Page, path: &WrittenPath) -> bool {
    let mention = Mention::new(page, path.whole);
    let array = mention.block_so_far().rsplit_once("=(");
    let after = line_around(&page.file.text, path.whole).1;
    let is_described =
        after.starts_with("  ") && after.trim_start().starts_with(char::is_alphabetic);
    array.is_some_and(|(_, items)| !items.contains(['(', ')']))
        || (is_described && mention.fence_language() == Some("") && !path.target.starts_with("./"))
}

/// Whether the sentence goes on to say what runs the script, as "with Python 3" does.
fn names_interpreter(page: &Page, path: &WrittenPath) -> bool {
    let mention = Mention::new(page, path.whole);
    let after = mention.context().after.to_lowercase();
    let clause = after.split(',').next().unwrap_or_default();
    let outside_code = clause.split('`').skip(1).step_by(2);
    let said = outside_code
        .flat_map(words)
        .skip_while(|word| !lists("with using via", word));
    let is_interpreter = |(at, word)| {
        word == "interpreter"
            || (at == 1 && Interpreter::named(word) == Some(Interpreter::Language))
    };
    mention.fence_language().is_none() && said.enumerate().any(is_interpreter)
}

/// What keeps the script at `path` from running by its path alone. Each finding points at the script.
fn faults(page: &Page, path: &Path, catalog: &Catalog) -> Vec<Finding> {
    let Some(script) = catalog.text_of(path) else {
        return Vec::new();
    };
    let name = paths::name(path);
    let is_given_run_bit = || {
        let mut lines = page.body().lines().filter(|line| line.contains("chmod "));
        lines.any(|line| line.contains(&*name) || line.contains("/*"))
    };
    let run_bit = (catalog.lacks_run_bit(path) && !is_given_run_bit()).then(|| {
        let fix = Fix::new(
            format!("give `{name}` its run bit"),
            [Change::MakeExecutable {
                path: path.to_owned(),
            }],
        );
        run_directly(
            &script,
            "has no run bit",
            "run `chmod +x` on it and commit the mode, or name the interpreter here",
        )
        .fix(fix)
    });
    first_line_fault(&script)
        .into_iter()
        .chain(run_bit)
        .collect()
}

/// What keeps the system from finding the interpreter of `script`.
pub(super) fn first_line_fault(script: &Arc<SourceFile>) -> Option<Finding> {
    if !script.text.starts_with("#!") {
        Some(run_directly(
            script,
            "has no `#!` line",
            "start it with one, such as `#!/usr/bin/env python3`, or name the interpreter here",
        ))
    } else if script.encoding == Encoding::Utf8Bom {
        let fix = Fix::new(
            "save it without a byte order mark",
            [Change::ToUtf8 {
                path: script.path.clone(),
            }],
        );
        Some(
            run_directly(
                script,
                "a byte order mark hides its `#!` line",
                "save it as UTF-8 without one",
            )
            .fix(fix),
        )
    } else {
        let is_cut = !is_shell_script(script) && script.line_end() == "\r\n";
        is_cut.then(|| with_crlf(script.at(script.line_span(1)), script))
    }
}

fn run_directly(script: &Arc<SourceFile>, lack: &str, help: &str) -> Finding {
    let message = format!(
        "`{}` is run directly, but {lack}",
        paths::name(&script.path)
    );
    Finding::new(script.at(script.line_span(1)), message, help)
}

fn is_shell(name: &str) -> bool {
    Interpreter::named(name) == Some(Interpreter::Shell)
}

fn is_shell_script(script: &SourceFile) -> bool {
    match script.text.strip_prefix("#!") {
        Some(rest) => rest
            .lines()
            .next()
            .unwrap_or_default()
            .split(['/', ' '])
            .any(is_shell),
        None => script
            .path
            .extension()
            .and_then(|extension| extension.to_str())
            .is_some_and(is_shell),
    }
}

/// The first line that ends in CRLF, unless it is the text of a here-document, such as an HTTP request.
fn carriage_return(script: &Arc<SourceFile>) -> Option<Place> {
    memmem::find(script.text.as_bytes(), b"\r\n")?;
    let (mut start, mut delimiter) = (0, None);
    for line in script.text.split_inclusive('\n') {
        match delimiter {
            Some(awaited) if line.trim() == awaited && !line.ends_with("\r\n") => delimiter = None,
            Some(awaited) if line.trim() != awaited => {}
            _ if line.ends_with("\r\n") => {
                return Some(script.at(Span::sized(start, line.len() - 2)));
            }
            _ => delimiter = here_document_delimiter(line),
        }
        start += line.len();
    }
    None
}

/// The `EOF` of `cat <<-'EOF'`.
fn here_document_delimiter(line: &str) -> Option<&str> {
    let rest = line
        .split_once("<<")?
        .1
        .trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let word = rest
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()?;
    word.starts_with(|c: char| c.is_alphabetic() || c == '_')
        .then_some(word)
}

fn with_crlf(place: Place, script: &SourceFile) -> Finding {
    let message = format!(
        "`{}` has CRLF line ends, so Unix cannot run it",
        paths::name(&script.path)
    );
    let fix = Fix::new(
        "end its lines with LF",
        [Change::ToLf {
            path: script.path.clone(),
        }],
    );
    // A carriage return that only some lines have, or that a here-document prints, may be meant.
    let text = &script.text;
    let is_mixed = text.matches('\n').count() != text.matches("\r\n").count();
    let fix = fix.guess_if(is_mixed || (is_shell_script(script) && text.contains("<<")));
    Finding::new(
        place,
        message,
        "save it with LF line ends, and keep them so with `eol=lf` in `.gitattributes`",
    )
    .about("line ends")
    .fix(fix)
}
