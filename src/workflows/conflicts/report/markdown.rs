use std::{collections::BTreeSet, fmt::Write, path::Path};

use super::features;
use crate::{
    report::inert,
    source::paths,
    syntax::markdown::{escape, escape_target},
    text::phrasing::{clip, counted},
    workflows::conflicts::{
        Analysis, Conflict, ConflictSeverity, ConflictType, IndexEntry, SIGNATURE, SpecStatement,
    },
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
        let mark = if conflict.clash.doubt.is_some() {
            " Potential"
        } else {
            ""
        };
        let title = format!(
            "[{}] [{}]{mark}",
            conflict.kind.name(),
            conflict.severity.name()
        );
        page.push_str(&numbered(at, &title, &details(conflict, analysis, &from)));
    }
    if !analysis.subjects.is_empty() {
        page.push_str("## Subjects That Most Specs Touch\n\nRead each with `skillkit conflicts --about SUBJECT`.\n\n");
        for subject in &analysis.subjects {
            _ = writeln!(
                page,
                "- {}: {} specs",
                escape(&subject.subject),
                subject.features.len()
            );
        }
        page.push('\n');
    }
    page.push_str("## Appendix: Normalized Requirements Index\n\n");
    for (
        at,
        IndexEntry {
            subject,
            action,
            constraint,
        },
    ) in &analysis.index
    {
        let statement = &analysis.statements[*at];
        let priority = statement
            .effective_priority()
            .map(|priority| format!("P{priority}"))
            .unwrap_or_default();
        let feature = statement.feature.as_deref().unwrap_or("Decision");
        let keys = [feature, subject, action, constraint, &priority].map(|key| {
            if key.is_empty() {
                "n/a".to_owned()
            } else {
                escape(key)
            }
        });
        _ = writeln!(page, "- {} — {}", keys.join(" — "), link(statement, &from));
    }
    inert::lines(&page)
}

fn summary(analysis: &Analysis, from: &Path) -> String {
    let conflicts = &analysis.conflicts;
    let count = |test: &dyn Fn(&Conflict) -> bool| {
        conflicts.iter().filter(|conflict| test(conflict)).count()
    };
    let by_type = ConflictType::all().map(|kind| {
        format!(
            "{}: {}",
            kind.name(),
            count(&|conflict| conflict.kind == kind)
        )
    });
    let by_severity = ConflictSeverity::ALL.map(|level| {
        format!(
            "{}: {}",
            level.name(),
            count(&|conflict| conflict.severity == level)
        )
    });
    let sources = || {
        conflicts
            .iter()
            .flat_map(|conflict| &conflict.clash.sources)
    };
    let decisions: Vec<String> = analysis
        .decision_files
        .iter()
        .map(|path| escape(&paths::relative(from, path)))
        .collect();
    let statements = counted(analysis.statements.len(), "statement");
    let lines = [
        format!("Total conflicts: {}", conflicts.len()),
        format!("By type: {{{}}}", by_type.join(", ")),
        format!("By severity: {{{}}}", by_severity.join(", ")),
        format!(
            "Potential: {}",
            count(&|conflict| conflict.clash.doubt.is_some())
        ),
        format!(
            "Affected features: [{}]",
            escape(&features(analysis, sources()).join(", "))
        ),
        format!("Affected files: [{}]", files(analysis, sources(), from)),
        format!(
            "Read: {statements} in {}",
            counted(analysis.spec_count, "spec")
        ),
        format!(
            "Decisions: {}",
            if decisions.is_empty() {
                "none found".to_owned()
            } else {
                decisions.join(", ")
            }
        ),
    ];
    let mut summary = String::new();
    for line in lines {
        _ = writeln!(summary, "- {line}");
    }
    for warning in &analysis.warnings {
        let line = match warning.strip_suffix("; skipped") {
            Some(cause) => format!("Skipped: {cause}"),
            None => format!("Warning: {warning}"),
        };
        _ = writeln!(summary, "- {}", escape(&line.replace('`', "")));
    }
    summary
}

fn details(conflict: &Conflict, analysis: &Analysis, from: &Path) -> Vec<String> {
    let mut lines = vec![
        format!("- Subject: {}", escape(&conflict.clash.subject)),
        format!("- Description: {}", escape(&conflict.description)),
    ];
    let [own, theirs] = conflict
        .clash
        .differences
        .each_ref()
        .map(|it| escape(&clip(&it.join(", "), MAX_QUOTE_CHARACTERS)));
    lines.push(format!("- Differences: {{{own}}} against {{{theirs}}}"));
    lines.extend(
        conflict
            .clash
            .doubt
            .iter()
            .map(|doubt| format!("- Potential because: {}", escape(doubt))),
    );
    lines.push(format!(
        "- Impacted: {}",
        escape(&features(analysis, &conflict.clash.sources).join(", "))
    ));
    lines.extend(quoted(analysis, &conflict.clash.sources, from));
    lines.push(format!(
        "- Recommendation: {}",
        escape(&conflict.recommendation)
    ));
    lines
}

/// The report of duplicates, with links from the `folder` that it is written to.
pub fn duplicates(analysis: &Analysis, folder: &Path) -> String {
    let all = &analysis.duplicates;
    let within = all
        .iter()
        .filter(|duplicate| duplicate.scope == "WithinSpec")
        .count();
    let mut page = format!(
        "# Duplicate Requirements\n\n{SIGNATURE}\n\n## Summary\n\n\
         - Total duplicates: {}\n- By scope: {{WithinSpec: {within}, AcrossSpecs: {}}}\n- Affected files: [{}]\n\n## Duplicates\n\n",
        all.len(),
        all.len() - within,
        files(
            analysis,
            all.iter().flat_map(|duplicate| &duplicate.sources),
            folder
        ),
    );
    if all.is_empty() {
        page.push_str("None found.\n");
    }
    for (at, duplicate) in all.iter().enumerate() {
        let mut lines = vec![
            format!(
                "- Canonical Requirement: {}",
                escape(&analysis.statements[duplicate.sources[0]].text)
            ),
            format!(
                "- Match: {}",
                if duplicate.is_exact {
                    "exact"
                } else {
                    "reworded"
                }
            ),
        ];
        lines.extend(quoted(analysis, &duplicate.sources, folder));
        lines.push(format!(
            "- Recommendation: {}",
            escape(&duplicate.recommendation)
        ));
        page.push_str(&numbered(
            at,
            &format!("[Scope: {}]", duplicate.scope),
            &lines,
        ));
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
    let quote = |it: &SpecStatement| {
        format!(
            "  - {}: {}",
            link(it, from),
            escape(&clip(&in_context(it), MAX_QUOTE_CHARACTERS))
        )
    };
    ["- Sources:".to_owned()]
        .into_iter()
        .chain(sources.iter().map(|&at| quote(&analysis.statements[at])))
        .collect()
}

fn link(statement: &SpecStatement, from: &Path) -> String {
    let (path, (first, last)) = (paths::relative(from, statement.path()), statement.lines());
    format!(
        "[{}]({}#L{first}-L{last})",
        escape(&path),
        escape_target(&path)
    )
}

fn files<'a>(analysis: &Analysis, sources: impl Iterator<Item = &'a usize>, from: &Path) -> String {
    let paths: BTreeSet<&Path> = sources.map(|&at| analysis.statements[at].path()).collect();
    paths
        .iter()
        .map(|path| escape(&paths::relative(from, path)))
        .collect::<Vec<_>>()
        .join(", ")
}
