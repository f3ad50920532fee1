use std::{path::Path, sync::Arc};

use rustc_hash::FxHashSet;

use super::{
    Change, Finding, Fix,
    mention::Mention,
    named_path::{Base, Call, NamedPath, is_elsewhere, is_in_shell_block, named_paths},
};
use crate::{
    catalog::{Catalog, FileKind, LinkStatus, OpenFile, Page, Skill},
    source::{Encoding, Place, SourceFile, Span, paths},
    text::lists,
};

rule! {
    /// A bundled script cannot run in the way that the skill calls it.
    ///
    /// A script that is called by its path alone needs a run bit, and a `#!` line with nothing before it and no
    /// carriage return after it. A shell script fails on CRLF line ends however it is called. The fixes for the run bit
    /// and the line ends are safe. The run bit is not checked on Windows, or where the page says to `chmod` the script.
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
    kinds: &[FileKind::Skill, FileKind::Reference, FileKind::Script, FileKind::Agent, FileKind::Command]
}

const SHELLS: &str = "sh bash zsh";
/// The scripts that Unix runs by their `#!` line.
const RUN_BY_FIRST_LINE: &str = "sh bash zsh fish py rb pl php js mjs cjs ts";

fn check(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    match (file.page, file.source) {
        (Some(page), _) => check_calls(page, skill, catalog),
        (None, Some(script)) if file.kind == FileKind::Script && is_shell_script(script) => {
            Vec::from_iter(carriage_return(script).map(|place| with_crlf(place, script)))
        }
        _ => Vec::new(),
    }
}

fn check_calls(page: &Page, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let may_be_script = |named: &NamedPath<'_>| match named.extension() {
        Some(extension) => lists(RUN_BY_FIRST_LINE, extension),
        None => lists("scripts bin", named.first()),
    };
    let mut judged = FxHashSet::default();
    let mut findings = Vec::new();
    for named in named_paths(page, b'/').filter(|named| may_be_script(named) && named.call(page) == Some(Call::Direct))
    {
        let folder = match named.base {
            Base::Plugin => {
                catalog.inventory.placement(page.path()).and_then(|at| at.plugin.as_ref()).map(|id| id.folder())
            }
            Base::Skill | Base::Unstated => skill.map(|skill| skill.folder.as_path()),
        };
        let Some((path, LinkStatus::Found)) = folder.map(|folder| catalog.locate(folder, named.target)) else {
            continue;
        };
        if judged.contains(&path) {
            continue;
        }
        let faults = faults(page, page.at(named.span), &path, catalog);
        if faults.is_empty() || is_command(page, &named) {
            findings.extend(faults);
            judged.insert(path);
        }
    }
    findings
}

fn is_command(page: &Page, named: &NamedPath<'_>) -> bool {
    let mention = Mention::new(page, named.whole);
    let is_run = match mention.fence_language() {
        Some(_) => is_in_shell_block(&mention),
        // A path that is only named may be run in any way.
        None => {
            let has_arguments = !page.file.text[named.whole.end..].starts_with('`');
            mention.is_code()
                && (has_arguments || mention.last_words().iter().any(|word| lists("run execute call", word)))
        }
    };
    is_run && (named.base != Base::Unstated || !is_elsewhere(&mention))
}

/// What keeps the script at `path` from running as it is called at `call`.
fn faults(page: &Page, call: Place, path: &Path, catalog: &Catalog) -> Vec<Finding> {
    let Some(script) = catalog.text_of(path) else { return Vec::new() };
    let name = paths::name(path);
    let top = script.at(script.line_span(1));
    let fault = |lack: &str, help: &str| {
        Finding::new(call.clone(), format!("`{name}` is run directly, but {lack}"), help)
            .related(top.clone(), "the script")
    };
    let first_line = if !script.text.starts_with("#!") {
        Some(fault(
            "has no `#!` line",
            "start it with one, such as `#!/usr/bin/env python3`, or name the interpreter here",
        ))
    } else if script.encoding == Encoding::Utf8Bom {
        let fix = Fix::new("save it without a byte order mark", [Change::ToUtf8 { path: path.to_owned() }]);
        Some(fault("a byte order mark hides its `#!` line", "save it as UTF-8 without one").fix(fix))
    } else {
        let is_cut = !is_shell_script(&script) && script.line_end() == "\r\n";
        is_cut.then(|| with_crlf(call.clone(), &script).related(top.clone(), "the script"))
    };
    let is_given_run_bit = || {
        let mut lines = page.body().lines().filter(|line| line.contains("chmod "));
        lines.any(|line| line.contains(&*name) || line.contains("/*"))
    };
    let run_bit = (catalog.lacks_run_bit(path) && !is_given_run_bit()).then(|| {
        let fix = Fix::new(format!("give `{name}` its run bit"), [Change::MakeExecutable { path: path.to_owned() }]);
        fault("has no run bit", "run `chmod +x` on it and commit the mode, or name the interpreter here").fix(fix)
    });
    first_line.into_iter().chain(run_bit).collect()
}

fn is_shell_script(script: &SourceFile) -> bool {
    match script.text.strip_prefix("#!") {
        Some(rest) => rest.lines().next().unwrap_or_default().split(['/', ' ']).any(|word| lists(SHELLS, word)),
        None => script
            .path
            .extension()
            .and_then(|extension| extension.to_str())
            .is_some_and(|extension| lists(SHELLS, extension)),
    }
}

/// The first line that ends in CRLF.
fn carriage_return(script: &Arc<SourceFile>) -> Option<Place> {
    let at = memchr::memmem::find(script.text.as_bytes(), b"\r\n")?;
    Some(script.at(Span::new(script.line_at(at).start, at)))
}

fn with_crlf(place: Place, script: &SourceFile) -> Finding {
    let message = format!("`{}` has CRLF line ends, so Unix cannot run it", paths::name(&script.path));
    let fix = Fix::new("end its lines with LF", [Change::ToLf { path: script.path.clone() }]);
    Finding::new(place, message, "save it with LF line ends, and keep them so with `eol=lf` in `.gitattributes`")
        .fix(fix)
}
