use rustc_hash::FxHashSet;

use super::Finding;
use crate::{
    catalog::{
        Catalog, FileKind, OpenFile, Skill,
        references::{Mention, home_folders, line_around},
    },
    source::Span,
    text::{holds_stand_in, is_stand_in, lists, phrasing::clip},
};

rule! {
    /// A path leads into one person's home folder.
    ///
    /// It works on the author's machine and on no other. Stand-ins such as `/home/user` pass, and so do the accounts of
    /// containers and build agents, examples, and sample output. Each home folder is reported once in a file.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Read `/Users/mvarga/skills/diff-summary/references/style.md`.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Read `references/style.md`.
    /// ```
    name: "local-path", profiles: Both, each_file: check,
    reads: |kind| kind.is_read_by_model() || kind.runs(), task: TaskKind::Portability
}

/// Accounts that an image, a service or the system itself makes.
const MACHINE_ACCOUNTS: &str = "public shared default guest all admin administrator root local ubuntu debian centos opc \
    pi vagrant docker runner runneradmin vsts jenkins circleci travis gitpod coder codespace vscode node deno app \
    jovyan linuxbrew agent claude sandbox oai git postgres deploy www site dev developer nonroot kali";
/// The people of examples.
const SAMPLE_PEOPLE: &str = "me alice bob carol john jane jdoe johndoe janedoe someone somebody victim target \
    test login project";

fn check(file: OpenFile<'_>, _: Option<&Skill>, _: &Catalog) -> Vec<Finding> {
    // A reference that is not Markdown holds data.
    let Some(source) = file
        .source
        .filter(|_| file.page.is_some() || file.kind != FileKind::Reference)
    else {
        return Vec::new();
    };
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for (span, account) in home_folders(&source.text) {
        if is_personal(account)
            && !reported.contains(account)
            && is_used(
                &Mention::in_file(source, file.page, span),
                span,
                &source.text,
            )
        {
            reported.insert(account);
            let message = format!(
                "`{}` is one person's home folder",
                clip(source.slice(span), 80)
            );
            let help = "give the path from the skill's folder, or start it with `~`, here and in the rest of the file";
            findings.push(Finding::new(source.at(span), message, help).about_its_text());
        }
    }
    findings
}

fn is_personal(account: &str) -> bool {
    let name = account.to_lowercase();
    let first = name
        .split(['.', '_', '-'])
        .next()
        .unwrap_or_default()
        .trim_end_matches(|c: char| c.is_ascii_digit());
    first.len() > 1
        && account != account.to_uppercase()
        && !lists(MACHINE_ACCOUNTS, first)
        && !name.ends_with("user")
        && !lists(SAMPLE_PEOPLE, first.trim_start_matches("my"))
        && !is_stand_in(first)
        && !holds_stand_in(account)
}

/// Whether the path is one to read or run, rather than one that is shown.
fn is_used(mention: &Mention<'_>, span: Span, text: &str) -> bool {
    let before = line_around(text, span).0.trim_start();
    let is_shown = match mention.fence_language() {
        // Output is a sentence or a record; a command starts with a program's name.
        Some(language)
            if language.is_empty() || lists("text txt console output log plaintext", language) =>
        {
            let program = before
                .trim_start_matches(['$', '>', ' '])
                .split(' ')
                .next()
                .unwrap_or_default();
            program.is_empty()
                || !program
                    .chars()
                    .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
        }
        Some(_) => mention.is_comment(),
        None => mention.is_comment() || mention.is_example(),
    };
    !is_shown && !mention.is_warned_against()
}
