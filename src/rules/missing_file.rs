use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{
    Finding, Fix,
    mention::{Mention, has, line_around},
    named_path::{Base, NamedPath, is_elsewhere, is_in_shell_block, named_paths},
};
use crate::{
    catalog::{Catalog, FileKind, LinkStatus, OpenFile, Page, Skill},
    source::paths,
    syntax::markdown::BlockKind,
    text::{has_gap, is_stand_in, lists, negates_verb, phrasing::clip, plain_words},
};

rule! {
    /// The model is told to read or run a file that the skill does not have.
    ///
    /// The rule reads paths in prose, in backticks and in shell commands; links are left to `broken-link`. A path is
    /// the skill's when it starts with `${CLAUDE_SKILL_DIR}`, `${CLAUDE_PLUGIN_ROOT}`, one of the skill's folders, or
    /// `references/`, `resources/`, `scripts/`, `assets/`, `templates/` or `examples/`. So is a Markdown file in
    /// SKILL.md that starts with `../`, or whose bare name follows "see".
    ///
    /// It passes over a path that is an example, that the skill creates, that is another skill's, that exists from the
    /// plugin's or the repository's root, or that follows `git clone` or `cd`. Where only the letter case differs, the
    /// fix is safe.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Read `references/tone.md` first.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Read `references/style.md` first.
    /// ```
    name: "missing-file", profiles: Both, each_file: check,
    kinds: &[FileKind::Skill, FileKind::Prompt, FileKind::Reference, FileKind::Agent, FileKind::Command]
}

/// Folders that skills have and projects seldom do.
const REFERENCE_FOLDERS: &str = "references reference";
/// Folders that both have, so that the words around a path must show whose it is.
const SHARED_FOLDERS: &str = "resources scripts assets templates examples";
const PROJECT_PAGES: &str =
    "README AGENTS CLAUDE GEMINI CONTRIBUTING CHANGELOG SECURITY LICENSE SKILL";

const ORDERS: &str = "see read open load consult follow run execute";
const POINTERS: &str =
    "refer check review call use using via copy reference references documented described listed";
const CREATIONS: &str = "create creates created creating write writes written writing save saves saved generate \
    generates generated produce produces output outputs add adds put place store scaffold emit emits extract move \
    split delete remove touch mkdir tee";

/// A file with this many needs reading from end to end anyway.
const MOST_PER_FILE: usize = 100;

/// A path that leads to no file as it is written.
struct Absent<'a> {
    named: NamedPath<'a>,
    /// Where it starts from.
    folder: &'a Path,
    status: LinkStatus,
}

fn check(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = file.page else {
        return Vec::new();
    };
    let mut bare: Vec<NamedPath<'_>> = (file.kind == FileKind::Skill)
        .then(|| named_paths(page, ".md"))
        .into_iter()
        .flatten()
        .collect();
    bare.retain(|path| path.target == path.name());
    let own_pages: FxHashSet<&str> = bare
        .iter()
        .filter(|path| is_own_page(page, path))
        .map(|path| path.target)
        .collect();
    let named = named_paths(page, "/").chain(bare);
    let absent: Vec<Absent<'_>> = named
        .filter_map(|named| look_up(named, &own_pages, file, skill, catalog))
        .take(MOST_PER_FILE * 10)
        .collect();

    // What one mention shows of a path holds for the others.
    let supplied: FxHashSet<&str> = absent
        .iter()
        .filter(|path| is_supplied(page, &path.named, catalog))
        .map(|path| path.named.name())
        .collect();
    let is_reported = |path: &&Absent<'_>| {
        !supplied.contains(path.named.name()) && is_needed(page, &path.named, file.kind)
    };
    let needed = absent.iter().filter(is_reported);
    let mut seen = FxHashSet::default();
    let has_fix = |path: &&Absent<'_>| matches!(path.status, LinkStatus::WrongCase { .. });
    let distinct = needed
        .filter(|path| has_fix(path) || seen.insert(path.named.target.trim_start_matches("./")));
    distinct
        .take(MOST_PER_FILE)
        .map(|path| report(page, path, skill, catalog))
        .collect()
}

/// "Read PLAN.md" may mean the user's project, but "see FORMS.md" is how a text refers to its own pages.
fn is_own_page(page: &Page, bare: &NamedPath<'_>) -> bool {
    let before = page.file.text[..bare.whole.start].trim_end_matches([' ', '`', '*', ':']);
    let is_of_project = lists(PROJECT_PAGES, bare.target.trim_end_matches(".md"));
    (before.ends_with("See") || before.ends_with(" see") || before.ends_with("(see"))
        && !is_of_project
}

fn look_up<'a>(
    named: NamedPath<'a>,
    own_pages: &FxHashSet<&str>,
    file: OpenFile<'a>,
    skill: Option<&'a Skill>,
    catalog: &'a Catalog,
) -> Option<Absent<'a>> {
    named.extension()?;
    let first = named.first();
    let folder = match named.base {
        Base::Plugin => catalog.plugin_around(file.path)?.folder(),
        Base::Skill | Base::Agreed => &skill?.folder,
        Base::Unstated => {
            let folder = &skill.filter(|_| file.kind != FileKind::Prompt)?.folder;
            // A reference page is often about the user's project, whose paths may be any.
            let is_own = lists(REFERENCE_FOLDERS, first)
                || own_pages.contains(named.target)
                || (file.kind == FileKind::Skill
                    && first == ".."
                    && named.extension() == Some("md"))
                || (file.kind == FileKind::Skill
                    && (lists(SHARED_FOLDERS, first) || catalog.has_entry(folder, first)))
                || (first == "scripts" && catalog.has_entry(folder, first));
            is_own.then_some(folder)?
        }
    };
    let (_, status) = catalog.locate(folder, named.target);
    let is_elsewhere = || {
        let is_below = |path: PathBuf| path.ends_with(named.target.trim_start_matches("./"));
        catalog.is_found_above(file.path, named.target)
            || skill
                .is_some_and(|skill| catalog.bundled_namesakes(skill, named.name()).any(is_below))
    };
    let is_present = status == LinkStatus::Found
        || (matches!(named.base, Base::Unstated | Base::Agreed) && is_elsewhere());
    (!is_present && !is_made_up(&named)).then_some(Absent {
        named,
        folder,
        status,
    })
}

fn is_made_up(named: &NamedPath<'_>) -> bool {
    has_gap(named.target) || is_stand_in(named.name().split('.').next().unwrap_or_default())
}

/// Whether this mention shows where the file comes from: the skill makes it, or another skill or a URL has it.
fn is_supplied(page: &Page, named: &NamedPath<'_>, catalog: &Catalog) -> bool {
    let mention = Mention::new(page, named.whole);
    let (before, after) = line_around(&page.file.text, named.whole);
    let is_link_label = before.rfind('[') > before.rfind(']')
        && after
            .split_once(']')
            .is_some_and(|(_, rest)| rest.starts_with(['(', '[']));
    let is_written = before.trim_end().ends_with('>')
        && !before.trim_start().starts_with('>')
        && !before.contains("->");
    // A sample's first line names the file that it is to be saved as.
    let is_caption = mention.fence_language().is_some() && lists("# // --", before.trim());
    let verb = mention
        .last_words()
        .into_iter()
        .find(|word| lists(CREATIONS, word) || is_direction(word));
    let is_created =
        verb.is_some_and(|verb| lists(CREATIONS, &verb)) && !is_listed(&mention, before);
    let has_it = |name: &str| {
        catalog
            .named(name)
            .any(|other| catalog.locate(&other.folder, named.target).1 == LinkStatus::Found)
    };
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '-';
    let is_anothers = mention.surroundings().split(|c| !is_name(c)).any(has_it);
    is_link_label || is_written || is_caption || is_created || is_anothers
}

/// Whether this mention has the model read or run the file.
fn is_needed(page: &Page, named: &NamedPath<'_>, kind: FileKind) -> bool {
    let mention = Mention::new(page, named.whole);
    let is_certain = named.base != Base::Unstated;
    if mention.fence_language().is_some() {
        let is_run = is_in_shell_block(&mention) && named.call(page).is_some();
        return is_run && (is_certain || !is_elsewhere(&mention)) && !mention.is_warned_against();
    }
    let (before, after) = line_around(&page.file.text, named.whole);
    let sentence = plain_words(&format!(
        "{} {}",
        mention.lead(),
        mention.rest_of_sentence()
    ));
    let is_doubted = [
        "would",
        "might",
        "if present",
        "if it exists",
        "if exists",
        "if available",
        "exists",
    ]
    .iter()
    .any(|doubt| has(&sentence, doubt));
    let is_foreign = [
        "repo",
        "repository",
        "upstream",
        "project's",
        "your project",
    ]
    .iter()
    .any(|place| has(&sentence, place))
        || [before, after].iter().any(|text| {
            ["` skill", "* skill", "`'s "]
                .iter()
                .any(|mark| text.contains(mark))
        });
    if is_doubted
        || mention.is_example()
        || mention.is_quoted()
        || mention.is_comment()
        || (is_foreign && !is_certain)
    {
        return false;
    }
    let words = mention.last_words();
    let is_forbidden =
        matches!(&words[..], [verb, before, ..] if lists(ORDERS, verb) && negates_verb(before));
    if is_forbidden
        && !["unless", "until", "without", "before"]
            .iter()
            .any(|proviso| has(&sentence, proviso))
    {
        return false;
    }
    let is_run = mention.is_code() && named.call(page).is_some() && !is_elsewhere(&mention);
    if kind != FileKind::Skill {
        // Other pages are often about skills or projects in general, so only a plain order counts.
        return is_certain || is_run || mention.context().is_order();
    }
    let is_directed = words.iter().any(|word| is_direction(word));
    is_certain
        || is_run
        || is_directed
        || lists(REFERENCE_FOLDERS, named.first())
        || is_listed(&mention, before)
}

fn is_direction(word: &str) -> bool {
    lists(ORDERS, word) || lists(POINTERS, word)
}

/// Whether the path is the subject of a heading, a table's cell or a list's item, or follows a label.
fn is_listed(mention: &Mention<'_>, before: &str) -> bool {
    let before = before.trim_end_matches([' ', '`', '*', '_']);
    match mention.block_kind() {
        Some(BlockKind::Row) => before.ends_with('|'),
        Some(BlockKind::Item | BlockKind::Heading(_) | BlockKind::Paragraph) => {
            (!before.contains(char::is_alphabetic)
                && mention.block_kind() != Some(BlockKind::Paragraph))
                || (before.ends_with(':')
                    && !mention
                        .last_words()
                        .iter()
                        .any(|word| lists(CREATIONS, word)))
        }
        _ => false,
    }
}

fn report(page: &Page, path: &Absent<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Finding {
    let (place, written) = (page.at(path.named.span), clip(path.named.target, 120));
    let spelt = |file: &Path| {
        format!(
            "{}{}",
            if written.starts_with("./") { "./" } else { "" },
            paths::relative(path.folder, file)
        )
    };
    if let LinkStatus::WrongCase { actual } = &path.status {
        let meant = spelt(actual);
        let fix = Fix::replace(format!("write `{meant}`"), &place, &meant);
        return Finding::new(
            place,
            format!("`{written}` differs from the file in letter case"),
            format!("write `{meant}`"),
        )
        .fix(fix);
    }
    let respelt = if let LinkStatus::Missing { nearest } = &path.status {
        nearest.clone()
    } else {
        None
    };
    let moved = skill.and_then(|skill| catalog.bundled_namesakes(skill, path.named.name()).next());
    let help = match moved.or(respelt) {
        Some(meant) => format!("did you mean `{}`?", spelt(&meant)),
        None => "add the file, or remove what sends the model to it".to_owned(),
    };
    Finding::new(place, format!("`{written}` does not exist"), help)
}
