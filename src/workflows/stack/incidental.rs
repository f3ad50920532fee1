//! The parts of a workspace that are not its application.

use std::path::Path;

use super::technology::matches_any;

/// Folders whose projects support the application without being part of it.
const INCIDENTAL: &str = "test tests *-tests *.tests __tests__ e2e *-e2e fixtures __fixtures__ testdata example examples \
    sample samples demo demos doc docs template templates script scripts tools tooling infra benchmark benchmarks \
    evals notebooks playground ";

const NOT_APPLICATION: &str =
    "*.test.* *.spec.* *.stories.* *.config.* *.d.ts *.min.js test_* *_test.* conftest.py";

pub fn is_incidental(root: &Path, folder: &Path) -> bool {
    let parts = folder.strip_prefix(root).unwrap_or(folder).iter();
    parts
        .map(|part| part.to_string_lossy().to_lowercase())
        .any(|part| matches_any(INCIDENTAL, &part))
}

/// Whether a source file of this name is a test, a setting or generated.
pub fn is_incidental_file(name: &str) -> bool {
    matches_any(NOT_APPLICATION, name)
}
