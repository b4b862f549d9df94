//! Imports point down the table in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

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
        let is_test = path
            .iter()
            .any(|part| part.to_str().is_some_and(|part| part.starts_with("tests") || part == "proofs.rs"));
        if is_test || ["lib", "main", "build"].contains(&module) {
            continue;
        }
        for mention in text.split("#[cfg(test)]\nmod tests {").next().unwrap().split("crate::").skip(1) {
            let other = mention.split(|c: char| !c.is_ascii_lowercase()).next().unwrap();
            assert!(
                other == module || allowed(module).contains(&format!("`{other}`")),
                "{} imports {other}",
                path.display()
            );
            imports += 1;
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}
