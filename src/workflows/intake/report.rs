//! What `intake` found, and what `intake --check` makes of a file.

use std::path::Path;

use serde::Serialize;

use crate::{
    check::Outcome,
    report::{ReportStyle, diagnostics, inert, json, problems},
    source::paths,
    text::phrasing::{clip, counted, thousands},
    workflows::intake::{AnswerStatus, Intake, Mode, Question, Requirements},
};

const MAX_SHOWN: usize = 20;
const MAX_ANSWER_CHARACTERS: usize = 80;
const MAX_RECOMMENDATION_CHARACTERS: usize = 56;

pub fn human(intake: &Intake, written: &Path) -> String {
    let form = &intake.requirements;
    let age = if form.mode == Mode::New {
        "New"
    } else {
        "Existing"
    };
    let mut lines = vec![format!("{age} project: {}", intake.app_type)];
    let mut questions = form.questions.iter().peekable();
    for service in &form.services {
        let root = service.root.as_deref().unwrap_or("not written yet");
        lines.push(String::new());
        lines.push(format!("{} ({}, {root})", service.id, service.role.name()));
        while let Some(question) =
            questions.next_if(|next| next.service_id.as_ref() == Some(&service.id))
        {
            lines.push(answer(question));
        }
    }
    lines.extend([String::new(), "Whole project".to_owned()]);
    lines.extend(questions.map(answer));
    if !intake.test_runners.is_empty() {
        let runners = intake.test_runners.join(", ");
        lines.push(format!("  {:<13}{runners}", "Tests"));
    }
    let is_open = |it: &&Question| it.status == AnswerStatus::NeedsInput;
    let open = form.questions.iter().filter(is_open).count();
    let inferred = counted(form.questions.len() - open, "answer");
    let open = thousands(open);
    let written = paths::display(written);
    lines.push(String::new());
    lines.push(format!(
        "Wrote {written}: {inferred} inferred, {open} left for the form."
    ));
    lines
        .iter()
        .map(|line| format!("{}\n", inert::line(line)))
        .collect()
}

fn answer(question: &Question) -> String {
    let (header, choice) = (question.header, question.recommended_choice.text());
    if question.status == AnswerStatus::Inferred {
        return format!("  {header:<13}{}", clip(&choice, MAX_ANSWER_CHARACTERS));
    }
    let worth = if question.is_guess() {
        "a guess"
    } else {
        "recommended"
    };
    let choice = clip(&choice, MAX_RECOMMENDATION_CHARACTERS);
    format!("  {header:<13}needs input ({worth}: {choice})")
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

pub fn verdict(outcome: &Outcome, file: &Path, style: ReportStyle) -> String {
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
