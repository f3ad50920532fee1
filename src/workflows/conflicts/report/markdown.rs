use std::{collections::BTreeSet, fmt::Write, path::Path};

use super::features;
use crate::{
    report::inert,
    source::paths,
    syntax::markdown::{escape, escape_target},
    text::phrasing::{clip, counted},
    workflows::conflicts::{Analysis, Conflict, ConflictSeverity, ConflictType, SpecStatement},
};

const MAX_QUOTE_CHARACTERS: usize = 300;

/// The conflict report, with links from the working folder.
pub fn markdown(analysis: &Analysis) -> String {
    let from = paths::absolute(Path::new("."));
    let mut page = format!(
        "# Requirement Conflicts\n\n## Summary\n\n{}\n## Conflicts\n\n",
        summary(analysis, &from)
    );
    if analysis.conflicts.is_empty() {
        page.push_str("None found.\n\n");
    }
    for (at, conflict) in analysis.conflicts.iter().enumerate() {
        let mark = conflict.clash.doubt.map_or("", |_| " Potential");
        let (kind, severity) = (conflict.kind.name(), conflict.severity.name());
        let title = format!("[{kind}] [{severity}]{mark}");
        page.push_str(&numbered(at, &title, &details(conflict, analysis, &from)));
    }
    if !analysis.subjects.is_empty() {
        page.push_str("## Subjects That Most Specs Touch\n\nRead each with `skillkit conflicts --about SUBJECT`.\n\n");
        for phrase in &analysis.subjects {
            let specs = phrase.features.len();
            _ = writeln!(page, "- {}: {specs} specs", escape(&phrase.subject));
        }
        page.push('\n');
    }
    page.push_str("## Appendix: Normalized Requirements Index\n\n");
    for (at, entry) in &analysis.index {
        let statement = &analysis.statements[*at];
        let priority = statement
            .priority
            .map_or(String::new(), |priority| format!("P{priority}"));
        let feature = statement.feature.as_deref().unwrap_or("Decision");
        let keys = [
            feature,
            &entry.subject,
            &entry.action,
            &entry.constraint,
            &priority,
        ];
        let keys = keys.map(|key| escape(if key.is_empty() { "n/a" } else { key }));
        _ = writeln!(page, "- {} — {}", keys.join(" — "), link(statement, &from));
    }
    inert::lines(&page)
}

fn summary(analysis: &Analysis, from: &Path) -> String {
    let conflicts = &analysis.conflicts;
    let count = |test: &dyn Fn(&Conflict) -> bool| conflicts.iter().filter(|it| test(it)).count();
    let by_type =
        ConflictType::ALL.map(|kind| format!("{}: {}", kind.name(), count(&|it| it.kind == kind)));
    let by_severity = ConflictSeverity::ALL
        .map(|level| format!("{}: {}", level.name(), count(&|it| it.severity == level)));
    let sources = conflicts.iter().flat_map(|it| &it.clash.sources);
    let features = escape(&features(analysis, sources.clone()).join(", "));
    let statements = counted(analysis.statements.len(), "statement");
    let specs = counted(analysis.spec_count, "spec");
    let mut decisions = paths_from(from, analysis.decision_files.iter().map(|path| &**path));
    if decisions.is_empty() {
        decisions.push_str("none found");
    }
    let mut lines = vec![
        format!("Total conflicts: {}", conflicts.len()),
        format!("By type: {{{}}}", by_type.join(", ")),
        format!("By severity: {{{}}}", by_severity.join(", ")),
        format!("Potential: {}", count(&|it| it.clash.doubt.is_some())),
        format!("Affected features: [{features}]"),
        format!("Affected files: [{}]", files(analysis, sources, from)),
        format!("Read: {statements} in {specs}"),
        format!("Decisions: {decisions}"),
    ];
    for warning in &analysis.warnings {
        let warning = escape(&warning.replace('`', ""));
        lines.push(match warning.strip_suffix("; skipped") {
            Some(cause) => format!("Skipped: {cause}"),
            None => format!("Warning: {warning}"),
        });
    }
    format!("- {}\n", lines.join("\n- "))
}

fn details(conflict: &Conflict, analysis: &Analysis, from: &Path) -> Vec<String> {
    let clash = &conflict.clash;
    let shown = |words: &Vec<String>| escape(&clip(&words.join(", "), MAX_QUOTE_CHARACTERS));
    let [own, theirs] = clash.differences.each_ref().map(shown);
    let mut lines = vec![
        field("Subject", &clash.subject),
        field("Description", &conflict.description),
        format!("- Differences: {{{own}}} against {{{theirs}}}"),
    ];
    lines.extend(clash.doubt.map(|doubt| field("Potential because", doubt)));
    lines.push(field(
        "Impacted",
        &features(analysis, &clash.sources).join(", "),
    ));
    lines.extend(quoted(analysis, &clash.sources, from));
    lines.push(field("Recommendation", &conflict.recommendation));
    lines
}

fn field(name: &str, value: &str) -> String {
    format!("- {name}: {}", escape(value))
}

/// The report of duplicates, with links from the `folder` that it is written to.
pub fn duplicates(analysis: &Analysis, folder: &Path) -> String {
    let all = &analysis.duplicates;
    let within = all.iter().filter(|it| it.scope == "WithinSpec").count();
    let (total, across) = (all.len(), all.len() - within);
    let files = files(analysis, all.iter().flat_map(|it| &it.sources), folder);
    let mut page = format!(
        "# Duplicate Requirements\n\nWritten by `skillkit conflicts`, and replaced on each run.\n\n## Summary\n\n- Total duplicates: {total}\n\
         - By scope: {{WithinSpec: {within}, AcrossSpecs: {across}}}\n- Affected files: [{files}]\n\n## Duplicates\n\n"
    );
    if all.is_empty() {
        page.push_str("None found.\n");
    }
    for (at, group) in all.iter().enumerate() {
        let kept = &analysis.statements[group.sources[0]];
        let mut lines = vec![
            field("Canonical Requirement", &kept.text),
            field("Match", if group.is_exact { "exact" } else { "reworded" }),
        ];
        lines.extend(quoted(analysis, &group.sources, folder));
        lines.push(field("Recommendation", &group.recommendation));
        page.push_str(&numbered(at, &format!("[Scope: {}]", group.scope), &lines));
    }
    inert::lines(page.trim_end()) + "\n"
}

/// The statements `found` on `subject`, each in full, since the reader is to judge them.
pub fn about(analysis: &Analysis, subject: &str, found: &[usize]) -> String {
    let from = paths::absolute(Path::new("."));
    let mut page = format!("# Statements about {}\n\n", escape(subject));
    if found.is_empty() {
        page.push_str("None found.\n");
    }
    for (rank, statement) in (1..).zip(found.iter().map(|&at| &analysis.statements[at])) {
        let name = escape(statement.id.as_deref().unwrap_or(statement.section.name()));
        _ = writeln!(
            page,
            "{rank}. {} {name}: {}",
            link(statement, &from),
            escape(&in_context(statement))
        );
    }
    inert::lines(&page)
}

fn in_context(statement: &SpecStatement) -> String {
    statement.context().map_or_else(
        || statement.text.clone(),
        |context| format!("({context}) {}", statement.text),
    )
}

/// The list item at position `at`, with `lines` nested under it.
fn numbered(at: usize, title: &str, lines: &[String]) -> String {
    let marker = format!("{}. ", at + 1);
    let indent = format!("\n{}", " ".repeat(marker.len()));
    format!("{marker}{title}{indent}{}\n\n", lines.join(&indent))
}

fn quoted(analysis: &Analysis, sources: &[usize], from: &Path) -> Vec<String> {
    let mut lines = vec!["- Sources:".to_owned()];
    for statement in sources.iter().map(|&at| &analysis.statements[at]) {
        let quote = escape(&clip(&in_context(statement), MAX_QUOTE_CHARACTERS));
        lines.push(format!("  - {}: {quote}", link(statement, from)));
    }
    lines
}

fn link(statement: &SpecStatement, from: &Path) -> String {
    let (path, (first, last)) = (paths::relative(from, statement.path()), statement.lines());
    let (text, target) = (escape(&path), escape_target(&path));
    format!("[{text}]({target}#L{first}-L{last})")
}

fn files<'a>(analysis: &Analysis, sources: impl Iterator<Item = &'a usize>, from: &Path) -> String {
    let paths: BTreeSet<&Path> = sources.map(|&at| analysis.statements[at].path()).collect();
    paths_from(from, paths.into_iter())
}

fn paths_from<'a>(from: &Path, paths: impl Iterator<Item = &'a Path>) -> String {
    let shown = paths.map(|path| escape(&paths::relative(from, path)));
    shown.collect::<Vec<_>>().join(", ")
}
