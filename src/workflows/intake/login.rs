//! Whether people sign in to the application.

use super::{
    drafts::{ServiceDraft, has_no_server},
    form::Inference,
    prompt::UserPrompt,
};
use crate::workflows::stack::{Category, Codebase, Need, SignIn, Usage, mentions::Attitude};

pub fn login(workspace: &Codebase, prompt: &UserPrompt, drafts: &[ServiceDraft<'_>]) -> Inference {
    let (certain, likely) = evidence(workspace);
    let is_only_pages = has_no_server(drafts, prompt)
        && drafts.iter().all(|draft| draft.project.is_some())
        && workspace.warnings.is_empty()
        && workspace
            .used_and_planned()
            .all(|found| found.technology.store().is_none());
    match (prompt.login(), certain, likely) {
        (Some(Attitude::Stated), ..) => {
            Inference::known("Yes", "The prompt asks for accounts or sign-in.")
        }
        (Some(Attitude::Denied), None, _) => {
            Inference::known("No", "The prompt rules out accounts and sign-in.")
        }
        (Some(Attitude::Denied), Some(found), _) => {
            Inference::open("No", format!("The prompt rules out sign-in, but {found}."))
        }
        (_, Some(found), _) => Inference::known("Yes", format!("{found}.")),
        (Some(Attitude::Unsure), ..) => {
            Inference::open("Yes", "The prompt speaks of sign-in without settling it.")
        }
        (None, None, Some(found)) => Inference::open("Yes", format!("{found}.")),
        _ if prompt.says("private,personal,their own,users,members") == Some(Attitude::Stated) => {
            Inference::open(
                "Yes",
                "The prompt speaks of users or their data, but not of sign-in.",
            )
        }
        _ if prompt.rules_out_backend => Inference::open(
            "No",
            "The prompt rules out a backend, so nothing would check who signs in.",
        ),
        _ if is_only_pages => Inference::open(
            "No",
            "There is only a frontend, with no store and no sign-in page.",
        ),
        // The form has no third choice. A needless "Yes" shows in the plan, but a wrong "No" leaves private data open.
        _ => Inference::guess(
            "Yes",
            "nothing asks for sign-in or rules it out, and Yes is the safer mistake",
        ),
    }
}

/// What shows for certain that people sign in, and what only suggests it, each as a clause.
fn evidence(workspace: &Codebase) -> (Option<String>, Option<String>) {
    let find = |category: Category| {
        let mut uses = workspace.used_and_planned();
        let found = uses
            .find(|found| found.technology.category == category && found.scope == Need::Runtime);
        found.map(Usage::evidence)
    };
    if let Some(library) = find(Category::Login) {
        return (Some(format!("{library} signs users in")), None);
    }
    let tokens = find(Category::Credentials);
    let Some(SignIn { file, address }) = &workspace.sign_in else {
        let doubt = "suggests sign-in, but may only serve calls between services";
        return (None, tokens.map(|library| format!("{library} {doubt}")));
    };
    let Some(address) = address else {
        return (Some(format!("{file} is a sign-in page or route")), None);
    };
    let found = format!("{file} has `{address}`");
    let doubt = "which may be its own sign-in or another system's";
    match tokens {
        Some(library) => (Some(format!("{found}, and there is {library}")), None),
        None => (None, Some(format!("{found}, {doubt}"))),
    }
}
