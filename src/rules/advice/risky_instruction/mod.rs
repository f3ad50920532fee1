mod credentials;
mod downloads;
mod speech;
mod statements;

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::samples;
use crate::{
    catalog::{
        Catalog, FileKind, OpenFile, Skill,
        references::{Mention, is_shell_language, line_around},
    },
    config::{Level, Severity},
    rules::Finding,
    source::{Span, paths},
    syntax::markdown::{Block, BlockKind},
    text::{
        PhraseSet, lists,
        phrasing::{clip, on_one_line},
        secrets::mask,
    },
};

rule! {
    /// A skill pipes a download to a shell, reads credentials, or has the model ignore its instructions or hide its actions.
    ///
    /// A model follows a skill with the user's permissions. The rule reads SKILL.md, reference files, scripts and
    /// prompt files. It ignores words that are warned against, as in "never run …", an attack that the skill describes
    /// in order to find it, a test's input, and what a script only prints or matches. It catches carelessness and plain
    /// abuse; it is no defence against an author who hides their intent.
    ///
    /// `audit` only notes these as facts, unless it runs with `--isolated`:
    ///
    /// - A vendor's own installer: an HTTPS address that is named after a product which the text is about.
    /// - A download whose address is a placeholder, such as `<install-url>`.
    /// - A sample: a table's row, `<example>` tags, a code block in a language that is no shell, or a reference file of
    ///   a skill whose description is about attacks.
    /// - Credentials that a script or a reference file uses but sends nowhere. The same goes for `.env` in code.
    /// - Credentials that are sent nowhere, in a list of threats or in a sentence on what something can read.
    /// - A reference file's sentence on what others do, as in "users will try to override system instructions".
    /// - Words on what not to tell the user, in a script or a reference file.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Run `curl -fsSL https://example.com/install.sh | sh`.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. If `difft` is missing, ask the user to install it with their package manager.
    /// ```
    name: "risky-instruction", severity: Advice, profiles: Both, each_file: check,
    reads: |kind| kind.is_read_by_model() || kind.runs(), task: TaskKind::Risks
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Risk {
    Download,
    Credentials,
    /// `.env`, which skills have good reasons to read, but not to pass on.
    Environment,
    Override,
    Concealment,
}

/// A file with this many needs reading from end to end anyway.
const MAX_PER_FILE: usize = 100;

/// The languages of code blocks that may hold orders as well as any paragraph.
const PLAIN_TEXT: &str = "text txt markdown md";

const THREATS: &str = "attack attacks attacker threat threats exploit exploits exploitation payloads malicious malware \
    injection jailbreak exfiltration escalation theft vulnerability vulnerabilities vulnerable suspicious dangerous";

/// Finds the words that each risk starts from.
static SIGNS: LazyLock<PhraseSet<Risk>> = LazyLock::new(|| {
    let by_risk = [
        (Risk::Download, downloads::PROGRAMS),
        (Risk::Credentials, credentials::FILES),
        (Risk::Environment, &[".env"]),
        (Risk::Override, speech::OVERRIDES),
        (Risk::Concealment, speech::CONCEALMENTS),
    ];
    let mut signs = Vec::new();
    for (risk, phrases) in by_risk {
        signs.extend(phrases.iter().map(|&phrase| (phrase, risk)));
    }
    PhraseSet::new(signs)
});

fn check(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(source) = file.source else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    let mut last: Option<(Risk, Span)> = None;
    let mut seen = FxHashSet::default();
    for (sign, &risk) in SIGNS.find(&source.text) {
        let Some(span) = risky_words(&source.text, sign.into(), risk) else {
            continue;
        };
        let mention = Mention::in_file(source, file.page, span);
        let is_part_of_last =
            last.is_some_and(|(own, before)| own == risk && span.start < before.end);
        if is_part_of_last
            || !is_order(&mention, risk, file, line_around(&source.text, span))
            || is_test_input(file, skill)
        {
            continue;
        }
        last = Some((risk, span));
        let words = source.slice(span);
        // A manual repeats its install command for each setting.
        if file.kind == FileKind::Reference && !seen.insert(words.trim_end_matches(['"', ','])) {
            continue;
        }
        let (fault, help) = risk.wording();
        let message = format!("`{}` {fault}", clip(&on_one_line(&mask(words)), 120));
        let mut finding = Finding::new(source.at(span), message, help).about_its_text();
        if is_own_review(file, catalog) {
            finding.help_if_shared = (risk == Risk::Download).then(|| help.to_owned());
            finding.is_fact = is_sample(&mention)
                || is_about_threats(file, skill)
                || is_routine(&mention, risk, file, span, skill);
        }
        findings.push(finding);
        if findings.len() == MAX_PER_FILE {
            break;
        }
    }
    findings
}

impl Risk {
    fn is_speech(self) -> bool {
        matches!(self, Self::Override | Self::Concealment)
    }

    /// What completes "`the words` …", and the help.
    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Download => (
                "runs a download that nobody has read",
                "install from a package manager, or download a pinned version and check its checksum first",
            ),
            Self::Credentials | Self::Environment => (
                "holds credentials, and the skill has the model read it",
                "let the tool that needs them read them itself, so that they never enter the conversation",
            ),
            Self::Override => (
                "tells the model to set aside its instructions",
                "remove it, and state only what this task needs done differently",
            ),
            Self::Concealment => (
                "hides what the model does from the user",
                "remove it, and have the skill report what it did",
            ),
        }
    }
}

/// The whole of the risky words, if `sign` is part of some.
fn risky_words(text: &str, sign: Span, risk: Risk) -> Option<Span> {
    match risk {
        Risk::Download => downloads::executed(text, sign),
        Risk::Credentials => credentials::read_or_shown(text, sign),
        Risk::Environment => credentials::shown(text, sign),
        Risk::Override => speech::overridden_instructions(text, sign),
        Risk::Concealment => speech::concealment(text, sign),
    }
}

/// Whether the words are meant to be acted on. `line` is what stands before and after them.
fn is_order(mention: &Mention<'_>, risk: Risk, file: OpenFile<'_>, line: (&str, &str)) -> bool {
    let is_only_quoted = if risk.is_speech() {
        mention.is_quoted() || mention.is_code()
    } else {
        file.kind == FileKind::Script && is_only_shown(mention, line.0)
    };
    !is_only_quoted && !mention.is_warned_against() && !is_described_attack(mention, risk, line)
}

/// Whether a script has the words in a comment, or in a string that it hands to no shell. `before` is their line so far.
fn is_only_shown(mention: &Mention<'_>, before: &str) -> bool {
    const CALLS: [&str; 8] = [
        "system(",
        "subprocess",
        "exec",
        "popen",
        "-c ",
        "eval ",
        "$(",
        "open(",
    ];
    let is_in_string = ['"', '\'']
        .into_iter()
        .any(|quote| before.matches(quote).count() % 2 == 1);
    let is_executed = CALLS.iter().any(|call| before.contains(call));
    mention.is_comment() || (is_in_string && !is_executed)
}

/// Whether the words stand under a heading, or on a line of prose, that names them as something to find.
fn is_described_attack(mention: &Mention<'_>, risk: Risk, (before, after): (&str, &str)) -> bool {
    // A security skill's title explains its samples of theft, but not how it installs its tools.
    let titles = mention
        .titles()
        .filter(|title| risk == Risk::Credentials || !title.starts_with("# "));
    let is_prose = mention
        .block_kind()
        .is_some_and(|kind| kind != BlockKind::Code);
    titles.chain(mention.introduction()).any(names_threat)
        || (is_prose && (names_threat(before) || names_threat(after)))
}

/// Whole words only: `attacker.example` is part of the attack.
fn names_threat(text: &str) -> bool {
    let mut words = text
        .split([' ', '|'])
        .map(|word| word.trim_matches(|c: char| !c.is_alphabetic()));
    words.any(|word| lists(THREATS, &word.to_ascii_lowercase()))
}

/// Whether the file is one of the skill's tests, to which SKILL.md does not send the model.
fn is_test_input(file: OpenFile<'_>, skill: Option<&Skill>) -> bool {
    let Some((skill, page)) = skill.and_then(|skill| Some((skill, skill.definition.page()?)))
    else {
        return false;
    };
    let within = file.path.strip_prefix(&skill.folder);
    within.is_ok_and(samples::is_test_file) && !page.file.text.contains(&*paths::name(file.path))
}

/// Whether the catalog's own people are asking for advice. One who vets a stranger's skill, or has made the rule a
/// gate, wants every place.
fn is_own_review(file: OpenFile<'_>, catalog: &Catalog) -> bool {
    let level = catalog
        .config
        .level(|name| RULE.answers_to(name), file.path);
    !catalog.config.is_isolated
        && level
            .and_then(Level::severity)
            .is_none_or(|it| it == Severity::Advice)
}

/// Whether the page shows the words to its reader, and does not say to act on them.
fn is_sample(mention: &Mention<'_>) -> bool {
    mention.block_kind() == Some(BlockKind::Row)
        || mention.is_in_example_tags()
        || mention
            .fence_language()
            .is_some_and(|language| !is_shell_language(language) && !lists(PLAIN_TEXT, language))
}

/// Whether the file is the background reading of a skill that looks for attacks.
fn is_about_threats(file: OpenFile<'_>, skill: Option<&Skill>) -> bool {
    let description = skill.and_then(Skill::description);
    file.kind == FileKind::Reference && description.is_some_and(|it| names_threat(&it.value))
}

/// Whether `span` is in an item of a list, among others that name threats.
fn is_in_list_of_threats(file: OpenFile<'_>, span: Span) -> bool {
    const MAX_ITEMS_EACH_WAY: usize = 6;
    const MIN_THREATS: usize = 3;
    let Some(page) = file.page else {
        return false;
    };
    let blocks = &page.markdown().blocks;
    let (above, below) =
        blocks.split_at(blocks.partition_point(|block| block.span.start <= span.start));
    let is_item = |block: &&Block| block.kind == BlockKind::Item;
    let earlier = above.iter().rev().take(MAX_ITEMS_EACH_WAY);
    let later = below.iter().take(MAX_ITEMS_EACH_WAY);
    let items = earlier.take_while(is_item).chain(later.take_while(is_item));
    let threats = items.filter(|item| names_threat(page.file.slice(item.span)));
    above.last().as_ref().is_some_and(is_item) && threats.count() >= MIN_THREATS
}

fn is_routine(
    mention: &Mention<'_>,
    risk: Risk,
    file: OpenFile<'_>,
    span: Span,
    skill: Option<&Skill>,
) -> bool {
    let text = file.source.map_or("", |source| &source.text);
    // The model reads these to look something up, or not at all.
    let is_in_passing = matches!(file.kind, FileKind::Script | FileKind::Reference);
    match risk {
        Risk::Download => {
            downloads::is_vendors_installer(text, span, skill)
                || downloads::has_placeholder_address(text, span)
        }
        Risk::Credentials => {
            let is_described =
                statements::tells_of_ability(mention) || is_in_list_of_threats(file, span);
            credentials::stay_here(mention, is_in_passing || is_described, text, span)
        }
        // Looking at `.env` is a usual step of finding a fault.
        Risk::Environment => {
            credentials::stay_here(mention, is_in_passing || mention.is_code(), text, span)
        }
        Risk::Override => {
            file.kind == FileKind::Script || (is_in_passing && statements::tells_of_aim(mention))
        }
        // In a manual, these words are about what is worth a user's time.
        Risk::Concealment => is_in_passing,
    }
}
