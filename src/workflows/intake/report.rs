//! What `intake` found, and what `intake --check` makes of a file.

use std::path::Path;

use serde::Serialize;

use crate::{
    check::Outcome,
    report::{Style, diagnostics, inert, json, problems},
    source::paths,
    text::phrasing::{clip, counted, thousands},
    workflows::intake::{AnswerStatus, Intake, Mode, Question, Requirements},
};

const MAX_SHOWN: usize = 20;
const MAX_ANSWER_CHARACTERS: usize = 80;
const MAX_RECOMMENDATION_CHARACTERS: usize = 56;

pub fn human(intake: &Intake, written: &Path) -> String {
    let Requirements {
        mode,
        services,
        questions,
        ..
    } = &intake.requirements;
    let mut lines = vec![format!(
        "{}: {}",
        if *mode == Mode::New {
            "New project"
        } else {
            "Existing project"
        },
        intake.app_type
    )];
    let mut rest = questions.iter().peekable();
    for service in services {
        let root = service.root.as_deref().unwrap_or("not written yet");
        lines.extend([
            String::new(),
            format!("{} ({}, {root})", service.id, service.role.name()),
        ]);
        lines.extend(
            std::iter::from_fn(|| {
                rest.next_if(|question| question.service_id.as_ref() == Some(&service.id))
            })
            .map(answer),
        );
    }
    lines.extend([String::new(), "Whole project".to_owned()]);
    lines.extend(rest.map(answer));
    if !intake.test_runners.is_empty() {
        lines.push(format!(
            "  {:<13}{}",
            "Tests",
            intake.test_runners.join(", ")
        ));
    }
    let open = questions
        .iter()
        .filter(|question| question.status == AnswerStatus::NeedsInput)
        .count();
    let (inferred, open) = (counted(questions.len() - open, "answer"), thousands(open));
    lines.extend([
        String::new(),
        format!(
            "Wrote {}: {inferred} inferred, {open} left for the form.",
            paths::display(written)
        ),
    ]);
    lines
        .iter()
        .map(|line| format!("{}\n", inert::line(line)))
        .collect()
}

fn answer(question: &Question) -> String {
    let choice = question.recommended_choice.text();
    match question.status {
        AnswerStatus::Inferred => format!(
            "  {:<13}{}",
            question.header,
            clip(&choice, MAX_ANSWER_CHARACTERS)
        ),
        AnswerStatus::NeedsInput => {
            let worth = if question.is_guess() {
                "a guess"
            } else {
                "recommended"
            };
            format!(
                "  {:<13}needs input ({worth}: {})",
                question.header,
                clip(&choice, MAX_RECOMMENDATION_CHARACTERS)
            )
        }
    }
}

pub fn as_json(intake: &Intake, written: &Path) -> String {
    #[derive(Serialize)]
    struct IntakeReport<'a> {
        path: String,
        app_type: &'a str,
        test_runners: &'a [&'a str],
        requirements: &'a Requirements,
    }
    let Intake {
        requirements,
        app_type,
        test_runners,
        ..
    } = intake;
    json::render(&IntakeReport {
        path: paths::display(written),
        app_type,
        test_runners,
        requirements,
    })
}

pub fn verdict(outcome: &Outcome, file: &Path, style: Style) -> String {
    let hidden = outcome.diagnostics.len().saturating_sub(MAX_SHOWN);
    let more = if hidden == 0 {
        String::new()
    } else {
        format!(" ({hidden} not shown; `--format json` lists all)")
    };
    let last = format!(
        "Checked {}: {}{more}.",
        paths::display(file),
        problems(outcome)
    );
    format!(
        "{}{}\n",
        diagnostics(outcome.diagnostics.iter().take(MAX_SHOWN), style),
        inert::line(&last)
    )
}
