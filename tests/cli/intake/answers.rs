//! What `intake` answers, and what `--check` makes of each breach of the form.

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::Value;

use super::{FILE, package};
use crate::support::Project;

/// A project with these files in its folder `shop`.
fn workspace(contents: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    project.write("shop/.keep", "");
    for (path, text) in contents {
        project.write(&format!("shop/{path}"), text);
    }
    project
}

/// The command's JSON, and the file on one line, which must pass the check.
fn intake(contents: &[(&str, &str)], prompt: &str) -> (Value, String) {
    let project = workspace(contents);
    let json = project
        .run(&["intake", "shop", "--prompt", prompt, "--format", "json"])
        .json();
    let file = project.read(&format!("shop/{FILE}"));
    let file: String = file
        .lines()
        .map(|line| line.trim().replacen("\": ", "\":", 1))
        .collect();
    assert_eq!(faults(contents, &file), [""; 0], "{prompt}");
    (json, file)
}

fn written(contents: &[(&str, &str)], prompt: &str) -> Value {
    intake(contents, prompt).0["requirements"].take()
}

fn questions(contents: &[(&str, &str)], prompt: &str) -> Vec<Value> {
    serde_json::from_value(written(contents, prompt)["questions"].take()).unwrap()
}

/// A string, or a list's strings with commas between them.
fn text(value: &Value) -> String {
    match value.as_array() {
        Some(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        None => value.as_str().unwrap().to_owned(),
    }
}

fn faults(contents: &[(&str, &str)], file: &str) -> Vec<String> {
    let project = workspace(&[contents, &[(FILE, file)]].concat());
    let json = project
        .run(&["intake", "shop", "--check", "--format", "json"])
        .json();
    let findings = json["findings"].as_array().unwrap().iter();
    findings
        .map(|found| format!("{}: {}", text(&found["severity"]), text(&found["message"])))
        .collect()
}

/// Every answer but the features, with a `?` after one that needs input.
fn answers(contents: &[(&str, &str)], prompt: &str) -> String {
    let mut shown = Vec::new();
    for question in questions(contents, prompt) {
        let id = text(&question["id"]);
        let owner = id
            .strip_suffix(":language")
            .map_or(String::new(), |id| format!("{id}: "));
        let mark = if question["status"] == "inferred" {
            ""
        } else {
            "?"
        };
        if question["header"] != "Features" {
            shown.push(format!(
                "{owner}{}{mark}",
                text(&question["recommendedChoice"])
            ));
        }
    }
    shown.join(" | ")
}

#[test]
fn a_prompt_gives_only_what_it_states() {
    #[rustfmt::skip]
    let cases = [
        ("build me a TypeScript Functions API with PostgreSQL", "api: TypeScript | Blob Storage, PostgreSQL | Yes?"),
        ("A tip calculator web app — nothing needs to be saved, no accounts, no backend", "web-app: TypeScript? | React + Vite? | No datastore required | No"),
        ("A JavaScript page with no backend, database or login", "web-app: JavaScript | React + Vite? | No datastore required | No"),
        ("React frontend in TypeScript with a Python API. Users sign in and upload photos. Use Cosmos DB.", "api: Python | FastAPI? | web-app: TypeScript | React + Vite | Blob Storage, CosmosDB | Yes"),
        ("A FastAPI service with Postgres or Cosmos DB, maybe login later", "api: Python | FastAPI | PostgreSQL, CosmosDB? | Yes?"),
        ("A Django web app on SQL Server, without authentication", "api: Python | Django | Azure SQL | No"),
        ("A Vue dashboard that calls the GitHub API, with a service worker", "web-app: TypeScript? | Vue + Vite | PostgreSQL? | Yes?"),
        ("A C# worker that reads Azure Queue Storage", "worker: C# (.NET) | .NET Worker Service? | Queue Storage | Yes?"),
        ("A Go API on MongoDB", "api: TypeScript? | Express? | CosmosDB? | Yes?"),
        ("A Node.js API in TypeScript. Use Postgres, not Redis.", "api: TypeScript | Express? | PostgreSQL | Yes?"),
        ("A photo-sharing website with user accounts", "api: TypeScript? | Express? | web-app: TypeScript? | React + Vite? | Blob Storage, PostgreSQL? | Yes"),
        ("A browser-only site that resizes images. Nothing is stored.", "web-app: TypeScript? | React + Vite? | No datastore required | No?"),
        ("A React app that doesn't store anything", "web-app: TypeScript? | React + Vite | No datastore required | Yes?"),
        ("A Flask API that stores JSON documents in Cosmos DB", "api: Python | Flask | CosmosDB | Yes?"),
        ("A Flask API that stores documents in Azure Cosmos DB, no blob storage", "api: Python | Flask | CosmosDB | Yes?"),
        ("A Flask API that stores photos, no blob storage", "api: Python | Flask | Blob Storage, PostgreSQL? | Yes?"),
        ("A Flask API that stores photos in Postgres", "api: Python | Flask | Blob Storage, PostgreSQL? | Yes?"),
        ("A Flask API on Cosmos DB for PostgreSQL", "api: Python | Flask | PostgreSQL | Yes?"),
        ("A Flask API that calls the Redis Cloud billing API", "api: Python | Flask | Redis? | Yes?"),
        ("A Python Functions app with no database", "api: Python | Blob Storage | Yes?"),
    ];
    let wrong: Vec<_> = cases
        .iter()
        .map(|(prompt, expected)| (prompt, answers(&[], prompt), expected))
        .filter(|(_, found, expected)| found != **expected)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn with_no_evidence_it_says_so_and_rules_nothing_out() {
    for (contents, prompt, stores) in [
        (
            &[][..],
            "An invoice portal for our customers with a C# API",
            "PostgreSQL",
        ),
        (&[], "A Next.js blog with comments", "PostgreSQL"),
        (
            &[],
            "A Python Functions app for bookings",
            "Blob Storage, PostgreSQL",
        ),
        (
            &[("go.mod", "require github.com/gin-gonic/gin v1")],
            "",
            "PostgreSQL",
        ),
    ] {
        let questions = questions(contents, prompt);
        for (question, expected) in questions.iter().rev().zip(["Yes", stores]) {
            assert_eq!(
                [
                    text(&question["recommendedChoice"]),
                    text(&question["status"])
                ],
                [expected, "needs_input"],
                "{prompt}"
            );
            assert!(
                text(&question["rationale"]).starts_with("Could not tell: "),
                "{question:?}"
            );
        }
    }
}

#[test]
fn a_new_server_is_offered_the_language_of_the_others() {
    assert_eq!(
        answers(
            &[],
            "A C# API on Azure SQL, and a worker that sends reminders"
        ),
        "api: C# (.NET) | ASP.NET Core? | worker: C# (.NET)? | .NET Worker Service? | Azure SQL | Yes?"
    );
    assert_eq!(
        answers(&[("api/requirements.txt", "flask\nredis")], "Add a worker"),
        "api: Python | Flask | worker: Python? | No framework? | Redis | Yes?"
    );
}

#[test]
fn sign_in_that_is_written_by_hand_is_found() {
    for (packages, path, code, status, evidence) in [
        (
            "@sveltejs/kit",
            "src/routes/(auth)/login/+page.server.js",
            "",
            "inferred",
            "login/+page.server.js",
        ),
        (
            "react",
            "src/SignInPage.tsx",
            "",
            "inferred",
            "SignInPage.tsx",
        ),
        (
            "express",
            "templates/login.html",
            "",
            "inferred",
            "login.html",
        ),
        (
            "express jsonwebtoken",
            "app.js",
            "app.post('/api/sign-in', f)",
            "inferred",
            "`/api/sign-in`",
        ),
        (
            "express",
            "app.js",
            "crm.post('/login')",
            "needs_input",
            "another system's",
        ),
        (
            "express",
            "app.js",
            "// app.post('/login')\nget('https://example.org/login/')",
            "needs_input",
            "Could not",
        ),
        (
            "express",
            "cli/login.js",
            "import './login/'",
            "needs_input",
            "Could not",
        ),
        (
            "react",
            "tests/login.tsx",
            "visit('/login')",
            "needs_input",
            "no sign-in page",
        ),
        (
            "react",
            "src/pages/blog-index.tsx",
            "",
            "needs_input",
            "no sign-in page",
        ),
    ] {
        let manifest = package(packages, "", "");
        let auth = questions(&[("package.json", &manifest), (path, code)], "")
            .pop()
            .unwrap();
        assert!(
            auth["status"] == status && text(&auth["rationale"]).contains(evidence),
            "{path}: {auth:?}"
        );
    }
}

#[test]
fn a_backend_with_pages_is_more_than_an_api() {
    let app_type =
        |contents: &[(&str, &str)], prompt| intake(contents, prompt).0["app_type"].take();
    for (page, expected) in [
        ("templates/index.html", "Full-stack SSR"),
        ("static/index.html", "Static site + API"),
        ("frontend/index.html", "Static site + API"),
        ("templates/email/welcome.html", "API only"),
        ("docs/templates/index.html", "API only"),
    ] {
        assert_eq!(
            app_type(&[("requirements.txt", "flask"), (page, "")], ""),
            expected,
            "{page}"
        );
    }
    assert_eq!(app_type(&[], "A Django website"), "Full-stack SSR");
}

#[test]
fn a_folder_of_pages_beside_a_backend_is_a_frontend() {
    let contents = [
        ("api/requirements.txt", "flask"),
        ("frontend/index.html", ""),
        ("coverage/index.html", ""),
    ];
    assert_eq!(intake(&contents, "").0["app_type"], "Static site + API");
    assert_eq!(
        answers(&contents, ""),
        "api: Python | Flask | frontend: JavaScript | No framework? | No datastore required? | Yes?"
    );
}

#[test]
fn what_the_form_cannot_say_needs_input() {
    let manifest = package(
        "express mongoose jsonwebtoken",
        "",
        r#""name": "@shop/Orders_API""#,
    );
    assert_eq!(
        answers(&[("package.json", &manifest)], ""),
        "orders-api: TypeScript? | Express | CosmosDB? | Yes?"
    );
    assert_eq!(
        answers(&[("requirements.txt", "flask")], ""),
        "shop: Python | Flask | No datastore required? | Yes?"
    );
    assert_eq!(
        answers(
            &[("requirements.txt", "flask\nsqlalchemy\nflask-login")],
            ""
        ),
        "shop: Python | Flask | PostgreSQL? | Yes"
    );
    let broken = [
        ("web/package.json", &*package("vue", "vite", "")),
        ("api/package.json", "{"),
    ];
    assert_eq!(
        answers(&broken, ""),
        "web: JavaScript | Vue + Vite | PostgreSQL? | Yes?"
    );
}

#[test]
fn a_prompt_adds_to_a_workspace_and_a_contradiction_is_asked() {
    let api = [("api/requirements.txt", "fastapi\nredis")];
    assert_eq!(
        answers(&api, "Add an Angular frontend"),
        "api: Python | FastAPI | web-app: TypeScript | Angular | Redis | Yes?"
    );
    assert_eq!(
        answers(&api, "Rewrite it as a C# API without Redis"),
        "api: C# (.NET)? | FastAPI | Redis? | Yes?"
    );
}

#[test]
fn the_plan_settles_the_stores_and_can_stand_alone() {
    let plan = "## 3. Detected\n\nRedis\n\n## 5. Architecture\n\nWe chose it over Azure SQL.\n\n| Component | Azure Service | Note |\n|-|-|-|\n| Site | Static Web Apps | |\n| Orders API | Azure Functions | |\n| Data | Azure Cosmos DB | was PostgreSQL |\n| Cache | No Redis | |\n\n### Alternatives\n\n- Queue Storage\n";
    assert_eq!(
        answers(&[(".azure/plan.md", plan)], ""),
        "site: TypeScript? | React + Vite? | orders-api: TypeScript? | Blob Storage, CosmosDB | Yes?"
    );
    assert_eq!(written(&[(".azure/plan.md", plan)], "")["mode"], "NEW");
    let with_code = answers(
        &[
            (".azure/plan.md", plan),
            ("api/requirements.txt", "flask\npsycopg"),
        ],
        "",
    );
    assert_eq!(
        with_code,
        "api: Python | Flask | site: TypeScript? | React + Vite? | Blob Storage, CosmosDB | Yes?"
    );
}

#[test]
fn alternatives_are_a_question() {
    let (one, other) = (
        ("a/requirements.txt", "flask\npsycopg"),
        ("b/requirements.txt", "flask\npymssql"),
    );
    assert!(answers(&[one, other], "").ends_with("| PostgreSQL, Azure SQL | Yes?"));
    let both = [("requirements.txt", "flask\npsycopg\npymssql")];
    assert_eq!(
        answers(&both, ""),
        "shop: Python | Flask | PostgreSQL? | Yes?"
    );
    assert_eq!(
        answers(&both, "Deploy it on SQL Server"),
        "shop: Python | Flask | Azure SQL | Yes?"
    );
    let (vue, react) = (package("vue", "vite", ""), package("react", "vite", ""));
    assert_eq!(
        answers(
            &[
                ("web/package.json", &vue),
                ("web-react/package.json", &react)
            ],
            ""
        ),
        "web: JavaScript | Vue + Vite? | No datastore required | No?"
    );
}

#[test]
fn storage_clients_count_in_every_language() {
    let boto = [
        ("requirements.txt", "boto3"),
        ("app.py", "files = boto3.client('s3')"),
    ];
    assert!(answers(&boto, "").contains("Blob Storage"));
    let google = [
        ("requirements.txt", "flask"),
        ("app.py", "from google.cloud import storage"),
    ];
    assert!(answers(&google, "").contains("Blob Storage"));
    for (manifest, text) in [
        (
            "go.mod",
            "require github.com/aws/aws-sdk-go-v2/service/s3 v1",
        ),
        ("Gemfile", "gem 'aws-sdk-s3'"),
        ("pom.xml", "<artifactId>minio</artifactId>"),
        ("Cargo.toml", "azure_storage_blobs = '1'"),
        (
            "composer.json",
            r#""league/flysystem-azure-blob-storage": "3""#,
        ),
        ("requirements.txt", "django-storages[s3]"),
        ("requirements.txt", "google-cloud-storage"),
        ("go.mod", "require cloud.google.com/go/storage v1"),
        ("Cargo.toml", "google-cloud-storage = '1'"),
        ("Gemfile", "gem 'google-cloud-storage'"),
        (
            "build.gradle",
            "api 'com.google.cloud:google-cloud-storage:2'",
        ),
        ("composer.json", r#""google/cloud-storage": "1""#),
        ("package.json", &package("@google-cloud/storage", "", "")),
        ("package.json", &package("@vercel/blob", "", "")),
        (
            "A.csproj",
            r#"<Project><PackageReference Include="Google.Cloud.Storage.V1" /></Project>"#,
        ),
    ] {
        assert!(
            answers(&[(manifest, text)], "").contains("Blob Storage"),
            "{text}"
        );
    }
}

#[test]
fn the_stores_are_a_question_when_the_list_may_be_too_long_or_too_short() {
    let unused = ("compose.yaml", "services: {cache: {image: redis}}");
    assert_eq!(
        answers(&[("requirements.txt", "flask\npsycopg"), unused], ""),
        "shop: Python | Flask | PostgreSQL, Redis? | Yes?"
    );
    assert_eq!(
        answers(&[("requirements.txt", "flask\npsycopg\nboto3")], ""),
        "shop: Python | Flask | PostgreSQL? | Yes?"
    );
}

#[test]
fn a_request_about_existing_code_is_not_its_features() {
    let status = |contents| questions(contents, "An API for booking courts")[2]["status"].take();
    assert_eq!(status(&[]), "inferred");
    assert_eq!(status(&[("requirements.txt", "flask")]), "needs_input");
}

#[test]
fn ids_are_unique_whatever_the_names() {
    let named = |name: &str| package("koa", "", &format!("\"name\": \"{name}\""));
    let contents = [
        ("a/package.json", &*named("app")),
        ("b/package.json", &named("app")),
        ("c/package.json", &named("a")),
        ("注文/package.json", &named("注文")),
        ("é/package.json", &named("CaféMenu")),
    ];
    let form = written(&contents, "");
    let services = form["services"].as_array().unwrap().iter();
    let ids: Vec<_> = services.map(|service| &service["id"]).collect();
    assert_eq!(ids, ["a-2", "b", "a", "cafe-menu", "api"]);
}

#[test]
fn a_no_break_space_in_a_compose_file_hides_no_store() {
    for store in [
        "  db:\n    image:\u{A0}redis",
        "  db:\u{A0}\n    image\u{A0}: redis\u{A0}",
    ] {
        let contents = [
            ("requirements.txt", "flask"),
            ("compose.yaml", &format!("services:\n{store}\n")),
        ];
        assert_eq!(
            answers(&contents, ""),
            "shop: Python | Flask | Redis | Yes?"
        );
    }
}

#[test]
fn a_functions_app_that_is_only_described_needs_blob_storage() {
    let (_, valid) = intake(&[], "build me a TypeScript Functions API with PostgreSQL");
    let edited = valid.replace(r#""answer":["Blob Storage","#, r#""answer":["#);
    assert_eq!(
        faults(&[], &edited),
        ["error: `Blob Storage` is left out, though `api` is a Functions app"]
    );
}

#[test]
fn each_breach_is_one_finding() {
    let contents = [
        ("api/host.json", "{}"),
        ("api/requirements.txt", "redis"),
        ("web/package.json", &*package("vue", "", "")),
    ];
    let (_, valid) = intake(&contents, "");
    #[rustfmt::skip]
    let cases = [
        (r#""schemaVersion":"2""#, r#""schemaVersion":2"#, "error: `schemaVersion` is a number, not a string"),
        (r#""role":"frontend""#, r#""role":"spa""#, "error: `services[].role` is `spa`, which is not a known value"),
        (r#""id":"api:language""#, r#""id":"api:runtime""#, "error: the service `api` has no language question"),
        (r#""serviceId":"web","header":"Features""#, r#""serviceId":"web","header":"""#, "error: `web:features.header` is empty"),
        (r#""id":"auth","#, r#""id":"auth","serviceId":"api","#, "error: `auth` is shared, but has a `serviceId`"),
        (r#""questions":["#, r#""questions":[{"id":"appType"},"#, "error: `appType` may not be asked"),
        (r#""multiSelect":true"#, r#""multiSelect":false"#, "error: `multiSelect` is `false`"),
        (r#""allowFreeformInput":true,"#, "", "error: `web:framework.allowFreeformInput` is missing"),
        (r#","exclusive":true"#, "", "error: `No datastore required` is not exclusive"),
        (r#"{"label":"Yes""#, r#"{"label":"Entra ID"},{"label":"Yes""#, "error: `Entra ID` is not an option for this question"),
        (r#""answer":["Blob Storage","#, r#""answer":["#, "error: `Blob Storage` is left out, though `api` is a Functions app"),
        (r#""answer":["Blob"#, r#""answer":["No datastore required","Blob"#, "error: `answer` combines `No datastore required` with a store"),
        (r#""answer":"Python""#, r#""answer":null"#, "error: a question that is `inferred` has no answer"),
        (r#""answer":"Python""#, r#""answer":"Go""#, "error: `answer` has `Go`, which is not among the options"),
        (r#""inferred","answer":"Python""#, r#""needs_input","answer":"Python""#, "error: a question that needs input has an answer"),
        (r#""answer":"Python","rationale""#, r#""answer":"Python","reason""#, "error: the form does not read `reason`"),
        (r#""mode":"AUGMENT","#, "", "warning: `mode` is missing"),
        (r#""root":"./web"}"#, r#""root":"./web"},"#, "error: invalid JSON: trailing comma"),
    ];
    for (old, new, expected) in cases {
        assert!(valid.contains(old), "{old}");
        assert_eq!(faults(&contents, &valid.replacen(old, new, 1)), [expected]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_prompt_gives_a_file_that_passes(
        prompt in "a((no|or|without|Functions app|worker|API|Python|JavaScript|Blazor|Redis|photos|upload|saved|login|é|İ|\"|site)(, | |\\. |\n)){1,12}"
    ) {
        written(&[], &prompt);
        written(&[("host.json", "{}")], &prompt);
    }
}

#[test]
fn an_unknown_container_that_keeps_data_leaves_the_stores_open() {
    for (volume, status) in [
        ("events:/data", "needs_input"),
        ("./conf:/etc/conf", "inferred"),
    ] {
        let compose =
            format!("services:\n  events:\n    image: acme/events\n    volumes: [{volume:?}]\n");
        let questions = questions(
            &[
                ("requirements.txt", "flask\npsycopg2"),
                ("compose.yaml", &compose),
            ],
            "",
        );
        assert_eq!(questions[questions.len() - 2]["status"], status, "{volume}");
    }
}
