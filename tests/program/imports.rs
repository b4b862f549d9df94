//! Imports point down the table in `docs/architecture.md`, and no files import each other in a circle.

mod graph;
mod tokens;

use std::fs;
use std::path::{Path, PathBuf};

use graph::ImportGraph;

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn modules_import_only_what_the_architecture_allows() {
    let map = fs::read_to_string("docs/architecture.md").unwrap();
    let allowed = |module: &str| {
        let row = map.lines().find(|line| line.starts_with(&format!("| `{module}` |")));
        row.unwrap_or_else(|| panic!("{module} is not in the table")).rsplit('|').nth(1).unwrap()
    };
    let mut imports = 0;
    for path in sources(Path::new("src")) {
        let module = Path::new(path.iter().nth(1).unwrap()).file_stem().unwrap().to_str().unwrap();
        let text = fs::read_to_string(&path).unwrap();
        let is_test_name =
            |part: &str| ["tests", "proofs", "conformance"].iter().any(|name| part.starts_with(name));
        let is_test = path.iter().any(|part| part.to_str().is_some_and(is_test_name));
        if is_test || ["lib", "main", "build"].contains(&module) {
            continue;
        }
        for mention in text.split("#[cfg(test)]\nmod tests {").next().unwrap().split("crate::").skip(1) {
            let names = match mention.strip_prefix('{') {
                Some(group) => group.split_once('}').unwrap().0,
                None => mention.split(|c: char| !c.is_ascii_lowercase() && c != '_').next().unwrap(),
            };
            for other in names.split(", ") {
                assert!(
                    other == module || allowed(module).contains(&format!("`{other}`")),
                    "{} imports {other}",
                    path.display()
                );
            }
            imports += 1;
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let graph = ImportGraph::read(&|file| fs::read_to_string(Path::new("src").join(file)).ok());
    assert!(graph.imports("engine/backend.rs", "life/rule/mod.rs"), "a known import was not found");
    let circles = graph.circles();
    assert!(circles.is_empty(), "these imports in src lie on a circle:\n\n{}", circles.join("\n\n"));
}

/// The circles of a small crate in which `b/inner.rs` imports `a.rs`, whose text is given.
fn circles_with(a: &str) -> Vec<String> {
    let files = [
        ("lib.rs", "mod a; mod b;"),
        ("a.rs", a),
        ("b/mod.rs", "mod inner; mod leaf; pub use inner::Inner as Shown; pub use self::leaf::*;"),
        ("b/inner.rs", "use super::super::a::A; pub struct Inner(A);"),
        ("b/leaf.rs", "pub struct Leaf;"),
    ];
    let text_of = |file: &str| files.iter().find(|(name, _)| *name == file).map(|(_, text)| text.to_string());
    ImportGraph::read(&text_of).circles()
}

#[test]
fn a_circle_is_found_however_the_import_is_written() {
    for a in [
        "use crate::b::Shown;",
        "use super::{b::{Leaf, Shown as _}};",
        "use crate::b::{self as other}; fn f(_: other::Shown) {}",
        "fn f() { let _ = ('\"', crate::b::Shown::new(), '\"'); }",
        "pub use crate::b::Shown; fn f<'a>(_: &'a Shown) {}",
        "mod nested { use super::super::b::Shown; }",
        "struct A { #[cfg(test)] spy: u8, real: crate::b::Shown }",
        "#[cfg(test)] fn helper() {} use crate::b::Shown;",
    ] {
        assert_eq!(circles_with(a), ["a.rs -> b/inner.rs (Inner)\nb/inner.rs -> a.rs (A)"], "{a}");
    }
}

#[test]
fn re_exports_tests_comments_and_strings_close_no_circle() {
    for a in [
        "use crate::b::Leaf;",
        "pub use crate::b::Shown;",
        "pub(crate) use crate::b::Shown;",
        "#[cfg(test)] mod tests { use crate::b::Shown; }",
        "#[cfg(test)] fn helper(_: u8, _: crate::b::Shown) {}",
        "// crate::b::Shown\n/* crate::b::Shown */",
        r##"const TEXTS: [&str; 2] = ["\" crate::b::Shown", r#"" crate::b::Shown"#];"##,
    ] {
        assert_eq!(circles_with(a), [""; 0], "{a}");
    }
}
