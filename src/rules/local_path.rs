use rustc_hash::FxHashSet;

use super::Finding;
use crate::{
    catalog::{
        Catalog, FileKind, OpenFile, Page, Skill,
        references::{Mention, home_folders, is_shell_language, line_around},
    },
    source::Span,
    text::{holds_stand_in, is_stand_in, lists, names_a_sample, phrasing::clip, word_count, words},
};

rule! {
    /// A path leads into one person's home folder.
    ///
    /// It works on the author's machine and on no other. Each home folder is reported once in a file.
    ///
    /// These paths pass:
    ///
    /// - A made-up path, such as `/home/user` or `/Users/kim/my-project`.
    /// - The home of a container, a build agent, a server that the file copies to, or the program that the skill is about.
    /// - A path in an example, in sample output, or in a code block of data such as JSON.
    ///
    /// Reference pages often quote other people's sessions. A path there is pedantic, unless it leads to a skill and
    /// SKILL.md mentions the page. So is one in a script that SKILL.md does not mention. On other pages a path is
    /// pedantic unless a command uses it, the model is sent to it, or it ends in a path of the project or of a host.
    /// In a project's own skill, agent or command, it is pedantic unless it leads to a skill.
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

fn check(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    // A reference that is not Markdown holds data.
    let Some(source) = file
        .source
        .filter(|_| file.page.is_some() || file.kind != FileKind::Reference)
    else {
        return Vec::new();
    };
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    let homes = home_folders(&source.text);
    // What one mention shows of an account holds for the others.
    let impersonal = homes.iter().filter(|&&(span, account)| {
        is_on_another_machine(span, &source.text)
            || is_programs_home(account, span, &source.text, skill)
    });
    let impersonal: FxHashSet<&str> = impersonal.map(|&(_, account)| account).collect();
    for &(span, account) in &homes {
        if is_personal(account)
            && !impersonal.contains(account)
            && !reported.contains(account)
            && !is_made_up(span, &source.text)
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
            let help = format!(
                "give the path from {} or from `~`, or take it from an argument, here and in the rest of the file",
                known_folder(file, skill, catalog)
            );
            let leads_to_a_skill =
                folders_below(span, &source.text).any(|folder| folder.ends_with("skills"));
            let is_followed = |skill: &Skill| leads_to_a_skill && skill.mentions(file.path);
            let is_quoted = file.kind == FileKind::Reference && !skill.is_some_and(is_followed);
            let mut mentions = homes.iter().filter(|(_, other)| *other == account);
            let is_needed = match file.page {
                Some(page) => mentions.any(|&(span, _)| is_needed(page, span, catalog)),
                // An agent in TOML is prose too.
                None => {
                    file.kind != FileKind::Agent
                        && skill.is_none_or(|skill| skill.mentions(file.path))
                }
            };
            let finding = Finding::new(source.at(span), message, help);
            findings.push(finding.about_its_text().pedantic_if(
                is_quoted
                    || !is_needed
                    || (is_for_this_checkout(file, skill, catalog) && !leads_to_a_skill),
            ));
        }
    }
    findings
}

/// Whether something shows that the path from the home folder at `span` is a real one, which the model needs.
fn is_needed(page: &Page, span: Span, catalog: &Catalog) -> bool {
    let mention = Mention::new(page, span);
    let is_in_command = match mention.fence_language() {
        Some(language) => is_shell_language(language),
        None => mention.is_code() && !mention.context().before.ends_with('`'),
    };
    let parts: Vec<&str> = folders_below(span, &page.file.text).collect();
    // One name may be the project's by chance.
    let ends_in_project = (0..parts.len().saturating_sub(1)).any(|first| {
        catalog
            .existing(catalog.root(), &parts[first..].join("/"))
            .is_some()
    });
    // A hidden folder at the end leads to no file.
    let leads_into_hosts_folder =
        parts.contains(&"skills") || parts.iter().rev().skip(1).any(|part| part.starts_with('.'));
    is_in_command
        || mention.context().follows_an_order()
        || ends_in_project
        || leads_into_hosts_folder
}

/// Whether `file` is a page or a skill's script that is never installed elsewhere, so that its author may be its only user.
fn is_for_this_checkout(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> bool {
    match skill {
        Some(skill) => catalog.is_used_in_place(skill),
        None => file.page.is_some() && catalog.plugin_around(file.path).is_none(),
    }
}

/// The folder from which `file` can name others on any machine.
fn known_folder(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> &'static str {
    let is_shipped = skill.is_some_and(|skill| !catalog.is_used_in_place(skill));
    match (skill, catalog.plugin_around(file.path)) {
        (Some(_), _) if is_shipped => "the skill's folder",
        (None, Some(_)) => "the plugin's root",
        _ => "the project's root",
    }
}

/// Whether the path follows a host's name and a colon, as `scp` and a container's mount write it, or an `ssh`.
fn is_on_another_machine(span: Span, text: &str) -> bool {
    let before = line_around(text, span).0;
    let host_side = before.rsplit(' ').next().unwrap_or_default();
    let is_copied_or_mounted = host_side.ends_with(':')
        && (host_side.contains(['/', '$', '@'])
            || words(before).any(|word| lists("scp rsync", word)));
    text[span.range()].starts_with("/home/") && (is_copied_or_mounted || before.contains("ssh "))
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

/// The parts of the path that go on from the home folder at `span`.
fn folders_below(span: Span, text: &str) -> impl Iterator<Item = &str> {
    let after = line_around(text, span).1;
    let mut pieces = after.split(|c: char| c.is_whitespace() || "`\"'".contains(c));
    let path = pieces.next().unwrap_or_default();
    path.split(['/', '\\']).filter(|part| !part.is_empty())
}

/// Whether a folder on the path only says what kind of thing goes there: `path/to`, `project`, `my-app`, `some-repo`.
fn is_made_up(span: Span, text: &str) -> bool {
    let stands_for_any =
        text[span.range()].ends_with("path") && folders_below(span, text).next() == Some("to");
    stands_for_any
        || folders_below(span, text).take(2).any(|folder| {
            let mut parts = words(folder);
            let first = parts.next().unwrap_or_default();
            // People do keep a folder `my-notes`, so the word after "my" must be generic too.
            let kind = match parts.next() {
                Some(second) if is_stand_in(first) => second,
                Some(_) => "",
                None => first.trim_start_matches("my"),
            };
            lists("project repo app", kind)
        })
}

/// Whether the account is that of the program that the skill is named after, or that a table's row is about.
fn is_programs_home(account: &str, span: Span, text: &str, skill: Option<&Skill>) -> bool {
    let before = line_around(text, span).0;
    let is_its_name =
        |word: &str| word.starts_with(char::is_uppercase) && word.eq_ignore_ascii_case(account);
    text[span.range()].starts_with("/home/")
        && (skill.is_some_and(|skill| words(&skill.name).any(|word| word == account))
            || (before.starts_with('|') && words(before).any(is_its_name)))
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
        Some(language) => mention.is_comment() || lists("json jsonc jsonl", language),
        None => mention.is_comment() || mention.is_example(),
    };
    // "Example for a design at X:" introduces a sample, though it has no "for example".
    let opens_a_sample = words(mention.context().before)
        .next()
        .is_some_and(names_a_sample);
    // "Example usage:" is over a command to run, and a bare "Example:" over a made-up case.
    let is_titled_as_sample = mention
        .introduction()
        .is_some_and(|title| word_count(title) == 1 && names_a_sample(title));
    !is_shown
        && !opens_a_sample
        && !is_titled_as_sample
        && !mention.is_labelled_as_sample()
        && !mention.is_warned_against()
}
