//! The audit on one screen.

use std::fmt::Write;

use super::{
    host_grid::{self, HostGrid},
    model_view, wording,
};
use crate::{
    audit::{Audit, Task},
    config::Severity,
    report::{ReportStyle, abilities, inert},
    ship::Abilities,
    text::{
        phrasing::{clip, counted, thousands},
        secrets,
    },
};

const WIDTH: usize = 120;

/// The lines that the to-do list may take. It gives each task more of them when there are few.
const MAX_TASK_LINES: usize = 24;

/// The skills that get a line in the grid of hosts.
const MAX_GRID_LINES: usize = 5;
const GRID_NAME_WIDTH: usize = 28;

const BOLD: &str = "1";
const FAINT: &str = "2";

struct Screen {
    text: String,
    style: ReportStyle,
}

pub fn render(audit: &Audit<'_>, style: ReportStyle) -> String {
    let mut screen = Screen {
        text: String::new(),
        style,
    };
    if let Some(lead) = super::changes::lead(audit) {
        screen.line(BOLD, &lead.title);
        lead.lines
            .into_iter()
            .for_each(|(label, text)| screen.labelled(label, &[text]));
        screen.text.push('\n');
    }
    screen.line(BOLD, &wording::headline(audit));
    screen.tasks(audit);
    screen.text.push('\n');
    screen.models(audit);
    screen.hosts(&HostGrid::of(audit));
    for (title, counts) in audit.tallies.groups() {
        let counts: Vec<String> = counts
            .iter()
            .map(|(value, count)| format!("{value} ({})", thousands(*count)))
            .collect();
        screen.labelled(title, &counts);
    }
    let facts = audit.facts_by_rule().into_iter();
    let facts: Vec<String> = facts
        .map(|(rule, facts)| format!("{rule} ({})", thousands(facts.len())))
        .collect();
    screen.labelled(wording::FACTS_TITLE, &facts);
    if audit.rows.len() == 1 {
        screen.abilities(&audit.abilities()[0]);
    }
    for omission in wording::omissions(audit) {
        screen.line("", &omission);
    }
    if audit.fixable() > 0 {
        let (fix, findings) = (audit.commands.fix(), counted(audit.fixable(), "finding"));
        screen.whole_line("", &format!("\u{2192} `{fix}` fixes {findings}."));
    }
    if !audit.tasks.is_empty() || !audit.facts.is_empty() {
        let again = audit.commands.audit();
        screen.whole_line(FAINT, &format!("\u{2192} `{again} --output audit.html` shows every finding, and `skillkit rules RULE` explains one."));
    }
    screen.text
}

impl Screen {
    fn line(&mut self, color: &str, text: &str) {
        self.whole_line(color, &clip(&inert::line(&secrets::mask(text)), WIDTH));
    }

    /// For a line with a command, which is of no use once it is cut.
    fn whole_line(&mut self, color: &str, text: &str) {
        let masked = secrets::mask(text);
        let text = inert::line(&masked);
        _ = if self.style.color && !color.is_empty() {
            writeln!(self.text, "\u{1b}[{color}m{text}\u{1b}[0m")
        } else {
            writeln!(self.text, "{text}")
        };
    }

    fn abilities(&mut self, abilities: &Abilities) {
        let lines = abilities::lines(abilities);
        if lines.is_empty() {
            return self.line(
                "",
                "It has no tools granted, hooks, commands run at load or scripts.",
            );
        }
        self.line(BOLD, "What it can do");
        for line in lines {
            self.whole_line("", &line);
        }
    }

    /// `items` on one line, or on two if they need it.
    fn labelled(&mut self, label: &str, items: &[String]) {
        if !items.is_empty() {
            self.wrapped("", &format!("{label:12}"), &items.join(", "), 2);
        }
    }

    /// `text` on at most `most` lines, the later ones indented as far as `lead` reaches.
    fn wrapped(&mut self, color: &str, lead: &str, text: &str, most: usize) {
        let room = WIDTH - lead.chars().count();
        let cut = text
            .char_indices()
            .nth(room)
            .filter(|_| most > 1)
            .and_then(|(end, _)| text[..end].rfind(' '));
        match cut {
            Some(at) => {
                self.line(color, &format!("{lead}{}", &text[..at]));
                self.wrapped(color, &" ".repeat(WIDTH - room), &text[at + 1..], most - 1);
            }
            None => self.line(color, &format!("{lead}{text}")),
        }
    }

    fn models(&mut self, audit: &Audit<'_>) {
        let mut line =
            |color: &str, title: &str, [finds, describes, names, omits, budget]: [&str; 5]| {
                let cells = format!("{finds:>14}{describes:>11}{names:>12}{omits:>12}  {budget}");
                self.line(color, &format!("{title:24}{cells}"));
            };
        line(BOLD, model_view::TITLE, model_view::COLUMNS);
        for view in audit.catalog.host_views() {
            let cells = model_view::cells(view, audit);
            line(
                "",
                view.host.facts().title,
                cells.each_ref().map(String::as_str),
            );
        }
        for remark in model_view::remarks(audit) {
            self.whole_line("", &remark);
        }
        self.text.push('\n');
    }

    /// Nothing, if every host loads every skill.
    fn hosts(&mut self, grid: &HostGrid<'_>) {
        if grid.failing.is_empty() {
            return;
        }
        let titles: Vec<String> = grid
            .hosts
            .iter()
            .map(|host| host.facts().title.to_owned())
            .collect();
        let totals = grid.totals();
        let widths: Vec<usize> = titles
            .iter()
            .zip(&totals)
            .map(|(title, total)| title.len().max(total.len()).max("would load".len()))
            .collect();
        let mut line = |color: &str, name: &str, cells: &[String]| {
            let cells: String = cells
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("  {cell:width$}"))
                .collect();
            self.line(
                color,
                format!("{:GRID_NAME_WIDTH$}{cells}", clip(name, GRID_NAME_WIDTH)).trim_end(),
            );
        };
        line(BOLD, "Hosts", &titles);
        for row in grid.failing.iter().take(MAX_GRID_LINES) {
            line("", &row.skill.name, &host_grid::cells(&[row]));
        }
        if grid.failing.len() > MAX_GRID_LINES {
            line(
                FAINT,
                &format!(
                    "and {} more",
                    thousands(grid.failing.len() - MAX_GRID_LINES)
                ),
                &[],
            );
        }
        line("", "Skills that it can load", &totals);
        self.text.push('\n');
    }

    fn tasks(&mut self, audit: &Audit<'_>) {
        let Some(share) = MAX_TASK_LINES.checked_div(audit.tasks.len()) else {
            return;
        };
        self.text.push('\n');
        self.line(BOLD, "What to do first");
        // An example takes up to three lines. With many tasks, only the first ones get theirs.
        let with_example = MAX_TASK_LINES.saturating_sub(audit.tasks.len()) / 3;
        for (rank, task) in audit.tasks.iter().enumerate() {
            self.task(rank + 1, task, audit);
            let examples = (share.saturating_sub(1) / 3).max(usize::from(rank < with_example));
            self.examples(task, examples, audit);
        }
    }

    fn task(&mut self, rank: usize, task: &Task, audit: &Audit<'_>) {
        let color = match task.severity {
            Severity::Error => "1;31",
            Severity::Warning => "1;33",
            Severity::Advice => "1;36",
        };
        let (severity, rules) = (task.severity.name(), task.rules.join(", "));
        let fixed = wording::fixed_share(task).map(|share| format!("; {share} can be fixed"));
        let extent = wording::extent(task, audit) + &fixed.unwrap_or_default();
        let title = format!("{}: {extent} [{rules}]", task.title);
        self.wrapped(color, &format!("{rank:2}. {severity:8}"), &title, 2);
    }

    fn examples(&mut self, task: &Task, most: usize, audit: &Audit<'_>) {
        for diagnostic in task
            .findings
            .iter()
            .take(most)
            .map(|&at| &audit.outcome.diagnostics[at])
        {
            let place = wording::location(diagnostic, audit)
                .map(|place| place + ": ")
                .unwrap_or_default();
            self.wrapped(
                "",
                "    ",
                &format!("{place}{}", clip(&diagnostic.finding.message, 2 * WIDTH)),
                2,
            );
            let help = format!("      help: {}", diagnostic.finding.help);
            if help.contains("`skillkit ") {
                self.whole_line(FAINT, &help);
            } else {
                self.line(FAINT, &help);
            }
        }
        if most > 1 && task.findings.len() > most {
            self.line(
                FAINT,
                &format!(
                    "    and {}",
                    counted(task.findings.len() - most, "more finding")
                ),
            );
        }
    }
}
