//! The services that a request asks for, and what each is to be written in.

use super::{Denied, PhraseRange, Stated, UserPrompt};
use crate::{
    text::{lists, words},
    workflows::stack::{
        Category, Runtime,
        ServiceRole::{self, Backend, Frontend, Worker},
        Technology, matches_any,
        mentions::attitude,
    },
};

const FRONTEND: &str = "frontend,front-end,front end,spa,single-page,single page,ui,web client";
/// These may as well be pages that a backend renders.
const PAGES: &str = "web app,webapp,web application,web page,webpage,website,web site,site,dashboard,portal,landing page";
const BACKEND: &str = "backend,back-end,back end,api,apis,server,web service,rest service,microservice,endpoint,endpoints,webhook";
const WORKER: &str = "worker,background job,background jobs,background processing,background service,queue processor,\
    queue consumer,scheduled job,cron job,nightly job,runs nightly,batch job";
const BACKENDS_WITH_PAGES: &str = "Django Flask Streamlit Gradio Rails Laravel ASP.NET*";
/// The words that may join a role to its language: "an API written in Python".
const WRITTEN_IN: &str = "in using with written built is on app service should be";
/// The words that part a language from the next role: "Python and a frontend".
const NEXT_THING: &str = "and with plus for that a an the app application";

impl UserPrompt {
    pub fn asks_for(&self, role: ServiceRole) -> bool {
        self.roles_asked.iter().any(|(_, asked)| *asked == role)
    }

    /// Whether it asks for pages, and names a backend framework that can render them.
    pub fn has_backend_pages(&self) -> bool {
        let renders = |known: &Technology| matches_any(BACKENDS_WITH_PAGES, known.name);
        self.says(PAGES) == Some(Stated) && self.stated().any(renders)
    }

    /// The framework that is named for `role`.
    pub fn framework(&self, role: ServiceRole) -> Option<&'static Technology> {
        let fitting = self.stated().filter(|known| role_of(known) == Some(role));
        let functions = self.stated().find(|it| role == Worker && it.is_functions());
        fitting.min_by_key(|known| known.precedence()).or(functions)
    }

    /// The one language that is named for `role`, or else for the whole application.
    pub fn language(&self, role: ServiceRole) -> Option<&'static Technology> {
        let runtime = self.framework(role).and_then(|known| known.runtime);
        let mut named = Vec::new();
        for mention in self.mentions.iter().filter(|it| it.attitude == Stated) {
            let (known, owner) = (mention.technology, self.owner_of(&mention.range));
            if known.category == Category::Language
                && (role != Frontend || runs_in_browser(known))
                && (runtime.is_none() || known.runtime == runtime)
                && owner.is_none_or(|owner| owner == role)
            {
                named.push((known, owner));
            }
        }
        // "Node.js" leaves open whether it is TypeScript, so it yields to a name that says.
        if named.iter().any(|(known, _)| runs_in_browser(known)) {
            named.retain(|(known, _)| known.name != "Node.js");
        }
        if named.iter().any(|(_, owner)| owner.is_some()) {
            named.retain(|(_, owner)| owner.is_some());
        }
        let &(first, _) = named.first()?;
        named.iter().all(|it| it.0 == first).then_some(first)
    }

    pub(super) fn find_roles(&self) -> Vec<(PhraseRange, ServiceRole)> {
        let mut found = Vec::new();
        for mention in self.mentions.iter().filter(|it| it.attitude != Denied) {
            found.extend(role_of(mention.technology).map(|role| (mention.range.clone(), role)));
        }
        let pages = if self.has_backend_pages() {
            Backend
        } else {
            Frontend
        };
        for (phrases, role) in [
            (FRONTEND, Frontend),
            (PAGES, pages),
            (BACKEND, Backend),
            (WORKER, Worker),
        ] {
            for phrase in self.find(phrases) {
                if attitude(&self.text, &phrase) == Stated && self.is_to_be_built(&phrase, role) {
                    found.push((phrase, role));
                }
            }
        }
        // "A Functions worker" is one service.
        found.retain(|(phrase, role)| *role != Backend || !self.precedes(phrase, 1, "worker"));
        found.sort_by_key(|(phrase, _)| phrase.start);
        found
    }

    /// False for "calls the weather API", "an API key" or "a service worker".
    fn is_to_be_built(&self, phrase: &PhraseRange, role: ServiceRole) -> bool {
        let follows = |count, patterns| self.follows(phrase, count, patterns);
        match role {
            Frontend => !follows(1, "azure swagger") && !follows(3, "scrape* crawl*"),
            Worker => !follows(1, "service web isolated social each every"),
            Backend if self.precedes(phrase, 1, "key keys side rendered flexible") => false,
            Backend if follows(3, "own our my new") => true,
            Backend => {
                let is_called =
                    follows(5, "call* uses using from consum* quer*") && follows(3, "the public");
                !is_called && !follows(3, "external party existing")
            }
        }
    }

    /// The role that the `language` belongs to: "a Python API", "the API in Python".
    fn owner_of(&self, language: &PhraseRange) -> Option<ServiceRole> {
        let roles = &self.roles_asked;
        let (before, after) = roles.split_at(roles.partition_point(|it| it.0.start < language.end));
        if let Some((phrase, role)) = after.first()
            && let Some(link) = self.link(language, phrase)
            && !words(&link).any(|word| lists(NEXT_THING, word))
        {
            return Some(*role);
        }
        let (phrase, role) = before.last()?;
        let link = self.link(phrase, language)?;
        words(&link)
            .all(|word| lists(WRITTEN_IN, word))
            .then_some(*role)
    }
}

fn runs_in_browser(language: &Technology) -> bool {
    language.runtime == Some(Runtime::Node) && language.name != "Node.js"
}

fn role_of(known: &Technology) -> Option<ServiceRole> {
    match known.category {
        Category::Frontend | Category::FullStack | Category::Mobile => Some(Frontend),
        Category::Backend => Some(Backend),
        Category::Worker => Some(Worker),
        _ => None,
    }
}
