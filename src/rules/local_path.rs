use std::sync::LazyLock;

use memchr::memmem::Finder;
use rustc_hash::FxHashSet;

use super::{
    Finding,
    mention::{Mention, line_around},
};
use crate::{
    catalog::{Catalog, FileKind, OpenFile, Skill},
    source::Span,
    text::{lists, phrasing::clip},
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
    kinds: &[
        FileKind::Skill, FileKind::Prompt, FileKind::Reference, FileKind::Script, FileKind::Agent, FileKind::Command,
        FileKind::Instructions, FileKind::Hooks,
    ]
}

static HOMES: LazyLock<[Finder<'static>; 2]> =
    LazyLock::new(|| ["Users", "/home/"].map(Finder::new));

/// Accounts that an image, a service or the system itself makes.
const MACHINE_ACCOUNTS: &str = "public shared default guest all admin administrator root local ubuntu debian centos opc \
    pi vagrant docker runner runneradmin vsts jenkins circleci travis gitpod coder codespace vscode node deno app \
    jovyan linuxbrew agent claude sandbox oai git postgres deploy www site dev developer nonroot kali";
/// The people of examples, and the parts of a name that show it to be a stand-in.
const SAMPLE_PEOPLE: &str =
    "me foo bar alice bob carol john jane jdoe johndoe janedoe someone somebody victim target";
const STAND_IN_PARTS: [&str; 8] = [
    "user", "name", "you", "example", "test", "login", "project", "xxx",
];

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
    for (span, account) in signs(&source.text)
        .into_iter()
        .filter_map(|sign| home(&source.text, sign))
    {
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

/// Each `/home/`, `/Users/` and `:\Users\`, in order. In a string, backslashes are doubled.
fn signs(text: &str) -> Vec<Span> {
    let [users, home] = &*HOMES;
    let with_separators = |at: usize| {
        let end = at + users.needle().len();
        let mut forms = [("/", "/"), (":\\", "\\"), (":\\\\", "\\\\")].into_iter();
        let (before, after) = forms.find(|(before, after)| {
            text[..at].ends_with(before) && text[end..].starts_with(after)
        })?;
        Some(Span::new(at - before.len(), end + after.len()))
    };
    let on_linux = home
        .find_iter(text.as_bytes())
        .map(|at| Span::sized(at, home.needle().len()));
    let mut signs: Vec<Span> = users
        .find_iter(text.as_bytes())
        .filter_map(with_separators)
        .chain(on_linux)
        .collect();
    signs.sort_unstable();
    signs
}

/// The home folder that starts with `sign`, and its account, if a path leads into it.
fn home(text: &str, sign: Span) -> Option<(Span, &str)> {
    let rest = &text[sign.end..];
    let account = &rest[..rest.find(|c: char| !c.is_alphanumeric() && !"._-".contains(c))?];
    let before = &text[..sign.start];
    let drive = before.strip_suffix(':').unwrap_or(before);
    let has_drive = text[sign.range()].contains("Users")
        && drive.ends_with(|c: char| c.is_ascii_alphabetic())
        && !drive[..drive.len() - 1].ends_with(char::is_alphanumeric);
    let start = if has_drive && !drive[..drive.len() - 1].ends_with('/') {
        drive.len() - 1
    } else {
        sign.start
    };
    // In a URL or a longer path, these are folders like any other.
    let is_root = has_drive
        || before.ends_with("file://")
        || !before.ends_with(|c: char| c.is_alphanumeric() || "/._-}~)>]".contains(c));
    (is_root && rest[account.len()..].starts_with(['/', '\\']))
        .then_some((Span::new(start, sign.end + account.len()), account))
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
        && first != "my"
        && !lists(MACHINE_ACCOUNTS, first)
        && !lists(SAMPLE_PEOPLE, first)
        && !STAND_IN_PARTS.iter().any(|part| name.contains(part))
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
