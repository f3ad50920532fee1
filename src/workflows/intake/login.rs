//! Whether people sign in to the application.

use super::{form::Verdict, prompt::Prompt};
use crate::workflows::stack::{Category, Scope, SignIn, Workspace, mentions::Stance};

pub fn login(workspace: &Workspace, prompt: &Prompt) -> Verdict {
    let Evidence { certain, likely } = Evidence::of(workspace);
    match (prompt.login(), certain, likely) {
        (Some(Stance::Stated), ..) => {
            Verdict::known("Yes", "The prompt asks for accounts or sign-in.")
        }
        (Some(Stance::Denied), None, _) => {
            Verdict::known("No", "The prompt rules out accounts and sign-in.")
        }
        (Some(Stance::Denied), Some(found), _) => {
            Verdict::open("No", format!("The prompt rules out sign-in, but {found}."))
        }
        (_, Some(found), _) => Verdict::known("Yes", format!("{found}.")),
        (Some(Stance::Unsure), ..) => {
            Verdict::open("Yes", "The prompt speaks of sign-in without settling it.")
        }
        (None, None, Some(found)) => Verdict::open("Yes", format!("{found}.")),
        _ if prompt.says("private,personal,their own,users,members") == Some(Stance::Stated) => {
            Verdict::open(
                "Yes",
                "The prompt speaks of users or their data, but not of sign-in.",
            )
        }
        _ if prompt.rules_out_backend => Verdict::open(
            "No",
            "The prompt rules out a backend, so nothing would check who signs in.",
        ),
        // The form has no third choice. A needless "Yes" shows in the plan, but a wrong "No" leaves private data open.
        _ => Verdict::guess(
            "Yes",
            "nothing asks for sign-in or rules it out, and Yes is the safer mistake",
        ),
    }
}

/// What the workspace shows, each as a clause.
struct Evidence {
    certain: Option<String>,
    likely: Option<String>,
}

impl Evidence {
    fn of(workspace: &Workspace) -> Self {
        let find = |category: Category| {
            let mut uses = workspace
                .uses
                .iter()
                .chain(workspace.plan.iter().flat_map(|plan| &plan.uses));
            uses.find(|found| {
                found.technology.category == category && found.scope == Scope::Runtime
            })
            .map(|found| found.evidence())
        };
        let (certain, likely) = match (
            find(Category::Login),
            &workspace.sign_in,
            find(Category::Credentials),
        ) {
            (Some(library), ..) => (Some(format!("{library} signs users in")), None),
            (
                _,
                Some(SignIn {
                    file,
                    address: None,
                }),
                _,
            ) => (Some(format!("{file} is a sign-in page or route")), None),
            (
                _,
                Some(SignIn {
                    file,
                    address: Some(address),
                }),
                Some(library),
            ) => (
                Some(format!("{file} has `{address}`, and there is {library}")),
                None,
            ),
            (
                _,
                Some(SignIn {
                    file,
                    address: Some(address),
                }),
                None,
            ) => (
                None,
                Some(format!(
                    "{file} has `{address}`, which may be its own sign-in or another system's"
                )),
            ),
            (_, None, library) => (
                None,
                library.map(|found| {
                    format!("{found} suggests sign-in, but may only serve calls between services")
                }),
            ),
        };
        Self { certain, likely }
    }
}
