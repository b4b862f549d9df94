//! From a rule's name to the rule, through the places where rule files are kept.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::assemble::{TRANSITIONS, assemble};
use super::source::RuleSource;
use crate::folders;
use crate::life::{Marks, Rule, RuleError, RuleName, RuleTable, Transition, VonNeumann, names};

const OUR_OWN: [(&str, &str); 3] = [
    ("WireWorld", include_str!("../../../assets/rules/WireWorld.rule")),
    ("Langtons-Ant", include_str!("../../../assets/rules/Langtons-Ant.rule")),
    ("Langtons-Loops", include_str!("../../../assets/rules/Langtons-Loops.rule")),
];

static NAMED_FOLDERS: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// Those that the command line names, for the rest of the process.
pub fn add_rule_folders(folders: Vec<PathBuf>) {
    NAMED_FOLDERS.get_or_init(|| folders);
}

pub fn named_rule_folders() -> Vec<PathBuf> {
    NAMED_FOLDERS.get().cloned().unwrap_or_default()
}

pub fn user_rule_folder() -> Option<PathBuf> {
    Some(folders::config()?.join("rules"))
}

/// Its user's folder on each system, and then the one that comes with it.
pub fn golly_folders() -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let users = [".golly", "Library/Application Support/Golly", "AppData/Roaming/Golly"]
        .map(|folder| home.join(folder));
    let programs: Vec<PathBuf> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let unpacked = programs
        .into_iter()
        .filter(|folder| ["bgolly", "bgolly.exe"].iter().any(|name| folder.join(name).is_file()));
    let all = users
        .into_iter()
        .chain(unpacked)
        .chain(["/usr/local/share/golly", "/usr/share/golly"].map(PathBuf::from));
    all.map(|folder| folder.join("Rules")).filter(|folder| folder.is_dir()).collect()
}

fn rule_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> =
        entries.filter(|path| RuleSource::is_named_as_one(path) && path.is_file()).collect();
    files.sort();
    files
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// As Golly spells it in the name of a file.
pub fn file_stem(name: &str) -> String {
    name.replace(['/', '\\'], "_")
}

#[derive(Clone, Debug, PartialEq)]
pub struct FoundRule {
    pub rule: Rule,
    pub warnings: Vec<String>,
}

enum Place<'a> {
    Attached(&'a [RuleSource]),
    Folder(PathBuf),
    OurOwn,
    Golly(PathBuf),
}

impl Place<'_> {
    fn source(&self, name: &str) -> Result<Option<RuleSource>, String> {
        let wanted = file_stem(name);
        match self {
            Self::Attached(sources) => Ok(sources
                .iter()
                .find(|source| file_stem(&source.name).eq_ignore_ascii_case(&wanted))
                .cloned()),
            Self::OurOwn => {
                let own = OUR_OWN.iter().find(|(own, _)| names::simplified(own) == names::simplified(name));
                own.and_then(|(own, text)| RuleSource::of_text(text, own)).transpose()
            }
            Self::Folder(folder) | Self::Golly(folder) => {
                let mut exact =
                    RuleSource::EXTENSIONS.iter().map(|end| folder.join(format!("{wanted}.{end}")));
                let in_any_case =
                    || rule_files(folder).into_iter().find(|path| stem(path).eq_ignore_ascii_case(&wanted));
                exact
                    .find(|path| path.is_file())
                    .or_else(in_any_case)
                    .map(|path| RuleSource::load(&path))
                    .transpose()
            }
        }
    }

    fn names(&self) -> Vec<String> {
        match self {
            Self::Attached(sources) => sources.iter().map(|source| source.name.clone()).collect(),
            Self::OurOwn => {
                let built_in = <VonNeumann as strum::VariantArray>::VARIANTS.iter().map(ToString::to_string);
                OUR_OWN.iter().map(|(name, _)| (*name).to_owned()).chain(built_in).collect()
            }
            Self::Folder(folder) | Self::Golly(folder) => rule_files(folder)
                .iter()
                .map(|path| stem(path))
                .filter(|name| !name.ends_with("-shared"))
                .collect(),
        }
    }

    fn title(&self) -> String {
        match self {
            Self::Attached(_) => "the pattern's own file".to_owned(),
            Self::OurOwn => "the rules that come with lifelens".to_owned(),
            Self::Folder(folder) | Self::Golly(folder) => folder.display().to_string(),
        }
    }
}

/// What is known of the pattern that a rule is wanted for.
#[derive(Clone, Debug, Default)]
pub struct RuleSearch {
    /// From its own file or zip. `None` where there is no file.
    attached: Option<Vec<RuleSource>>,
    /// The folders that come before the usual ones.
    folders: Vec<PathBuf>,
}

impl RuleSearch {
    pub fn beside(pattern: Option<&Path>) -> Self {
        let folder = pattern.and_then(|path| {
            Some(std::path::absolute(path).ok()?.ancestors().find(|up| up.is_dir())?.to_owned())
        });
        Self { attached: None, folders: Vec::from_iter(folder) }
    }

    /// It is searched after the pattern's own folder, and before the usual ones.
    pub fn add_folder(&mut self, folder: PathBuf) {
        self.folders.push(folder);
    }

    /// It comes before all that is known so far.
    pub fn attach(&mut self, source: RuleSource) {
        self.attached.get_or_insert_default().insert(0, source);
    }

    /// A missing rule's message then names the file among the places.
    pub fn in_file(mut self) -> Self {
        self.attached.get_or_insert_default();
        self
    }

    fn places(&self) -> Vec<Place<'_>> {
        let named = NAMED_FOLDERS.get().into_iter().flatten();
        let folders = self.folders.iter().chain(named).cloned().chain(user_rule_folder()).map(Place::Folder);
        let attached = self.attached.as_deref().map(Place::Attached);
        attached
            .into_iter()
            .chain(folders)
            .chain([Place::OurOwn])
            .chain(golly_folders().into_iter().map(Place::Golly))
            .collect()
    }

    /// The tables that can be found, under a heading for each place. A name is listed once.
    pub fn listing(&self) -> Vec<(&'static str, Vec<String>)> {
        let (mut groups, mut listed) = (Vec::<(&str, Vec<String>)>::new(), std::collections::HashSet::new());
        for place in self.places() {
            let (heading, mut names) = match place {
                Place::Attached(_) | Place::Folder(_) => ("Your rule files", place.names()),
                Place::OurOwn => ("Tables", place.names()),
                Place::Golly(_) => (
                    "From Golly",
                    place.names().into_iter().filter(|name| RuleName::meaning_of(name).is_none()).collect(),
                ),
            };
            names.retain(|name| listed.insert(name.to_lowercase()));
            match groups.last_mut().filter(|(last, _)| *last == heading) {
                Some((_, earlier)) => earlier.extend(names),
                None => groups.push((heading, names)),
            }
        }
        groups.retain(|(_, names)| !names.is_empty());
        groups
    }

    /// Whether the name already stands for a rule, or for the style of one, in any letter case.
    pub fn knows(&self, name: &str) -> bool {
        RuleName::meaning_of(name).is_some()
            || self.places().iter().any(|place| !matches!(place.source(name), Ok(None)))
    }

    /// A notation, a name or a rule file, with its grid.
    pub fn find(&self, text: &str) -> Result<FoundRule, RuleError> {
        let (name, topology) = Rule::split(text)?;
        let mut warnings = Vec::new();
        let transition = match name.parse() {
            Ok(transition) => transition,
            Err(cause) => {
                let found = self.named(name, &mut warnings).map_err(|cause| RuleError::new(text, cause))?;
                found.ok_or_else(|| self.missing(text, name, RuleError::new(text, cause)))?
            }
        };
        Ok(FoundRule { rule: Rule::new(transition, topology)?, warnings })
    }

    fn named(&self, name: &str, warnings: &mut Vec<String>) -> Result<Option<Transition>, String> {
        let (places, mut sources) = (self.places(), Vec::new());
        for place in &places {
            // A file with no transitions only restyles a later one.
            let source = place.source(name)?;
            let is_whole = source.as_ref().is_some_and(|source| source.section(TRANSITIONS).is_some());
            sources.extend(source);
            match place {
                Place::OurOwn if is_whole && sources.len() == 1 => return Ok(our_own(name)),
                _ if is_whole => break,
                Place::OurOwn if let Some(known) = RuleName::meaning_of(name) => {
                    warnings.extend(RuleName::find(name).and_then(RuleName::warning));
                    return Ok(Some(known));
                }
                _ => {}
            }
        }
        let Some(first) = sources.first() else { return Ok(None) };
        let name = if first.name == file_stem(name) { name.to_owned() } else { first.name.clone() };
        if let Some((family, _)) = name.rsplit_once('-') {
            let shared =
                places.iter().find_map(|place| place.source(&format!("{family}-shared")).transpose());
            sources.extend(shared.transpose()?);
        }
        Ok(Some(Transition::Table(Arc::new(assemble(&name, &sources, warnings)?))))
    }

    fn missing(&self, text: &str, name: &str, as_notation: RuleError) -> RuleError {
        let places = self.places();
        let files: Vec<String> = places.iter().flat_map(Place::names).collect();
        let nearest = names::nearest(
            name,
            RuleName::all().iter().map(|known| known.name).chain(files.iter().map(String::as_str)),
        );
        let is_a_word = name.chars().all(|c| c.is_alphabetic() || c == ' ') && Marks::split(name).is_none();
        if !as_notation.is_unknown_name() && !is_a_word {
            return as_notation;
        }
        let hint = nearest.map(|name| format!(" Did you mean {name}?")).unwrap_or_default();
        let places = places.iter().map(Place::title).collect::<Vec<_>>().join(", ");
        RuleError::new(text, format!("the name is unknown.{hint} Its rule file was looked for in {places}"))
    }
}

/// They need not be written into a pattern's file, because Golly has them too.
fn our_own(name: &str) -> Option<Transition> {
    let source = Place::OurOwn.source(name).ok()??;
    let table = assemble(&source.name.clone(), &[source], &mut Vec::new()).ok()?;
    Some(Transition::Table(Arc::new(RuleTable { text: None, ..table })))
}

/// The rule string, and on further lines any rule file that it needs.
pub fn rule_to_text(rule: &Rule) -> String {
    let file = rule.transition.table().and_then(|table| table.text.as_deref());
    file.map_or_else(|| rule.to_string(), |file| format!("{rule}\n{file}"))
}

/// Looks in no folder, so what is installed makes no difference.
pub fn rule_from_text(text: &str) -> Result<Rule, RuleError> {
    let (line, file) = text.split_once('\n').unwrap_or((text, ""));
    let (name, topology) = Rule::split(line)?;
    let table = |source| Ok(Transition::Table(Arc::new(assemble(name, &[source?], &mut Vec::new())?)));
    match RuleSource::of_text(file, "the stored rule").map(table).or_else(|| our_own(name).map(Ok)) {
        Some(transition) => {
            Rule::new(transition.map_err(|cause: String| RuleError::new(line, cause))?, topology)
        }
        None => line.parse(),
    }
}
