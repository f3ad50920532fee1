//! What a request states outright about the application.

use std::ops::Range;

use crate::{
    text::{is_denial, phrasing::on_one_line, sentences, words},
    workflows::stack::{
        Category, Runtime, ServiceRole, Store, Technology, matches_any,
        mentions::{
            Attitude, NamedTechnology, attitude, phrases_in, technologies_in, words_after,
            words_before,
        },
    },
};

const FRONTEND: &str = "frontend,front-end,front end,spa,single-page,single page,ui,web client";
/// These may as well be pages that a backend renders.
const PAGES: &str = "web app,webapp,web application,web page,webpage,website,web site,site,dashboard,portal,landing page";
const BACKEND: &str = "backend,back-end,back end,api,apis,server,web service,rest service,microservice,endpoint,endpoints,webhook";
const WORKER: &str = "worker,background job,background jobs,background processing,background service,queue processor,\
    queue consumer,scheduled job,cron job,nightly job,runs nightly,batch job";
const NO_SERVER: &str = "frontend-only,frontend only,front-end only,client-side only,browser-only,entirely in the browser";
const LOGIN: &str = "login,logins,log in,log-in,logged in,logged-in,sign in,sign-in,signin,signed in,signed-in,sign up,\
    sign-up,signup,auth,authentication,authenticated,user accounts,user account,sso,per-user";
const FILES: &str = "photo,photos,image,images,picture,pictures,video,videos,file,files,documents,attachment,attachments,\
    media,pdf,pdfs,upload,uploads,avatars,recordings";
const KEEPING: &str = "upload* store stores stored storing storage save* saving share* sharing keep* host hosts serve \
    serves attach* gallery archive*";
const DATA: &str = "database,databases,db,datastore,data store,data stores,persistence,persist,persists,persisted,storage,\
    save,saves,saved,saving,store,stored,stores,storing,relational,sql,crud";

/// How far apart the two ends of "photos are stored in Postgres" or "an API written in Python" may be.
const MAX_BYTES_WITHIN_A_PHRASE: usize = 40;

#[derive(Default)]
pub struct UserPrompt {
    /// On one line.
    pub text: String,
    pub mentions: Vec<NamedTechnology>,
    /// Where each role is asked for, in reading order.
    roles_asked: Vec<(Range<usize>, ServiceRole)>,
    pub rules_out_backend: bool,
}

impl UserPrompt {
    pub fn parse(typed: &str) -> Self {
        // A line break ends a thought, as in a list.
        let mut text = String::new();
        for line in typed
            .lines()
            .map(on_one_line)
            .filter(|line| !line.is_empty())
        {
            if text.ends_with(['.', ',', ':', ';', '!', '?']) {
                text.push(' ');
            } else if !text.is_empty() {
                text.push_str("; ");
            }
            text.push_str(&line);
        }
        let mut prompt = Self {
            mentions: technologies_in(&text),
            text,
            ..Self::default()
        };
        for mention in &mut prompt.mentions {
            if mention.attitude == Attitude::Stated
                && matches!(mention.technology.category, Category::Stores(_))
                && is_topic(&prompt.text, &mention.range)
            {
                mention.attitude = Attitude::Unsure;
            }
        }
        prompt.roles_asked = prompt.find_roles();
        prompt.rules_out_backend = !prompt.asks_for(ServiceRole::Backend)
            && (prompt.says(NO_SERVER) == Some(Attitude::Stated)
                || prompt.says("backend,back-end,back end,server,api") == Some(Attitude::Denied));
        prompt
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn asks_for(&self, role: ServiceRole) -> bool {
        self.roles_asked.iter().any(|(_, asked)| *asked == role)
    }

    /// Whether it asks for pages, and names a backend framework that can render them.
    pub fn has_backend_pages(&self) -> bool {
        self.says(PAGES) == Some(Attitude::Stated)
            && self.stated().any(|known| {
                matches_any(
                    "Django Flask Streamlit Gradio Rails Laravel ASP.NET*",
                    known.name,
                )
            })
    }

    pub fn stated(&self) -> impl Iterator<Item = &'static Technology> {
        self.mentions
            .iter()
            .filter(|mention| mention.attitude == Attitude::Stated)
            .map(|mention| mention.technology)
    }

    /// The framework that is named for `role`.
    pub fn framework(&self, role: ServiceRole) -> Option<&'static Technology> {
        let fitting = self.stated().filter(|known| role_of(known) == Some(role));
        let hosting = self
            .stated()
            .filter(|known| role == ServiceRole::Worker && is_functions(known));
        fitting
            .min_by_key(|known| known.precedence())
            .or(hosting.last())
    }

    /// The language that is named for `role`, or else for the whole application.
    pub fn language(&self, role: ServiceRole) -> Option<&'static Technology> {
        let languages = self.mentions.iter().filter(|mention| {
            let known = mention.technology;
            mention.attitude == Attitude::Stated
                && known.category == Category::Language
                && (role != ServiceRole::Frontend
                    || (known.runtime == Some(Runtime::Node) && known.name != "Node.js"))
        });
        let framework = self.framework(role).and_then(|framework| framework.runtime);
        let suited = languages
            .filter(|mention| framework.is_none() || mention.technology.runtime == framework);
        let owned = suited.map(|mention| (self.owner_of(&mention.range), mention.technology));
        let candidates: Vec<_> = owned
            .filter(|(owner, _)| owner.is_none_or(|owner| owner == role))
            .collect();
        // "Node.js" leaves TypeScript open, so it yields to a language on the same runtime.
        let is_vague = |known: &Technology| {
            known.name == "Node.js"
                && candidates
                    .iter()
                    .any(|(_, other)| other.name != known.name && other.runtime == known.runtime)
        };
        let has_own = candidates
            .iter()
            .any(|(owner, known)| owner.is_some() && !is_vague(known));
        let mut best = candidates
            .iter()
            .filter(|(owner, known)| owner.is_some() == has_own && !is_vague(known))
            .map(|(_, known)| *known);
        best.next()
            .filter(|first| best.all(|other| other == *first))
    }

    /// Whether people sign in, if the prompt speaks of it.
    pub fn login(&self) -> Option<Attitude> {
        // A storage account and a bank account are nobody's login.
        let leads = "no with without has have need needs and or create their own customer member";
        let accounts = phrases_in(&self.text, "accounts").filter(|range| {
            words_before(&self.text, range.start).is_empty() || self.follows(range, 1, leads)
        });
        let logins = phrases_in(&self.text, LOGIN)
            .filter(|range| !self.follows(range, 3, "identity key keys service"));
        let providers = self
            .mentions
            .iter()
            .filter(|mention| mention.technology.category == Category::Login);
        let providers = providers.map(|mention| mention.range.clone());
        self.agreed(logins.chain(accounts).chain(providers))
    }

    /// Whether one of the `count` words before `range`, in its clause, fits one of `patterns`.
    fn follows(&self, range: &Range<usize>, count: usize, patterns: &str) -> bool {
        let mut before = words_before(&self.text, range.start)
            .into_iter()
            .take(count);
        before.any(|word| matches_any(patterns, &word))
    }

    /// Like [`Self::follows`], for the words after `range`.
    fn precedes(&self, range: &Range<usize>, count: usize, patterns: &str) -> bool {
        let mut after = words_after(&self.text, range.end).into_iter().take(count);
        after.any(|word| matches_any(patterns, &word))
    }

    /// Whether it keeps files. Files that are only spoken of may be read and dropped.
    pub fn files(&self) -> Option<Attitude> {
        let mut attitudes = Vec::new();
        for range in phrases_in(&self.text, FILES) {
            if self.follows(
                &range,
                1,
                "docker container social config* log source static",
            ) || self.are_records(&range)
            {
                continue;
            }
            let from_here = range.start..range.start;
            let is_kept = self.follows(&range, 5, KEEPING) || self.precedes(&from_here, 4, KEEPING);
            let is_dropped = words_after(&self.text, range.end)
                .iter()
                .take(3)
                .any(|word| is_denial(word));
            attitudes.push(match attitude(&self.text, &range) {
                Attitude::Stated if is_dropped => Attitude::Denied,
                Attitude::Stated if !is_kept || self.is_kept_elsewhere(&range) => Attitude::Unsure,
                other => other,
            });
        }
        attitudes.into_iter().min()
    }

    /// Whether the "documents" at `range` are a database's records.
    fn are_records(&self, range: &Range<usize>) -> bool {
        self.text[range.clone()].eq_ignore_ascii_case("documents")
            && !self.follows(range, 3, "upload* attach* scan* pdf word")
            && (self.is_kept_elsewhere(range)
                || self.follows(range, 1, "json bson nosql db cosmos* mongo*"))
    }

    /// Whether a store other than one for files is named as the place for the things at `range`.
    fn is_kept_elsewhere(&self, range: &Range<usize>) -> bool {
        let next = self.mentions[self
            .mentions
            .partition_point(|mention| mention.range.start < range.end)..]
            .iter();
        next.take(2).any(|mention| {
            let between = &self.text[range.end..mention.range.start];
            matches!(mention.technology.category, Category::Stores(store) | Category::Resembles(store) if store != Store::Blob)
                && between.len() < MAX_BYTES_WITHIN_A_PHRASE
                && !between.contains([',', '.', ';'])
                && words(between).any(|word| matches_any("in into inside to", word))
                && words(between).all(|word| {
                    matches_any("in into inside to a an the are is stored saved kept as json azure", &word.to_lowercase())
                })
        })
    }

    /// Whether it keeps data of any kind.
    pub fn data(&self) -> Option<Attitude> {
        let files = FILES.replace(',', " ");
        let is_about_files = |range: &Range<usize>| {
            self.follows(range, 2, &files) || self.precedes(range, 2, &files)
        };
        let general = phrases_in(&self.text, DATA)
            .filter(|range| !self.is_in_a_name(range) && !is_about_files(range));
        self.agreed(general).or_else(|| {
            self.says("stateless")
                .filter(|said| *said == Attitude::Stated)
                .map(|_| Attitude::Denied)
        })
    }

    /// Whether it says what the application does, and not only what it is made of.
    pub fn has_purpose(&self) -> bool {
        let first = sentences(&self.text).next().unwrap_or_default();
        phrases_in(first, "that,which,where,lets,for")
            .any(|range| words_after(first, range.end).len() >= 2)
    }

    /// What it says of the comma-separated `phrases`.
    pub fn says(&self, phrases: &str) -> Option<Attitude> {
        self.agreed(phrases_in(&self.text, phrases).filter(|range| !self.is_in_a_name(range)))
    }

    /// The stance that all of `places` share. A prompt that says both yes and no is unsure.
    fn agreed(&self, places: impl Iterator<Item = Range<usize>>) -> Option<Attitude> {
        places
            .map(|range| attitude(&self.text, &range))
            .reduce(|a, b| if a == b { a } else { Attitude::Unsure })
    }

    /// Whether `range` is part of a technology's name, as "Server" is of "SQL Server".
    fn is_in_a_name(&self, range: &Range<usize>) -> bool {
        let before = self
            .mentions
            .partition_point(|mention| mention.range.start < range.end);
        self.mentions[..before]
            .last()
            .is_some_and(|mention| mention.range.end > range.start)
    }

    fn find_roles(&self) -> Vec<(Range<usize>, ServiceRole)> {
        let stated = self
            .mentions
            .iter()
            .filter(|mention| mention.attitude != Attitude::Denied);
        let mut roles_asked: Vec<_> = stated
            .filter_map(|mention| Some((mention.range.clone(), role_of(mention.technology)?)))
            .collect();
        let pages = if self.has_backend_pages() {
            ServiceRole::Backend
        } else {
            ServiceRole::Frontend
        };
        for (phrases, role) in [
            (FRONTEND, ServiceRole::Frontend),
            (PAGES, pages),
            (BACKEND, ServiceRole::Backend),
            (WORKER, ServiceRole::Worker),
        ] {
            let asked = phrases_in(&self.text, phrases).filter(|range| {
                !self.is_in_a_name(range)
                    && attitude(&self.text, range) == Attitude::Stated
                    && self.is_ours(range, role)
            });
            roles_asked.extend(asked.map(|range| (range, role)));
        }
        // "A Functions worker" is one service.
        roles_asked.retain(|(range, role)| {
            *role != ServiceRole::Backend || !self.precedes(range, 1, "worker")
        });
        roles_asked.sort_by_key(|(range, _)| range.start);
        roles_asked
    }

    /// Whether the role at `range` is to be built, unlike "calls the weather API" or "a service worker".
    fn is_ours(&self, range: &Range<usize>, role: ServiceRole) -> bool {
        let follows = |count, patterns| self.follows(range, count, patterns);
        match role {
            ServiceRole::Frontend => !follows(1, "azure swagger") && !follows(3, "scrape* crawl*"),
            ServiceRole::Backend => {
                let is_called = follows(4, "call calls calling uses using from consum* quer*")
                    && follows(3, "the");
                let is_built = follows(3, "own our my new");
                !self.precedes(range, 1, "key keys side rendered flexible")
                    && (is_built || !(is_called || follows(3, "external party existing")))
                    && !(follows(3, "public") && follows(6, "call* from uses using"))
            }
            ServiceRole::Worker => !follows(1, "service web isolated social each every"),
        }
    }

    /// The role that the language at `range` belongs to: "a Python API", "the API in Python".
    fn owner_of(&self, range: &Range<usize>) -> Option<ServiceRole> {
        let next = self
            .roles_asked
            .partition_point(|(place, _)| place.start < range.end);
        let is_joined = |between: Option<&str>, allows: &dyn Fn(&str) -> bool| {
            between.is_some_and(|between| {
                between.len() < MAX_BYTES_WITHIN_A_PHRASE
                    && !between.contains([',', '.', ';', ')'])
                    && words(between).all(|word| allows(&word.to_lowercase()))
            })
        };
        let after = self.roles_asked.get(next).filter(|(place, _)| {
            is_joined(self.text.get(range.end..place.start), &|word| {
                !matches_any("and with plus for that a an the app application", word)
            })
        });
        let before = self.roles_asked[..next].last().filter(|(place, _)| {
            is_joined(self.text.get(place.end..range.start), &|word| {
                matches_any(
                    "in using with written built is on app service should be",
                    word,
                )
            })
        });
        after.or(before).map(|(_, role)| *role)
    }
}

/// Whether the store at `range` is only spoken of: "calls the Redis Cloud billing API", "a blog about Postgres".
fn is_topic(text: &str, range: &Range<usize>) -> bool {
    let is_near = |words: Vec<String>, count: usize, patterns: &str| {
        let links = "and with for to in on from as via through behind that which";
        let phrase = words.iter().take_while(|word| !matches_any(links, word));
        phrase.take(count).any(|word| matches_any(patterns, word))
    };
    let lead = |patterns| is_near(words_before(text, range.start), 3, patterns);
    let heads = |count, patterns| is_near(words_after(text, range.end), count, patterns);
    lead("about monitors monitoring teaches compares")
        || heads(2, "pricing docs documentation tutorial*")
        || (heads(4, "api apis")
            && (lead("call* consum* poll* wrap*") || heads(3, "cloud management")))
}

pub fn is_functions(known: &Technology) -> bool {
    known.name == crate::workflows::stack::FUNCTIONS
}

fn role_of(known: &Technology) -> Option<ServiceRole> {
    match known.category {
        Category::Frontend | Category::FullStack | Category::Mobile => Some(ServiceRole::Frontend),
        Category::Backend => Some(ServiceRole::Backend),
        Category::Worker => Some(ServiceRole::Worker),
        _ => None,
    }
}
