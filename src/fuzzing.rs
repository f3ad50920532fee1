//! What the targets in `fuzz/` run. It exists only in builds by `cargo fuzz` and in tests.

use std::path::{Path, PathBuf};

use crate::{
    author,
    catalog::{Catalog, Scope, references::ReferenceIndex},
    change::Plan,
    check::Checker,
    config::{Flags, Severity},
    report::{self, Format, ReportStyle},
    source::{Encoding, Files, SourceFile, Span, paths},
    sync::{self, Differences, Edits, Merge, Stated, Topic, words::Adjacent},
    syntax::{
        self, Document,
        yaml::{self, Node},
    },
    text::{Comparison, Wording, phrasing::on_one_line},
};

const DEFINITION: &str = "skills/review/diff-summary/SKILL.md";
const README: &str = "skills/review/diff-summary/README.md";
const PROMPT: &str = ".github/prompts/diff-summary.prompt.md";
const VALID: [(&str, &str); 3] = [
    (
        DEFINITION,
        include_str!("../fixtures/valid/skills/review/diff-summary/SKILL.md"),
    ),
    (
        README,
        include_str!("../fixtures/valid/skills/review/diff-summary/README.md"),
    ),
    (
        PROMPT,
        include_str!("../fixtures/valid/.github/prompts/diff-summary.prompt.md"),
    ),
];

/// `text` as SKILL.md: its spans are in the text, quoting keeps a value, and no rule panics.
pub fn frontmatter(text: &str) {
    if let Some(Ok(frontmatter)) = parse(text).map(|document| document.frontmatter) {
        frontmatter
            .pairs
            .iter()
            .for_each(|pair| check_node(&pair.value, text));
    }
    check_with(&[(DEFINITION, text)]);
}

/// `text` as the README: its spans are in the text and in order, and no rule panics.
pub fn markdown(text: &str) {
    if let Some(document) = parse(text) {
        let markdown = document.markdown();
        let blocks = markdown
            .blocks
            .iter()
            .flat_map(|block| [block.span, markdown.content_span(block)]);
        let links = markdown.links.iter().map(|link| link.target_span);
        blocks
            .chain(links)
            .chain(markdown.comments.iter().copied())
            .for_each(|span| check_span(span, text));
        assert!(markdown.blocks.is_sorted_by_key(|block| block.span.start));
    }
    check_with(&[(README, text)]);
}

/// `text` as the body of SKILL.md and as a script: each reference is in the text, the scan that
/// spares a parse hides none of them, CRLF gives the same ones, and no rule panics.
pub fn references(text: &str) {
    for command in syntax::shell::commands(text, Span::new(0, text.len())) {
        command
            .words
            .iter()
            .for_each(|word| check_span(word.span, text));
    }
    if let Some(document) = parse(text) {
        let index = ReferenceIndex::default();
        let paths = index.paths_where(&document, |_| true);
        assert!(paths.is_sorted_by_key(|path| path.span.start));
        for path in paths {
            assert_eq!(text.get(path.span.range()), Some(path.target.as_str()));
            check_span(path.whole, text);
        }
        for name in index.names_where(&document, |_, _| true) {
            let written = &text[name.span.range()];
            let unparsed = ReferenceIndex::default();
            assert!(
                unparsed
                    .names_where(&document, |other, _| other == written)
                    .contains(&name)
            );
        }
    }
    if !text.contains('\r') {
        assert_eq!(
            references_in(text),
            references_in(&text.replace('\n', "\r\n"))
        );
    }
    let definition = format!("{}\n{text}", VALID[0].1);
    check_with(&[
        (DEFINITION, &definition),
        ("skills/review/diff-summary/scripts/a.py", text),
        ("skills/review/diff-summary/scripts/a.ps1", text),
        ("skills/review/diff-summary/scripts/a.sh", text),
    ]);
}

/// Each path and name in `text`, with its use.
fn references_in(text: &str) -> Vec<String> {
    let Some(document) = parse(text) else {
        return Vec::new();
    };
    let index = ReferenceIndex::default();
    let mut found = Vec::new();
    for path in index.paths_where(&document, |_| true) {
        found.push(format!("{} {:?} {:?}", path.target, path.base, path.role));
    }
    for name in index.names_where(&document, |_, _| true) {
        found.push(format!("{} {:?}", &text[name.span.range()], name.naming));
    }
    found
}

/// `text` as SKILL.md or the README: fixing comes to an end, and a second run changes nothing.
pub fn fix_loop(text: &str) {
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let (root, flags) = (paths::real(scratch.path()), Flags::default());
    let spoilt = if text.starts_with("---") {
        DEFINITION
    } else {
        README
    };
    let mut start = Plan::new(&root);
    for (path, valid) in VALID {
        start.create(root.join(path), if path == spoilt { text } else { valid });
    }
    start.apply().expect("an empty folder");

    for may_guess in [false, true] {
        let fix = || {
            let catalog =
                Catalog::load_all(&Files::default(), std::slice::from_ref(&root), &flags)?
                    .remove(0);
            author::repair(catalog, &flags, may_guess)
        };
        let first = fix().expect("a catalog with one skill");
        assert!(
            first.is_complete && first.remaining.crashes.is_empty(),
            "{:?}",
            first.remaining.crashes
        );
        first.plan.apply().expect("nothing else writes here");
        assert_eq!(fix().expect("the same catalog").plan.diff(), "");
    }
}

/// `text` as each of a plugin's JSON files: its spans are in the text, serde agrees on what it accepts, and no rule panics.
pub fn json(text: &str) {
    match syntax::json::parse(text) {
        Ok(root) => check_spans(&root, text),
        Err(error) => {
            check_span(error.span, text);
            // Ours stops at a lesser depth.
            let is_deep = text.matches(['[', '{']).count() > 60;
            assert!(
                is_deep || serde_json::from_str::<serde_json::Value>(text).is_err(),
                "{}",
                error.value
            );
        }
    }
    syntax::json::without_comments(text);
    let files = [
        ".claude-plugin/plugin.json",
        ".claude-plugin/marketplace.json",
        "hooks/hooks.json",
    ];
    check_with(&files.map(|path| (path, text)));
}

/// The first line of `text` and the rest as two sentences: words are in their text,
/// and a sentence does not differ from itself.
pub fn alignment(text: &str) {
    let (left, right) = text.split_once('\n').unwrap_or((text, ""));
    let wordings = [left, right].map(Wording::of);
    for wording in &wordings {
        assert!(
            wording
                .words()
                .iter()
                .all(|word| wording.text().get(word.span.clone()).is_some())
        );
        assert!(Comparison::of(wording, wording).differences.is_empty());
    }
    let comparison = Comparison::of(&wordings[0], &wordings[1]);
    assert!((0.0..=1.0).contains(&comparison.frame) && (0.0..=1.0).contains(&comparison.overlap));
    let [(_, definition), (_, readme), _] = VALID;
    let (stated, quoted) = (
        "Does not run tests.",
        serde_json::Value::from(left).to_string(),
    );
    check_with(&[
        (DEFINITION, &definition.replacen(stated, &quoted, 1)),
        (README, &readme.replace(stated, right)),
    ]);
}

/// The first three lines of `text` as a limitation: in the base, in the README now, and in the frontmatter now.
/// The hunks rebuild the edit, no file loses a word that was added to it, and the frontmatter stays readable.
pub fn merge(text: &str) {
    const LIMITATION: &str = "Reads at most 50 files of a diff.";
    let [base, in_readme, in_frontmatter]: [String; 3] = text
        .lines()
        .take(3)
        .map(on_one_line)
        .collect::<Vec<_>>()
        .try_into()
        .unwrap_or_default();
    let mut rebuilt = base.clone();
    for hunk in sync::words::hunks(&base, &in_readme).into_iter().rev() {
        rebuilt.replace_range(hunk.range, hunk.text);
    }
    assert_eq!(rebuilt, in_readme);
    if let Some(merged) = sync::words::merge(&base, &in_frontmatter, &in_readme, Adjacent::Merge) {
        for word in added_words(&base, &in_readme).chain(added_words(&base, &in_frontmatter)) {
            assert!(merged.contains(word), "{word} is not in {merged}");
        }
    }

    let version = |declared: &str, listed: &str| {
        let definition = VALID[0].1.replacen(LIMITATION, &yaml::quote(declared), 1);
        load_with(&[
            (DEFINITION, &definition),
            (README, &VALID[1].1.replace(LIMITATION, listed)),
        ])
    };
    let (then, now) = (version(&base, &base), version(&in_frontmatter, &in_readme));
    let mut merge = Merge::new(&now, &now.skills[0], &|_| Differences::default());
    for topic in Topic::ALL {
        merge.merge_topic(topic, &Stated::of(&then.skills[0], &then), Edits::All);
    }
    assert_eq!(
        merge.skill.metadata.is_some(),
        now.skills[0].metadata.is_some()
    );
    for (slot, edited) in [
        (&merge.skill.definition, &in_frontmatter),
        (&merge.skill.readme, &in_readme),
    ] {
        let written = slot.page().map_or("", |page| &page.file.text);
        for word in added_words(&base, edited) {
            assert!(
                written.to_lowercase().contains(&word.to_lowercase()),
                "{word} is not in {written}"
            );
        }
    }
}

/// The plain words of `edited` that are nowhere in `base`.
fn added_words<'a>(base: &'a str, edited: &'a str) -> impl Iterator<Item = &'a str> {
    let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    edited
        .split(' ')
        .filter(move |word| is_plain(word) && !base.contains(word))
}

fn check_spans(node: &Node, text: &str) {
    check_span(node.span, text);
    let pairs = node
        .pairs()
        .iter()
        .flat_map(|pair| [&pair.key, &pair.value]);
    node.items()
        .iter()
        .chain(pairs)
        .for_each(|child| check_spans(child, text));
}

fn parse(text: &str) -> Option<Document> {
    Document::parse(SourceFile::new(
        PathBuf::new(),
        text.to_owned(),
        Encoding::Utf8,
    ))
    .ok()
}

fn check_span(span: Span, text: &str) {
    assert!(
        text.get(span.range()).is_some(),
        "{span:?} is not in the text"
    );
}

fn check_node(node: &Node, text: &str) {
    check_span(node.span, text);
    if let Some(value) = node.as_str() {
        let written = format!("key: {}\n", yaml::quote_if_needed(value));
        let read = yaml::parse(&written, Span::new(0, written.len()))
            .ok()
            .and_then(|parsed| parsed.root);
        assert_eq!(
            read.as_ref()
                .and_then(|root| root.get("key")?.value.as_str()),
            Some(value)
        );
    }
    node.items()
        .iter()
        .chain(node.pairs().iter().map(|pair| &pair.value))
        .for_each(|child| check_node(child, text));
}

/// The valid skill, with these files in place of its own.
fn load_with(changed: &[(&str, &str)]) -> Catalog {
    let root = paths::absolute(Path::new("/skillkit-fuzzing"));
    let mut files = Files::default();
    // The rule that reads history would start git for each input.
    for (path, text) in VALID
        .into_iter()
        .chain([("skillkit.toml", "rules.stale-readme = 'off'")])
        .chain(changed.iter().copied())
    {
        files.put(SourceFile::new(
            root.join(path),
            text.to_owned(),
            Encoding::Utf8,
        ));
    }
    let catalog =
        Scope::of(&files, &root).and_then(|scope| Catalog::load(&files, scope, &Flags::default()));
    catalog.expect("valid settings")
}

/// No rule panics on the valid skill with these files, and the report is inert.
fn check_with(changed: &[(&str, &str)]) {
    let catalog = load_with(changed);
    let outcome = Checker::new(&catalog, Severity::Advice)
        .expect("valid settings")
        .run();
    assert!(outcome.crashes.is_empty(), "{:?}", outcome.crashes);
    let shown = report::render(&outcome, Format::Human, ReportStyle { color: false });
    assert!(
        !shown.contains('\u{1b}') && !shown.contains("##["),
        "{shown}"
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_target_passes_on_the_stored_inputs() {
        let cases =
            std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/fuzz")).unwrap();
        for case in cases {
            let text = std::fs::read_to_string(case.unwrap().path()).unwrap();
            frontmatter(&text);
            markdown(&text);
            references(&text);
            fix_loop(&text);
            json(&text);
            alignment(&text);
            merge(&text);
        }
    }
}
