//! Layouts modelled on public repositories, cut down to what decides the result.

use std::path::Path;

use super::*;
use crate::source::{Encoding, SourceFile};

const ROOT: &str = if cfg!(windows) {
    r"C:\no-such-folder\shop"
} else {
    "/no-such-folder/shop"
};

/// A workspace that exists only in the overlay.
fn files(contents: &[(&str, &str)]) -> Files {
    let mut files = Files::default();
    for (path, text) in contents {
        files.put(SourceFile::new(
            Path::new(ROOT).join(path),
            (*text).to_owned(),
            Encoding::Utf8,
        ));
    }
    files
}

pub fn scan(contents: &[(&str, &str)]) -> Codebase {
    Codebase::scan(&files(contents), Path::new(ROOT))
}

/// A package.json with the space-separated `dependencies` and `development` ones, and any `other` keys.
pub fn package(dependencies: &str, development: &str, other: &str) -> String {
    let map = |names: &str| {
        names
            .split_whitespace()
            .map(|name| format!("\"{name}\": \"1\""))
            .collect::<Vec<_>>()
            .join(",")
    };
    let comma = if other.is_empty() { "" } else { "," };
    format!(
        r#"{{"dependencies": {{{}}}, "devDependencies": {{{}}}{comma}{other}}}"#,
        map(dependencies),
        map(development)
    )
}

pub fn csproj(sdk: &str, properties: &str, packages: &str) -> String {
    let references: String = packages
        .split_whitespace()
        .map(|name| format!("<PackageReference Include=\"{name}\" />"))
        .collect();
    format!(
        "<Project Sdk=\"{sdk}\"><PropertyGroup>{properties}</PropertyGroup><ItemGroup>{references}</ItemGroup></Project>"
    )
}

/// Each service as "folder role language framework".
fn services(workspace: &Codebase) -> Vec<String> {
    let describe = |service: &Service| {
        let project = &workspace.projects[service.project];
        let (language, framework) = (
            project.language,
            service.framework.as_ref().map(|found| found.technology),
        );
        let [language, framework] =
            [language, framework].map(|known| known.map_or("?", |known| known.name));
        format!(
            "{} {} {language} {framework}",
            paths::relative(&workspace.root, &project.folder),
            service.role.name()
        )
    };
    workspace.services.iter().map(describe).collect()
}

fn stores(workspace: &Codebase) -> Vec<&'static str> {
    let is_used = |store: &Store| {
        workspace.uses.iter().any(|found| {
            found.technology.category == Category::Stores(*store) && found.scope == Need::Runtime
        })
    };
    Store::ALL
        .into_iter()
        .filter(is_used)
        .map(Store::label)
        .collect()
}

#[test]
fn a_monorepos_libraries_lend_their_stores_and_are_no_services() {
    let workspace = scan(&[
        ("package.json", &package("", "turbo typescript", "")),
        ("pnpm-workspace.yaml", "packages: [apps/*, packages/*]"),
        (
            "apps/site/package.json",
            &package(
                "next react @shop/auth @shop/db",
                "",
                r#""scripts": {"start": "next start"}"#,
            ),
        ),
        ("apps/site/tsconfig.json", "{}"),
        (
            "apps/mail/package.json",
            &package("express react", "typescript ioredis", ""),
        ),
        (
            "packages/auth/package.json",
            &package("next next-auth react", "", r#""name": "@shop/auth""#),
        ),
        (
            "packages/ui/package.json",
            &package("", "react vite", r#""peerDependencies": {"react": "1"}"#),
        ),
        (
            "packages/db/package.json",
            &package("@prisma/client", "", r#""name": "@shop/db""#),
        ),
        (
            "packages/db/prisma/schema.prisma",
            "datasource db {\n  provider = \"postgresql\"\n}",
        ),
        (
            "packages/server-utils/package.json",
            &package("@types/pg @opentelemetry/instrumentation-redis", "", ""),
        ),
        ("skills/draw/SKILL.md", ""),
        ("skills/draw/scripts/package.json", ""),
        ("examples/chat/package.json", &package("koa redis", "", "")),
        (
            "apps/site/node_modules/x/package.json",
            &package("express mssql", "", ""),
        ),
    ]);
    assert_eq!(
        services(&workspace),
        [
            "apps/mail backend TypeScript Express",
            "apps/site frontend TypeScript Next.js"
        ]
    );
    assert_eq!(
        (stores(&workspace), workspace.warnings.len()),
        (vec!["PostgreSQL"], 0)
    );
}

#[test]
fn a_solution_has_services_but_not_its_host_libraries_or_tests() {
    let (plain, web) = ("Microsoft.NET.Sdk", "Microsoft.NET.Sdk.Web");
    let workspace = scan(&[
        ("Shop.sln", ""),
        (
            "src/Basket.API/Basket.API.csproj",
            &csproj(web, "", "Aspire.StackExchange.Redis"),
        ),
        (
            "src/Client/Client.csproj",
            &csproj("Microsoft.NET.Sdk.BlazorWebAssembly", "", ""),
        ),
        (
            "src/Data/Data.csproj",
            &csproj(plain, "", "Npgsql.EntityFrameworkCore.PostgreSQL"),
        ),
        (
            "src/Host/Host.csproj",
            &csproj(
                "Aspire.AppHost.Sdk/13.0.0",
                "<OutputType>Exe</OutputType>",
                "",
            ),
        ),
        (
            "src/Mailer/Mailer.csproj",
            &csproj("Microsoft.NET.Sdk.Worker", "", ""),
        ),
        (
            "src/PaymentProcessor/PaymentProcessor.csproj",
            &csproj(web, "", ""),
        ),
        (
            "src/Phone/Phone.csproj",
            &csproj(
                plain,
                "<OutputType>Exe</OutputType><UseMaui>true</UseMaui>",
                "",
            ),
        ),
        (
            "src/Specs/Specs.csproj",
            &csproj(web, "", "xunit Microsoft.Data.SqlClient"),
        ),
    ]);
    let expected = [
        "src/Basket.API backend C# ASP.NET Core",
        "src/Client frontend C# Blazor",
        "src/Mailer worker C# .NET Worker Service",
        "src/PaymentProcessor worker C# ASP.NET Core",
    ];
    assert_eq!(services(&workspace), expected);
    assert_eq!(
        (
            stores(&workspace),
            names_of(&workspace.uses, Category::Tests)
        ),
        (vec!["PostgreSQL", "Redis"], vec!["xUnit"])
    );
}

#[test]
fn every_python_manifest_is_read() {
    for (path, text) in [
        (
            "pyproject.toml",
            "[project]\nname = 'x'\ndependencies = ['Flask>=3', 'psycopg2_binary']\n[dependency-groups]\ndev = ['redis', {include-group = 'a'}]",
        ),
        (
            "pyproject.toml",
            "[tool.poetry.dependencies]\nflask = '3'\nsqlalchemy = {extras = ['asyncpg']}\n[tool.poetry.group.dev.dependencies]\nredis = '5'",
        ),
        (
            "Pipfile",
            "[packages]\nflask = '*'\nasyncpg = '*'\n[dev-packages]\nredis = '*'",
        ),
        (
            "setup.py",
            "setup(install_requires=['flask[async]', \"asyncpg\"], tests_require=['redis'])",
        ),
        (
            "setup.cfg",
            "[options]\ninstall_requires =\n    flask\n    asyncpg\n[options.extras_require]\n    redis",
        ),
        (
            "requirements/base.txt",
            "-r base.txt\r\nflask ; python_version > '3'\r\n# redis\r\npsycopg[pool] @ https://example.org/p.zip",
        ),
        (
            "requirements.txt",
            "asyncpg==1 \\\n  --hash=sha256:0\n  # via -r requirements.in\nflask==3\n  # via\n  #   -r requirements.in\nredis==5\n  # via limits",
        ),
        (
            "requirements.txt",
            "# uv export -o requirements.txt\nasyncpg==1\n  # via shop\nflask==3\n  # via shop",
        ),
    ] {
        let workspace = scan(&[(path, text)]);
        assert_eq!(
            (services(&workspace), stores(&workspace)),
            (
                vec![". backend Python Flask".to_owned()],
                vec!["PostgreSQL"]
            ),
            "{text}"
        );
    }
}

#[test]
fn compose_adds_stores_and_services_that_no_framework_shows() {
    let compose = "x-app: &app\n  build: {context: ., dockerfile: vote/Dockerfile}\nservices:\n  vote:\n    <<: *app\n    command: gunicorn --workers 2 -k uvicorn.workers.UvicornWorker\n  jobs:\n    <<: *app\n    command: [celery, worker]\n  worker: {build: ./tally}\n  proxy: {build: ./nginx}\n  feed: {build: ./feed}\n  db: {image: 'localhost:5000/postgres:16'}\n  admin: {image: rediscommander/redis-commander}\n  sql: {image: mcr.microsoft.com/mssql/server, profiles: [extra]}\n";
    let workspace = scan(&[
        ("compose.yaml", compose),
        ("feed/main.py", ""),
        ("nginx/Dockerfile", ""),
        ("vote/requirements.txt", "django\ncelery"),
        (
            "tally/Tally.csproj",
            &csproj("Microsoft.NET.Sdk", "<OutputType>Exe</OutputType>", ""),
        ),
    ]);
    assert_eq!(
        services(&workspace),
        [
            "feed backend Python ?",
            "tally worker C# ?",
            "vote backend Python Django",
            "vote worker Python Celery"
        ]
    );
    assert_eq!(stores(&workspace), ["PostgreSQL"]);
}

#[test]
fn a_container_that_runs_once_is_no_service() {
    for (settings, is_job) in [
        ("profiles: [once]", true),
        ("restart: 'no'", true),
        ("restart: 'no'}\n  db: {image: x, depends_on: [fill]", true),
        (
            "init: true}\n  db: {image: x, depends_on: {fill: {condition: service_completed_successfully}}",
            true,
        ),
        ("profiles: [full], ports: ['80:80']", false),
        ("profiles: [full], command: run worker", false),
    ] {
        let compose = format!(
            "services:\n  shop: {{build: ./shop}}\n  fill: {{build: ./fill, {settings}}}\n"
        );
        let workspace = scan(&[
            ("compose.yaml", &compose),
            ("shop/requirements.txt", "flask"),
            ("fill/requirements.txt", "requests"),
            ("fill/Dockerfile", ""),
        ]);
        assert_eq!(
            (workspace.services.len(), workspace.left_out.len()),
            if is_job { (1, 1) } else { (2, 0) },
            "{settings}"
        );
    }
}

#[test]
fn functions_are_known_by_their_host_and_bindings() {
    let workspace = scan(&[
        ("package.json", &package("lit", "vite", "")),
        ("index.html", ""),
        ("api/host.json", "{ // comments are allowed\n}"),
        (
            "api/local.settings.json",
            r#"{"Values": {"FUNCTIONS_WORKER_RUNTIME": "python"}}"#,
        ),
        (
            "api/function_app.py",
            "@app.queue_trigger(arg_name='m')\n# @app.sql_input()\n",
        ),
    ]);
    assert_eq!(
        services(&workspace),
        [
            ". frontend JavaScript Lit",
            "api backend Python Azure Functions"
        ]
    );
    assert_eq!(stores(&workspace), ["Queue Storage"]);
}

#[test]
fn one_manifest_can_hold_two_services_or_only_repeat_another() {
    let both = scan(&[(
        "package.json",
        &package("express react", "vite typescript", ""),
    )]);
    assert_eq!(
        services(&both),
        [
            ". backend TypeScript Express",
            ". frontend TypeScript React"
        ]
    );
    let express = package("express", "", "");
    assert_eq!(
        services(&scan(&[
            ("package.json", &express),
            ("server/package.json", &express)
        ])),
        ["server backend JavaScript Express"]
    );
    let nested = scan(&[
        ("package.json", &express),
        ("src/index.js", ""),
        ("server/package.json", &express),
    ]);
    assert_eq!(services(&nested).len(), 2);
    let linted = scan(&[
        ("package.json", &package("", "biome", "")),
        ("Gemfile", "gem 'rails'"),
        ("Dockerfile", ""),
    ]);
    assert_eq!(services(&linted), [". backend Ruby Rails"]);
    let application = r#"{"projectType": "application"}"#;
    let nx = scan(&[
        (
            "package.json",
            &package("@angular/core @nestjs/core", "typescript", ""),
        ),
        ("nx.json", "{}"),
        ("apps/api/project.json", application),
        ("apps/api-e2e/project.json", application),
        ("apps/store/project.json", application),
        ("apps/store/src/index.html", ""),
    ]);
    assert_eq!(
        services(&nx),
        [
            "apps/api backend TypeScript NestJS",
            "apps/store frontend TypeScript Angular"
        ]
    );
}

#[test]
fn a_package_is_a_service_only_if_something_serves_or_starts_it() {
    for (packages, script, is_service) in [
        ("react", r#""dev": "email dev""#, false),
        ("vue webpack", r#""dev": "webpack --watch""#, false),
        ("vue vite", r#""dev": "vite build --watch""#, false),
        ("react next", r#""start": "email start""#, false),
        ("express", r#""build": "tsc""#, false),
        ("vue webpack", r#""dev": "webpack serve""#, true),
        ("react vite", r#""dev": "vite --host""#, true),
        ("gatsby", r#""develop": "gatsby develop""#, true),
    ] {
        let manifest = package(packages, "", &format!(r#""scripts": {{{script}}}"#));
        let workspace = scan(&[
            ("api/requirements.txt", "flask"),
            ("ui/package.json", &manifest),
        ]);
        assert_eq!(
            (workspace.services.len() == 2, workspace.left_out.is_empty()),
            (is_service, is_service),
            "{script}"
        );
    }
}

#[test]
fn a_frontend_that_only_depends_on_a_servers_framework_is_no_backend() {
    for (script, source, count) in [
        ("vite", "src/main.tsx", 1),
        ("vite", "server/index.ts", 2),
        ("vite & tsx main.ts", "main.ts", 2),
    ] {
        let scripts = format!(r#""scripts": {{"dev": "{script}"}}"#);
        let manifest = package("react hono", "vite", &scripts);
        let workspace = scan(&[
            ("package.json", &manifest),
            ("index.html", ""),
            (source, ""),
        ]);
        assert_eq!(workspace.services.len(), count, "{script}, {source}");
    }
}

#[test]
fn a_next_site_is_static_if_its_settings_export_it() {
    for (line, is_exported) in [("output: 'export',", true), ("// output: 'export',", false)] {
        let (manifest, settings) = (
            package("next", "", ""),
            format!("export default {{\n  {line}\n}}"),
        );
        let workspace = scan(&[("package.json", &manifest), ("next.config.mjs", &settings)]);
        assert_eq!(workspace.projects[0].is_exported, is_exported, "{line}");
    }
}

#[test]
fn a_phone_app_is_a_frontend_only_if_it_is_deployed() {
    let manifest = ("app/pubspec.yaml", "dependencies:\n  flutter:\n");
    assert_eq!(services(&scan(&[manifest])), [""; 0]);
    let deployed = scan(&[manifest, ("app/Dockerfile", "FROM nginx")]);
    assert_eq!(services(&deployed), ["app frontend Dart Flutter"]);
}

#[test]
fn a_malformed_manifest_is_named_and_the_rest_is_read() {
    let deep = "<a>".repeat(100_000);
    for (path, text) in [
        ("a/package.json", "{\"name\": "),
        ("a/package.json", "[]"),
        ("a/package.json", "{\"dependencies\": [\"express\"]}"),
        ("a/pyproject.toml", "[project"),
        ("a/requirements.txt", "<<<<<<< HEAD\nflask"),
        ("a/A.csproj", "<Project>"),
        ("a/A.csproj", &deep),
        ("a/host.json", "{"),
        ("compose.yaml", "services: ["),
    ] {
        let workspace = scan(&[(path, text), ("b/requirements.txt", "flask")]);
        assert_eq!(services(&workspace), ["b backend Python Flask"], "{path}");
        assert!(
            workspace.warnings.len() == 1
                && workspace
                    .warnings
                    .iter()
                    .all(|warning| warning.contains(path)),
            "{:?}",
            workspace.warnings
        );
        assert_eq!(workspace.detected_files, ["b/requirements.txt"]);
    }
}

#[test]
fn the_table_is_consistent() {
    for (index, known) in known::TECHNOLOGIES.iter().enumerate() {
        assert_eq!(known.precedence(), index, "{} is there twice", known.name);
        assert_eq!(known.packages, known.packages.to_lowercase());
    }
    assert!(
        known::MARKER_FILES
            .iter()
            .all(|(_, name)| Technology::named(name).is_some())
    );
}
