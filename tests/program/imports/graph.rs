//! Which file imports which, with each path followed through re-exports to the file that defines it.
//!
//! Only paths are seen. A call of a method whose `impl` block stands in another file is not an import.

use std::collections::{BTreeMap, BTreeSet};

use super::tokens::{self, is_word};

type Segments = Vec<String>;
/// Gives the text of a file, by its path from `src`.
type ReadFile<'a> = &'a dyn Fn(&str) -> Option<String>;

/// For each file, the files that it imports, and the names that it takes from each.
pub struct ImportGraph(BTreeMap<String, BTreeMap<String, BTreeSet<String>>>);

impl ImportGraph {
    pub fn read(read_file: ReadFile<'_>) -> Self {
        let mut modules = Modules::default();
        modules.add_file(&[], read_file);
        let mut graph = Self(BTreeMap::new());
        for (place, module) in &modules.0 {
            let imports = graph.0.entry(module.file.clone()).or_default();
            for (file, name) in module.mentions.iter().filter_map(|path| modules.resolve(place, path, 0)) {
                if file != module.file {
                    imports.entry(file).or_default().insert(name);
                }
            }
        }
        graph
    }

    pub fn imports(&self, file: &str, other: &str) -> bool {
        self.0[file].contains_key(other)
    }

    /// For each group of files that all reach each other, the imports among them, one a line.
    pub fn circles(&self) -> Vec<String> {
        let reach: BTreeMap<_, _> = self.0.keys().map(|file| (file, self.reached_from(file))).collect();
        let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for (file, imports) in &self.0 {
            for (other, names) in imports.iter().filter(|(other, _)| reach[other].contains(file)) {
                let names = Vec::from_iter(names.iter().cloned()).join(", ");
                // Files reach the same files exactly when they share a circle.
                groups.entry(&reach[file]).or_default().push(format!("{file} -> {other} ({names})"));
            }
        }
        groups.into_values().map(|lines| lines.join("\n")).collect()
    }

    fn reached_from(&self, file: &str) -> BTreeSet<&String> {
        let mut reached = BTreeSet::new();
        let mut waiting = Vec::from_iter(self.0[file].keys());
        while let Some(next) = waiting.pop() {
            if reached.insert(next) {
                waiting.extend(self.0[next].keys());
            }
        }
        reached
    }
}

#[derive(Default)]
struct Module {
    file: String,
    defined: BTreeSet<String>,
    /// What each `use` brings in, by the name that it has here. A glob's name is `*`.
    uses: Vec<(String, Segments)>,
    /// Every path in the code, other than in `pub use`.
    mentions: BTreeSet<Segments>,
}

/// The modules of a crate, by their path from its root.
#[derive(Default)]
struct Modules(BTreeMap<Segments, Module>);

impl Modules {
    fn add_file(&mut self, place: &[String], read_file: ReadFile<'_>) {
        let stem = if place.is_empty() { "lib".to_owned() } else { place.join("/") };
        let (file, text) = [format!("{stem}.rs"), format!("{stem}/mod.rs")]
            .into_iter()
            .find_map(|file| read_file(&file).map(|text| (file, text)))
            .unwrap_or_else(|| panic!("the module {stem} has no file"));
        self.add(place, &file, &mut &tokens::of_product_code(&text)[..], read_file);
    }

    /// Takes tokens up to the end of the file, or to the brace that closes an inline module.
    fn add(&mut self, place: &[String], file: &str, tokens: &mut &[&str], read_file: ReadFile<'_>) {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        let mut depth = 0;
        let mut previous = "";
        while let Some(&token) = tokens.split_off_first() {
            match (token, *tokens) {
                ("{", _) => depth += 1,
                ("}", _) if depth == 0 => break,
                ("}", _) => depth -= 1,
                ("pub", ["(", ..]) => {
                    *tokens = &tokens[tokens.iter().position(|&token| token == ")").unwrap() + 1..];
                }
                ("mod", [name, end, rest @ ..]) => {
                    let child = [place, &[name.to_string()]].concat();
                    *tokens = rest;
                    match *end {
                        ";" => self.add_file(&child, read_file),
                        _ => self.add(&child, file, tokens, read_file),
                    }
                }
                ("use", [next, ..]) if *next != "<" => {
                    let uses = use_tree(Vec::new(), tokens);
                    if previous != "pub" {
                        module.mentions.extend(uses.iter().map(|(_, path)| path.clone()));
                    }
                    module.uses.extend(uses);
                }
                _ if ["struct", "enum", "trait", "type", "fn", "const", "static"].contains(&previous) => {
                    module.defined.insert(token.to_owned());
                }
                _ if is_word(token) && previous != "." => {
                    let mut path = vec![token.to_owned()];
                    while let ["::", next, rest @ ..] = *tokens
                        && is_word(next)
                    {
                        path.push(next.to_string());
                        *tokens = rest;
                    }
                    module.mentions.insert(path);
                }
                _ => {}
            }
            previous = token;
        }
        self.0.insert(place.to_vec(), module);
    }

    /// The file that defines what a path names, and the name there. None for a module.
    fn resolve(&self, place: &[String], path: &[String], steps: usize) -> Option<(String, String)> {
        // `use anyhow::anyhow` would be followed for ever.
        const MOST_STEPS: usize = 24;
        let (name, rest) = path.split_first().filter(|_| steps < MOST_STEPS)?;
        let module = &self.0[place];
        let child = [place, &path[..1]].concat();
        let used = module.uses.iter().find(|(known, _)| known == name);
        match (name.as_str(), used) {
            ("crate", _) => self.resolve(&[], rest, steps + 1),
            ("self", _) => self.resolve(place, rest, steps + 1),
            ("super", _) => self.resolve(place.split_last()?.1, rest, steps + 1),
            _ if !rest.is_empty() && self.0.contains_key(&child) => self.resolve(&child, rest, steps + 1),
            ("*", _) => Some((module.file.clone(), name.clone())),
            (_, Some((_, source))) => self.resolve(place, &[source, rest].concat(), steps + 1),
            _ if self.0.contains_key(&child) && !module.defined.contains(name) => None,
            // What no glob supplies is defined here, if only by a macro.
            _ => match self.glob_supplying(place, name).filter(|_| !module.defined.contains(name)) {
                Some(source) => self.resolve(&source, path, steps + 1),
                None => Some((module.file.clone(), name.clone())),
            },
        }
    }

    /// The module of ours from which a `use module::*` brings in this name.
    fn glob_supplying(&self, place: &[String], name: &str) -> Option<Segments> {
        let globs = self.0[place].uses.iter().filter(|(known, _)| known == "*");
        let mut sources = globs.map(|(_, glob)| {
            let mut source = place.to_vec();
            for segment in glob {
                match segment.as_str() {
                    "crate" => source.clear(),
                    "super" => drop(source.pop()),
                    "self" | "*" => {}
                    _ => source.push(segment.clone()),
                }
            }
            source
        });
        sources.find(|source| self.0.get(source).is_some_and(|module| module.defined.contains(name)))
    }
}

/// Flattens what follows `use` into names and their paths.
fn use_tree(mut path: Segments, tokens: &mut &[&str]) -> Vec<(String, Segments)> {
    loop {
        match *tokens {
            ["::" | "$", rest @ ..] => *tokens = rest,
            ["{", ..] => {
                let mut uses = Vec::new();
                while tokens.split_off_first() != Some(&"}") {
                    if tokens[0] != "}" {
                        uses.extend(use_tree(path.clone(), tokens));
                    }
                }
                return uses;
            }
            ["as", name, rest @ ..] => {
                *tokens = rest;
                return vec![(name.to_string(), path)];
            }
            ["self", rest @ ..] if !path.is_empty() => *tokens = rest,
            [segment, rest @ ..] if is_word(segment) || *segment == "*" => {
                path.push(segment.to_string());
                *tokens = rest;
            }
            _ => return vec![(path.last().unwrap().clone(), path)],
        }
    }
}
