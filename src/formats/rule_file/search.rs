//! From a rule's name to the rule, through the places where rule files are kept.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::assemble::{TRANSITIONS, assemble};
use super::coloured;
use super::golly::golly_folders;
use super::source::RuleSource;
use crate::folders;
use crate::life::{Coloured, Marks, Rule, RuleError, RuleName, RuleTable, Transition, VonNeumann, names};

/// The rule files that are compiled into the program, by name.
const BUNDLED_RULES: [(&str, &str); 3] = [
    ("WireWorld", include_str!("../../../assets/rules/WireWorld.rule")),
    ("Langtons-Ant", include_str!("../../../assets/rules/Langtons-Ant.rule")),
    ("Langtons-Loops", include_str!("../../../assets/rules/Langtons-Loops.rule")),
];

static NAMED_FOLDERS: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// Adds the folders that the command line names to every search. Only the first call has any effect.
pub fn add_rule_folders(folders: Vec<PathBuf>) {
    NAMED_FOLDERS.get_or_init(|| folders);
}

pub fn named_rule_folders() -> Vec<PathBuf> {
    NAMED_FOLDERS.get().cloned().unwrap_or_default()
}

pub fn user_rule_folder() -> Option<PathBuf> {
    Some(folders::config()?.join("rules"))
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

/// A rule's name as Golly spells it in the name of a file.
pub fn file_stem(name: &str) -> String {
    name.replace(['/', '\\'], "_")
}

#[derive(Clone, Debug, PartialEq)]
pub struct FoundRule {
    pub rule: Rule,
    pub warnings: Vec<String>,
}

/// Somewhere that rule files are looked for.
enum RulePlace<'a> {
    /// Inside the pattern's own file or zip.
    Attached(&'a [RuleSource]),
    Folder(PathBuf),
    Bundled,
    Golly(PathBuf),
}

impl RulePlace<'_> {
    fn source(&self, name: &str) -> Result<Option<RuleSource>, String> {
        let wanted = file_stem(name);
        match self {
            Self::Attached(sources) => {
                let found =
                    sources.iter().find(|source| file_stem(&source.name).eq_ignore_ascii_case(&wanted));
                Ok(found.cloned())
            }
            Self::Bundled if let Some(rule) = Coloured::named(name) => {
                Ok(Some(coloured::source_of(rule?, &[])))
            }
            Self::Bundled => {
                let own =
                    BUNDLED_RULES.iter().find(|(own, _)| names::simplified(own) == names::simplified(name));
                own.and_then(|(own, text)| RuleSource::of_text(text, own)).transpose()
            }
            Self::Folder(folder) | Self::Golly(folder) => {
                let mut exact =
                    RuleSource::EXTENSIONS.iter().map(|end| folder.join(format!("{wanted}.{end}")));
                let in_any_case =
                    || rule_files(folder).into_iter().find(|path| stem(path).eq_ignore_ascii_case(&wanted));
                let path = exact.find(|path| path.is_file()).or_else(in_any_case);
                path.map(|path| RuleSource::load(&path)).transpose()
            }
        }
    }

    fn names(&self) -> Vec<String> {
        match self {
            Self::Attached(sources) => sources.iter().map(|source| source.name.clone()).collect(),
            Self::Bundled => {
                let coloured = [Coloured::IMMIGRATION, Coloured::QUADLIFE].map(|rule| rule.to_string());
                let built_in = <VonNeumann as strum::VariantArray>::VARIANTS.iter().map(ToString::to_string);
                BUNDLED_RULES
                    .iter()
                    .map(|(name, _)| (*name).to_owned())
                    .chain(coloured)
                    .chain(built_in)
                    .collect()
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
            Self::Bundled => "the rules that come with lifelens".to_owned(),
            Self::Folder(folder) | Self::Golly(folder) => folder.display().to_string(),
        }
    }
}

/// Finds the rule that a text names, on behalf of one pattern.
///
/// A notation such as `B3/S23` needs no file. A name is looked for in this order: the pattern's own file, the folders
/// of this search, those from the command line, the user's rule folder, the rules that come with lifelens, and
/// Golly's folders. The default search is for a rule that belongs to no pattern.
#[derive(Clone, Debug, Default)]
pub struct RuleSearch {
    /// The rule files inside the pattern's own file or zip. `None` where there is no file.
    attached: Option<Vec<RuleSource>>,
    /// The folders that come before the usual ones.
    folders: Vec<PathBuf>,
}

impl RuleSearch {
    /// A search that begins in the folder of the pattern's file, or of the zip that holds it.
    pub fn beside(pattern: Option<&Path>) -> Self {
        let mut search = Self::default();
        if let Some(path) = pattern
            && let Ok(path) = std::path::absolute(path)
            && let Some(folder) = path.ancestors().find(|ancestor| ancestor.is_dir())
        {
            search.add_folder(folder.to_owned());
        }
        search
    }

    /// Adds a folder that is searched after the pattern's own, and before the usual ones.
    pub fn add_folder(&mut self, folder: PathBuf) {
        self.folders.push(folder);
    }

    /// Adds a rule file from inside the pattern's file. It comes before all that is known so far.
    pub fn attach(&mut self, source: RuleSource) {
        self.attached.get_or_insert_default().insert(0, source);
    }

    /// Notes that the pattern has a file, which the message for a missing rule then names among the places.
    pub fn in_file(mut self) -> Self {
        self.attached.get_or_insert_default();
        self
    }

    /// The places in the order in which they are searched.
    fn places(&self) -> Vec<RulePlace<'_>> {
        let mut places = Vec::new();
        if let Some(sources) = &self.attached {
            places.push(RulePlace::Attached(sources));
        }
        places.extend(self.folders.iter().cloned().map(RulePlace::Folder));
        places.extend(named_rule_folders().into_iter().map(RulePlace::Folder));
        if let Some(folder) = user_rule_folder() {
            places.push(RulePlace::Folder(folder));
        }
        places.push(RulePlace::Bundled);
        places.extend(golly_folders().into_iter().map(RulePlace::Golly));
        places
    }

    /// The tables that can be found, under a heading for each place. A name is listed once.
    pub fn listing(&self) -> Vec<(&'static str, Vec<String>)> {
        let mut groups: Vec<(&str, Vec<String>)> = Vec::new();
        let mut listed = HashSet::new();
        for place in self.places() {
            let heading = match place {
                RulePlace::Attached(_) | RulePlace::Folder(_) => "Your rule files",
                RulePlace::Bundled => "Tables",
                RulePlace::Golly(_) => "From Golly",
            };
            let mut names = Vec::new();
            for name in place.names() {
                if matches!(place, RulePlace::Golly(_)) && RuleName::meaning_of(&name).is_some() {
                    continue;
                }
                let is_new = listed.insert(name.to_lowercase());
                if is_new {
                    names.push(name);
                }
            }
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

    /// The rule that a text stands for: a notation, a known name or the name of a rule file, with any grid after it.
    pub fn find(&self, text: &str) -> Result<FoundRule, RuleError> {
        let (name, topology) = Rule::split(text)?;
        let mut warnings = Vec::new();
        let transition = match name.parse() {
            Ok(transition) => transition,
            Err(cause) => {
                let found =
                    self.find_by_name(name, &mut warnings).map_err(|cause| RuleError::new(text, cause))?;
                found.ok_or_else(|| self.not_found_error(text, name, RuleError::new(text, cause)))?
            }
        };
        Ok(FoundRule { rule: Rule::new(transition, topology)?, warnings })
    }

    fn find_by_name(&self, name: &str, warnings: &mut Vec<String>) -> Result<Option<Transition>, String> {
        let places = self.places();
        let mut sources = Vec::new();
        for place in &places {
            // A file with no transitions only restyles a later one.
            let source = place.source(name)?;
            let has_transitions = source.as_ref().is_some_and(|source| source.section(TRANSITIONS).is_some());
            if let Some(source) = source {
                sources.push(source);
            }
            match place {
                RulePlace::Bundled if has_transitions && sources.len() == 1 => return Ok(bundled_rule(name)),
                _ if has_transitions => break,
                RulePlace::Bundled if let Some(known) = RuleName::meaning_of(name) => {
                    if let Some(warning) = RuleName::find(name).and_then(RuleName::warning) {
                        warnings.push(warning);
                    }
                    return Ok(Some(known));
                }
                _ => {}
            }
        }
        let Some(first) = sources.first() else { return Ok(None) };
        let name = if first.name == file_stem(name) { name.to_owned() } else { first.name.clone() };
        if let Some((family, _)) = name.rsplit_once('-') {
            // As in Golly, the rules of a family may keep their colours and icons in one file.
            let shared_name = format!("{family}-shared");
            for place in &places {
                if let Some(shared) = place.source(&shared_name)? {
                    sources.push(shared);
                    break;
                }
            }
        }
        let table = assemble(&name, &sources, warnings)?;
        Ok(Some(Transition::Table(Arc::new(table))))
    }

    /// The error for a rule that was found nowhere. It is `as_notation` if the text looks like a faulty notation.
    fn not_found_error(&self, text: &str, name: &str, as_notation: RuleError) -> RuleError {
        let places = self.places();
        let files: Vec<String> = places.iter().flat_map(RulePlace::names).collect();
        let known_names = RuleName::all().iter().map(|known| known.name);
        let nearest = names::nearest(name, known_names.chain(files.iter().map(String::as_str)));
        let is_a_word = name.chars().all(|c| c.is_alphabetic() || c == ' ')
            && Marks::split(name).is_none()
            && name != "none";
        if !as_notation.is_unknown_name() && !is_a_word {
            return as_notation;
        }
        let hint = nearest.map(|name| format!(" Did you mean {name}?")).unwrap_or_default();
        let places = places.iter().map(RulePlace::title).collect::<Vec<_>>().join(", ");
        RuleError::new(text, format!("the name is unknown.{hint} Its rule file was looked for in {places}"))
    }
}

/// A rule in colours, or one of `BUNDLED_RULES`. The latter carry no text to write into a pattern's file, because Golly
/// has them too.
fn bundled_rule(name: &str) -> Option<Transition> {
    let source = RulePlace::Bundled.source(name).ok()??;
    let table = assemble(&source.name.clone(), &[source], &mut Vec::new()).ok()?;
    let text = table.coloured.and(table.text.clone());
    Some(Transition::Table(Arc::new(RuleTable { text, ..table })))
}

/// The rule string, and on further lines any rule file that it needs.
pub fn rule_to_text(rule: &Rule) -> String {
    let file = rule.transition.table().and_then(|table| table.text.as_deref());
    file.map_or_else(|| rule.to_string(), |file| format!("{rule}\n{file}"))
}

/// Reads what `rule_to_text` wrote. It looks in no folder, so what is installed makes no difference.
pub fn rule_from_text(text: &str) -> Result<Rule, RuleError> {
    let (line, file) = text.split_once('\n').unwrap_or((text, ""));
    let (name, topology) = Rule::split(line)?;
    if let Some(source) = RuleSource::of_text(file, "the stored rule") {
        let rule_error = |cause: String| RuleError::new(line, cause);
        let source = source.map_err(rule_error)?;
        let table = assemble(name, &[source], &mut Vec::new()).map_err(rule_error)?;
        return Rule::new(Transition::Table(Arc::new(table)), topology);
    }
    match bundled_rule(name) {
        Some(transition) => Rule::new(transition, topology),
        None => line.parse(),
    }
}
