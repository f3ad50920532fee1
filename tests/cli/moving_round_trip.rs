//! Generated catalogs go through every layout and a rename, and come back byte for byte.

use proptest::{prelude::*, sample::subsequence, test_runner::RngSeed};

use crate::support::Project;

/// Names that are also the names of a layout's folders are the hard ones.
const NAMES: [&str; 6] = ["skills", "testing", "ci", "repo", "log-reader", "plain"];
const CATEGORIES: [&str; 3] = ["testing", "ci", "repo"];
const LAYOUTS: [&str; 3] = ["flat", "skills", "category"];
const PAGES: [&str; 3] = [
    "docs/deep/guide.md",
    "NOTES.md",
    "{skill}/references/more.md",
];
const TARGETS: [&str; 4] = [
    "{skill}/",
    "{skill}/SKILL.md",
    "{skill}/é (1).txt",
    "NOTES.md",
];

#[derive(Clone, Debug)]
struct Link {
    from: (usize, usize),
    to: (usize, usize),
    form: usize,
}

#[derive(Clone, Debug)]
struct Sample {
    skills: Vec<(&'static str, usize)>,
    layout: usize,
    links: Vec<Link>,
    line_end: &'static str,
    encoding: usize,
}

fn samples() -> impl Strategy<Value = Sample> {
    let skills = (
        subsequence(NAMES.to_vec(), 1..=4),
        prop::collection::vec(0..CATEGORIES.len(), 4),
    );
    let link = (
        (0..PAGES.len(), 0..4_usize),
        (0..TARGETS.len(), 0..4_usize),
        0..7_usize,
    );
    let links = prop::collection::vec(
        link.prop_map(|(from, to, form)| Link { from, to, form }),
        4..16,
    );
    (
        skills,
        0..LAYOUTS.len(),
        links,
        prop::sample::select(vec!["\n", "\r\n"]),
        0..3_usize,
    )
        .prop_map(
            |((names, categories), layout, links, line_end, encoding)| Sample {
                skills: names.into_iter().zip(categories).collect(),
                layout,
                links,
                line_end,
                encoding,
            },
        )
}

impl Sample {
    fn path(&self, pattern: &str, skill: usize, layout: usize) -> String {
        let (name, category) = self.skills[skill % self.skills.len()];
        let folder = [
            name.to_owned(),
            format!("skills/{name}"),
            format!("skills/{}/{name}", CATEGORIES[category]),
        ];
        pattern.replace("{skill}", &folder[layout])
    }

    /// The pages as an author would have written them in `layout`, which is what a move must arrive at.
    fn pages(&self, layout: usize) -> std::collections::BTreeMap<String, Vec<u8>> {
        let mut pages = std::collections::BTreeMap::from([("NOTES.md".to_owned(), String::new())]);
        for (number, Link { from, to, form }) in self.links.iter().enumerate() {
            let page = self.path(PAGES[from.0], from.1, layout);
            let target = self.path(TARGETS[to.0], to.1, layout);
            let way = way(&page, &target);
            let encoded = way
                .replace(' ', "%20")
                .replace('(', "%28")
                .replace(')', "%29");
            let text = match form {
                0 => format!("[text]({encoded})"),
                1 => format!("![text](./{} 'title')", encoded.replace('é', "%C3%A9")),
                2 => format!("[text](<{way}#top>)"),
                3 => format!("[text][r{number}]\n\n[r{number}]: {encoded}"),
                4 => format!("<a href=\"{way}\">text</a>"),
                5 => format!("| a |\n|---|\n| [`{target}`]({encoded}) |"),
                _ => format!("> - [see {target}](/{})", target.replace(' ', "%20")),
            };
            *pages.entry(page).or_default() += &format!("{text}\n\n").replace('\n', self.line_end);
        }
        let encode = |text: String| match self.encoding {
            0 => text.into_bytes(),
            1 => format!("\u{FEFF}{text}").into_bytes(),
            _ => format!("\u{FEFF}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
        };
        pages
            .into_iter()
            .map(|(path, text)| (path, encode(text)))
            .collect()
    }

    fn build(&self) -> Project {
        let project = Project::empty();
        project.succeed("init");
        for (index, (name, category)) in self.skills.iter().enumerate() {
            project.succeed(&format!(
                "new {name} --category {} --layout {}",
                CATEGORIES[*category], LAYOUTS[self.layout]
            ));
            project.write(&self.path(TARGETS[2], index, self.layout), b"\0\xFF");
            let definition = self.path(TARGETS[1], index, self.layout);
            project.edit(&definition, "\n", self.line_end);
        }
        for (path, bytes) in self.pages(self.layout) {
            project.write(&path, bytes);
        }
        project
    }
}

/// The shortest way from the file `page` to `target`.
fn way(page: &str, target: &str) -> String {
    let (from, to): (Vec<&str>, Vec<&str>) =
        (page.split('/').collect(), target.split('/').collect());
    let folders = &from[..from.len() - 1];
    let shared = folders.iter().zip(&to).take_while(|(a, b)| a == b).count();
    "../".repeat(folders.len() - shared) + &to[shared..].join("/")
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 60, ..ProptestConfig::with_cases(20) })]

    #[test]
    fn every_layout_is_valid_and_the_way_back_restores_every_byte(sample in samples(), step in 1..=2_usize) {
        let project = sample.build();
        let before = project.tree();
        for layout in (1..=3).map(|turn| (sample.layout + turn * step) % LAYOUTS.len()) {
            project.succeed(&format!("move --layout {}", LAYOUTS[layout]));
            let findings = project.findings(&[]);
            let is_of_the_sample = |finding: &String| ["warning host-load", "warning unreadable-file"].iter().any(|rule| finding.starts_with(rule));
            prop_assert!(findings.iter().all(is_of_the_sample), "{findings:?}");
            let files = project.files();
            for (path, bytes) in sample.pages(layout) {
                prop_assert_eq!(files[&path].escape_ascii().to_string(), bytes.escape_ascii().to_string(), "{} as {}", path, LAYOUTS[layout]);
            }
        }
        prop_assert_eq!(&project.tree(), &before);

        let name = sample.skills[0].0;
        project.succeed(&format!("move {name} renamed"));
        prop_assert_eq!(project.run(&["validate"]).code, 0);
        project.succeed(&format!("move renamed {name}"));
        prop_assert_eq!(project.tree(), before);
    }
}
