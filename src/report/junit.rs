//! JUnit XML: a test case for each finding, and a passing one for each skill that has none.

use std::{path::Path, time::Duration};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use rustc_hash::{FxHashMap, FxHashSet};

use super::inert;
use crate::{
    catalog::SkillId,
    check::{Diagnostic, Outcome},
    source::paths,
};

pub fn render(outcome: &Outcome) -> String {
    let mut suite = TestSuite::new("skillkit");
    let mut repeats: FxHashMap<String, usize> = FxHashMap::default();
    for diagnostic in &outcome.diagnostics {
        let mut case = of_finding(diagnostic, outcome.is_failed_by(diagnostic));
        // GitLab drops a case whose name it has seen.
        let count = repeats.entry(case.name.as_str().to_owned()).or_default();
        *count += 1;
        if *count > 1 {
            case.name = format!("{} ({count})", case.name.as_str()).into();
        }
        suite.add_test_case(case);
    }
    let faulted: FxHashSet<&SkillId> = outcome.diagnostics.iter().filter_map(|found| found.skill.as_ref()).collect();
    let clean = outcome.skills.iter().filter(|skill| !faulted.contains(skill));
    suite.add_test_cases(clean.map(|skill| of_clean_skill(skill.folder())));

    let mut report = Report::new("skillkit");
    report.add_test_suite(suite);
    report.to_string().expect("writing text to memory cannot fail")
}

fn of_finding(Diagnostic { rule, severity, skill, finding }: &Diagnostic, is_failure: bool) -> TestCase {
    let (path, at) = (paths::in_repository(&finding.place.file.path), finding.place.start());
    let name = format!("{path}:{}:{}: {}[{}]", at.line, at.column, severity.name(), rule.id());
    let text = format!("{}\nhelp: {}", inert::line(&format!("{name} {}", finding.message)), inert::line(&finding.help));
    let mut case = case(&name, &skill.as_ref().map_or("catalog".into(), SkillId::name));
    case.extra.insert("file".into(), inert::line(&path).into());
    if is_failure {
        // Azure shows the attribute, and GitLab the text.
        case.status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        case.status.set_type(rule.id()).set_message(inert::line(&finding.message)).set_description(text);
    } else {
        case.set_system_out(text);
    }
    case
}

fn of_clean_skill(folder: &Path) -> TestCase {
    case(&paths::in_repository(folder), &paths::name(folder))
}

fn case(name: &str, class: &str) -> TestCase {
    let mut case = TestCase::new(inert::line(name), TestCaseStatus::success());
    case.set_classname(inert::line(class)).set_time(Duration::ZERO);
    case
}
