mod numbering;
mod spelling;

use std::{collections::BTreeMap, path::Path};

use super::{Change, Finding, Fix, host_effects::titles};
use crate::{
    catalog::{
        Catalog, FileKind, OpenFile, Page, Skill,
        references::{Mention, line_around},
    },
    change::Edit,
    hosts::Host,
    source::Span,
    syntax::Frontmatter,
    text::{is_stop_word, lists, phrasing::counted, words},
};

rule! {
    /// A chosen host replaces part of the text with an argument by accident, or with the wrong one.
    ///
    /// When a skill or a command is called with arguments, two hosts put them in place of `$1`, `$2` and so on, in code
    /// too.
    ///
    /// | Host | Replaces | Leaves alone | A backslash |
    /// |---|---|---|---|
    /// | Claude Code | `$0` to `$9`, as in `$1 per month`, `$0-20` and `WHERE id = $1` | `$0.15`, `$1,000`, `$1k`, `$25`, `US$1` and `awk '{print $1}'` | prevents it |
    /// | OpenCode, when a user types the skill's name | Every `$` and number, so that `$0.15` becomes `undefined.15` | `${1}` | does not help |
    ///
    /// The rule reports prices, and parameters that belong to the code around them. Any other `$1` is assumed to be
    /// meant as an argument. If a page asks for arguments and uses one so in its text, its code is taken for a template
    /// that they fill in, except for `awk` programs.
    ///
    /// Claude Code counts arguments from `$0`. So the rule also reports a command, or a skill with `argument-hint`, whose
    /// text takes `$1` for the first: it gets the second, or stays `$1`. A page that has `$ARGUMENTS` too passes if its
    /// hint asks for enough arguments, and so does one that shows how to write a command.
    ///
    /// Nor does Claude Code know `${ARGUMENTS}` with braces, as in `${ARGUMENTS:-main}`, or `$ARGUMENTS.name` for one of
    /// the page's `arguments`.
    ///
    /// Before what is plainly an amount in prose, `--fix` writes `\$1` for Claude Code, which Markdown still shows as `$1`.
    /// In code there is no fix, since other hosts would show the backslash. The example needs `claude` among the hosts.
    ///
    /// Claude Code leaves a `$1` alone unless the call has that many arguments. So a finding about code is pedantic
    /// unless `argument-hint` asks for that many. Any finding is pedantic for `$4` and higher, in an installed copy,
    /// and in a skill that users cannot call and that asks for no arguments.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Count $1 per page.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Count \$1 per page.
    /// ```
    name: "substitution", profiles: Both, each_file: check,
    reads: |kind| matches!(kind, FileKind::Skill | FileKind::Command), task: TaskKind::Markup
}

/// The languages in which `$1` may well be meant for the host.
const COMMAND_FENCES: &str = "sh bash shell zsh console powershell text markdown md yaml json";
const MONEY_WORDS: &[&str] = &[
    "cost", "costs", "price", "priced", "fee", "free", "pay", "charge", "spend", "budget", "usd",
];

/// Claude Code counts from `$0`, and leaves this one and higher ones alone unless a call has five arguments or more.
const MANY_ARGUMENTS: usize = 4;

/// This bounds the work on a file of nothing else. The fix loop comes back for the rest.
const MAX_PER_FILE: usize = 1_000;

/// A `$` and number, and the hosts that replace it.
type Placeholder = (Span, Vec<Host>);

fn check(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = file.page else {
        return Vec::new();
    };
    let hosts = match skill {
        _ if file.kind == FileKind::Command => &[host_of_command(file.path)],
        Some(skill) => catalog.hosts_of(skill),
        None => catalog.config.hosts(),
    };
    let (mut in_prose, mut in_formulas, mut in_code) = (Vec::new(), Vec::new(), Vec::new());
    let (mut arguments, mut uses_numbered_arguments) = (Vec::new(), false);
    for (span, hosts) in placeholders(page, hosts).into_iter().take(MAX_PER_FILE) {
        let mention = Mention::new(page, span);
        let is_price = is_amount(page, span)
            || (!mention.is_code() && is_among_prices(page, span, &mention, file.kind));
        if !mention.is_code() && is_price && opens_a_formula(page, span) {
            in_formulas.push((span, hosts));
        } else if !mention.is_code() && is_price {
            in_prose.push((span, hosts));
        } else if mention.is_code() && (is_price || is_parameter(page, span, &mention)) {
            in_code.push((span, hosts));
        } else {
            uses_numbered_arguments |=
                mention.fence_language().is_none() && arguments_asked_for(page) > 0;
            arguments.push((span, hosts));
        }
    }
    if uses_numbered_arguments {
        // Its code is then a template that they fill in.
        in_code.retain(|&(span, _)| is_amount(page, span) || is_in_awk(page, span));
    }
    prices(page, file.kind, &in_prose)
        .into_iter()
        // A backslash would turn the mathematics into a price.
        .chain(report(
            page,
            &in_formulas,
            "formula",
            "write `{}` after its opening `$`",
        ))
        .chain(code_samples(page, &in_code))
        .chain(numbering::check(page, file.kind, &arguments))
        .chain(
            hosts
                .contains(&Host::Claude)
                .then(|| spelling::check(page))
                .flatten(),
        )
        .map(|finding| {
            finding
                .pedantic_if(
                    page.frontmatter
                        .as_ref()
                        .is_ok_and(Frontmatter::shuts_out_users)
                        && arguments_asked_for(page) == 0,
                )
                .pedantic_if(skill.is_some_and(Skill::is_copy))
        })
        .collect()
}

/// As it is written, since YAML may take it for a list.
fn argument_hint(page: &Page) -> Option<&str> {
    let pair = page.frontmatter.as_ref().ok()?.get("argument-hint")?;
    Some(page.file.slice(pair.value.span))
}

/// One for each word of the hint, or else one if the page uses its arguments at all.
fn arguments_asked_for(page: &Page) -> usize {
    match argument_hint(page) {
        Some(hint) => hint.split_whitespace().count(),
        None => usize::from(page.body().contains("$ARGUMENTS")),
    }
}

/// Whether the page is made to be called with arguments, and has no other way to receive them than `$1` and the like.
fn may_take_numbered_arguments(page: &Page, kind: FileKind) -> bool {
    (kind == FileKind::Command || argument_hint(page).is_some())
        && !page.body().contains("$ARGUMENTS")
}

/// A command's place tells which host it is for, whichever are chosen. A plugin's are in Claude Code's form.
fn host_of_command(path: &Path) -> Host {
    let is_in_folder_of = |host: &Host| {
        path.iter()
            .any(|part| part == format!(".{}", host.name()).as_str())
    };
    Host::ALL
        .into_iter()
        .find(is_in_folder_of)
        .unwrap_or(Host::Claude)
}

/// In the order of the text.
fn placeholders(page: &Page, hosts: &[Host]) -> Vec<Placeholder> {
    let mut by_start: BTreeMap<usize, Placeholder> = BTreeMap::new();
    for &host in hosts {
        let Some(facts) = &host.facts().substitution else {
            continue;
        };
        for span in (facts.placeholders)(page.body()) {
            let span = span.shifted(page.body_start);
            by_start
                .entry(span.start)
                .or_insert((span, Vec::new()))
                .1
                .push(host);
        }
    }
    by_start.into_values().collect()
}

fn can_be_escaped(placeholders: &[Placeholder]) -> bool {
    let mut hosts = placeholders.iter().flat_map(|(_, hosts)| hosts);
    hosts.all(|host| {
        host.facts()
            .substitution
            .as_ref()
            .is_some_and(|facts| facts.has_escape)
    })
}

fn prices(page: &Page, kind: FileKind, placeholders: &[Placeholder]) -> Option<Finding> {
    if !can_be_escaped(placeholders) {
        return report(
            page,
            placeholders,
            "price",
            "write it without `$`, as in `USD 5`, or move it to a bundled file",
        );
    }
    let escapes = placeholders.iter().map(|(span, _)| Change::Edit {
        path: page.path().to_owned(),
        edit: Edit::replace(Span::empty(span.start), "\\"),
    });
    let finding = report(
        page,
        placeholders,
        "price",
        "put a backslash before each such `$`",
    )?;
    // A backslash before an argument would keep the argument from the model.
    let is_certain = placeholders.iter().all(|(span, _)| is_amount(page, *span))
        && !may_take_numbered_arguments(page, kind);
    Some(finding.fix(Fix::new("escape the prices", escapes).guess_if(!is_certain)))
}

fn code_samples(page: &Page, placeholders: &[Placeholder]) -> Option<Finding> {
    let help = if can_be_escaped(placeholders) {
        "move the code to a bundled file, or put a backslash before each such `$`"
    } else {
        "move the code to a bundled file"
    };
    let finding = report(page, placeholders, "code sample", help)?;
    Some(finding.pedantic_if(are_beyond(page, placeholders, arguments_asked_for(page))))
}

/// Whether a call with `count` arguments leaves all of `placeholders` alone. Claude Code counts from `$0`, and OpenCode
/// replaces them whether or not there are arguments.
fn are_beyond(page: &Page, placeholders: &[Placeholder], count: usize) -> bool {
    placeholders.iter().all(|(span, hosts)| {
        let number = page.file.slice(*span)[1..].parse::<usize>();
        hosts == &[Host::Claude] && number.is_ok_and(|number| number >= count)
    })
}

/// As Markdown with mathematics reads it: the next `$` on the line follows no space, and no digit follows that.
fn opens_a_formula(page: &Page, span: Span) -> bool {
    let (_, after) = line_around(&page.file.text, span);
    after.split_once('$').is_some_and(|(inside, rest)| {
        !inside.ends_with([' ', '\\']) && !rest.starts_with(|c: char| c.is_ascii_digit())
    })
}

/// Whether what follows the number makes an amount of money of it.
fn is_amount(page: &Page, span: Span) -> bool {
    let (before, after) = line_around(&page.file.text, span);
    let is_digit = |c: char| c.is_ascii_digit();
    let has_unit = |rest: &str| rest.starts_with(['k', 'K', 'M', 'B']);
    let has_more_digits = after
        .strip_prefix(['.', ',', '-', '–'])
        .is_some_and(|rest| {
            // `$1-$2` may be two arguments, but `$1-$20` and `$1-$2K` are not.
            let digits = |text: &str| text.chars().take_while(|&c| is_digit(c)).count();
            rest.strip_prefix('$').map_or(digits(rest) > 0, |other| {
                digits(other) > 1 || (digits(other) == 1 && has_unit(&other[1..]))
            })
        });
    let unit = after
        .strip_prefix(['/', ' '])
        .and_then(|rest| rest.split(|c: char| !c.is_alphanumeric()).next());
    let units = if after.starts_with('/') {
        "mo month yr year day hr hour user seat million"
    } else {
        "per million billion trillion"
    };
    // "Review $1 per the guide" names no unit.
    let is_by_the_book = after
        .strip_prefix(" per ")
        .and_then(|rest| words(rest).next())
        .is_some_and(is_stop_word);
    let is_rate = unit.is_some_and(|unit| lists(units, unit)) && !is_by_the_book;
    // Nobody counts arguments past nine, or writes one with a unit, as in `$5k`.
    let is_large = span.len() > 2 || has_unit(after);
    is_large || ((has_more_digits || is_rate) && !is_in_a_path(before, after))
}

/// As in `reports/$1/user.json` and `$1-2024.md`.
fn is_in_a_path(before: &str, after: &str) -> bool {
    let rest_of_word = after.split(char::is_whitespace).next().unwrap_or_default();
    let mut after_dots = rest_of_word.split('.').skip(1);
    before.ends_with('/') || after_dots.any(|part| part.starts_with(char::is_lowercase))
}

/// Whether the rest of the line is about money.
fn is_among_prices(page: &Page, span: Span, mention: &Mention<'_>, kind: FileKind) -> bool {
    let (before, after) = line_around(&page.file.text, span);
    let is_large = |rest: &str| rest.bytes().take_while(u8::is_ascii_digit).count() > 1;
    let mut others = before.split('$').skip(1).chain(after.split('$').skip(1));
    others.any(is_large)
        || (mention.line_has(MONEY_WORDS) && !may_take_numbered_arguments(page, kind))
}

/// Whether the code gives the placeholder a meaning of its own: a field, a query's parameter, a function's argument.
fn is_parameter(page: &Page, span: Span, mention: &Mention<'_>) -> bool {
    let is_program = mention
        .fence_language()
        .is_some_and(|language| !language.is_empty() && !lists(COMMAND_FENCES, language));
    let is_script = mention.fence_language().is_some()
        && ["#!/", "() {"]
            .iter()
            .any(|sign| mention.block_so_far().contains(sign));
    is_program || is_script || is_in_awk(page, span)
}

fn is_in_awk(page: &Page, span: Span) -> bool {
    line_around(&page.file.text, span).0.contains("awk ")
}

fn report(page: &Page, placeholders: &[Placeholder], what: &str, help: &str) -> Option<Finding> {
    let is_within_reach =
        |one: &&Placeholder| !are_beyond(page, std::slice::from_ref(one), MANY_ARGUMENTS);
    let &(first, ref hosts) = placeholders
        .iter()
        .find(is_within_reach)
        .or(placeholders.first())?;
    let more = match placeholders.len() - 1 {
        0 => String::new(),
        others => format!(", and likewise in {}", counted(others, "more place")),
    };
    let message = format!(
        "{} replace{} the `{}` of this {what} with an argument{more}",
        titles(hosts.iter().copied()),
        if hosts.len() == 1 { "s" } else { "" },
        page.file.slice(first)
    );
    let finding = Finding::new(page.at(first), message, help).about_its_text();
    Some(finding.pedantic_if(are_beyond(page, placeholders, MANY_ARGUMENTS)))
}
