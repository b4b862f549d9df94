//! Looks as TOML. Whatever a file leaves out keeps its default.

use std::fmt::{Display, Write as _};
use std::io::Cursor;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::kernel_file::example_kernel;
use super::read_start;
use crate::formats::save_atomically;
use crate::render::stack::stages::kernel::Kernel;
use crate::render::stack::stages::{Filter, Variant as _, warp::Warp};
use crate::render::stack::{Look, Setting, Settings as _, Stage, Value, motion};

const VERSION: i64 = 3;
/// Version 1 has a table for each of these, which run in this order.
const FIRST_STAGES: [&str; 4] = ["glow", "warp", "tone", "palette"];
/// How the path of a kernel in the home folder starts.
const HOME: &str = "~/";
const LONGEST_FILE: usize = 1 << 20;

/// From a look file, or from a PNG file that lifelens exported.
pub fn load_look(path: &Path) -> Result<Look> {
    let load = || {
        let bytes = read_start(path, LONGEST_FILE + 1)?;
        let mut look = if bytes.starts_with(b"\x89PNG") {
            let reader = png::Decoder::new(Cursor::new(bytes)).read_info()?;
            let note = reader.info().utf8_text.iter().find(|note| note.keyword == "Look");
            let mut note = note.context("only a PNG file that lifelens exported holds one")?.clone();
            note.decompress_text_with_limit(LONGEST_FILE)?;
            parse(&note.get_text()?)?
        } else {
            ensure!(bytes.len() <= LONGEST_FILE, "the file is over the limit of {} MB", LONGEST_FILE >> 20);
            let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
            ensure!(!is_malformed, "it is not a text file");
            parse(&text)?
        };
        let folder = std::path::absolute(path)?.with_file_name("");
        for kernel in look.all_mut::<Kernel>().filter(|kernel| example_kernel(&kernel.file).is_none()) {
            let in_home = kernel.file.strip_prefix(HOME).zip(std::env::home_dir());
            let file = in_home.map_or_else(|| folder.join(&kernel.file), |(rest, home)| home.join(rest));
            kernel.file = file.to_string_lossy().into_owned();
        }
        anyhow::Ok(look)
    };
    load().with_context(|| format!("cannot use {} as a look", path.display()))
}

/// A kernel in the same folder is named from there, so that the two can travel together. One elsewhere in the
/// user's home is named from `~`, so that the file does not hold the user's name.
pub fn save_look(look: &Look, path: &Path) -> Result<()> {
    let folder = std::path::absolute(path)?.with_file_name("");
    let look = with_kernels_renamed(look, |file| {
        if let Ok(beside) = file.strip_prefix(&folder) {
            return Some(beside.to_owned());
        }
        Some(Path::new(HOME).join(file.strip_prefix(std::env::home_dir()?).ok()?))
    });
    save_atomically(path, |out| Ok(out.write_all(text_of(&look)?.as_bytes())?))
}

/// For a picture or a project, which may go anywhere. It names each kernel without its folder.
pub fn portable_text_of(look: &Look) -> Result<String> {
    text_of(&with_kernels_renamed(look, |file| file.file_name().map(PathBuf::from)))
}

fn with_kernels_renamed(look: &Look, new_name: impl Fn(&Path) -> Option<PathBuf>) -> Look {
    let mut look = look.clone();
    for kernel in look.all_mut::<Kernel>().filter(|kernel| example_kernel(&kernel.file).is_none()) {
        let Some(name) = new_name(Path::new(&kernel.file)) else { continue };
        kernel.file = name.to_string_lossy().into_owned();
        // A file must not be taken for the example of the same name.
        if example_kernel(&kernel.file).is_some() {
            kernel.file.insert_str(0, "./");
        }
    }
    look
}

pub fn parse(text: &str) -> Result<Look> {
    let reader = Reader { text };
    let mut table =
        DeTable::parse(text).map_err(|error| reader.fault(error.span(), error.message()))?.into_inner();
    let version = table.remove("version").with_context(|| format!("it has no line 'version = {VERSION}'"))?;
    let mut look = Look::default();
    match reader.value(version)? {
        1 => {
            for filter in FIRST_STAGES.into_iter().filter_map(Filter::named) {
                let unused = Stage { on: false, ..Stage::new(filter) };
                let (name, mut stage) = (unused.filter.name(), unused.clone());
                reader.fill(name, reader.table(table.remove(name))?, stage.settings())?;
                look.stages.extend((stage != unused).then_some(stage));
            }
        }
        2..=VERSION => {
            look.stages = table.remove("stage").map_or(Ok(Vec::new()), |stages| reader.stages(stages))?
        }
        other => bail!("it is of version {other}, and this lifelens reads versions up to {VERSION}"),
    }
    reader.fill("theme", reader.table(table.remove("theme"))?, look.theme.settings())?;
    reader.fill("cells", reader.table(table.remove("cells"))?, look.cells.settings())?;
    reader.fill("", table, look.settings())?;
    motion::tracks(&mut look).map_err(anyhow::Error::msg)?;
    Ok(look)
}

/// A coordinate grid is a file of its own, so its warp is stored as off.
pub fn text_of(look: &Look) -> Result<String> {
    let (mut look, mut text) = (look.clone(), format!("# A look for lifelens.\nversion = {VERSION}\n"));
    let mut write = |heading: &str, settings: Vec<Setting<'_>>| -> Result<()> {
        text.push_str(heading);
        for Setting { key, value, .. } in settings {
            let Value::Motion(tracks) = value else {
                write_line(&mut text, key, &value)?;
                continue;
            };
            for (name, movement) in tracks.iter() {
                let is_bare = !name.is_empty()
                    && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
                let name = if is_bare { name.clone() } else { toml::Value::from(name.as_str()).to_string() };
                write_line(&mut text, &format!("{key}.{name}"), movement)?;
            }
        }
        Ok(())
    };
    write("", look.settings())?;
    write("\n[theme]\n", look.theme.settings())?;
    write("\n[cells]\n", look.cells.settings())?;
    for stage in &mut look.stages {
        stage.on &= Warp::of(&stage.filter).is_none_or(|warp| warp.remap.is_none());
        write(&format!("\n[[stage]]\nkind = \"{}\"\n", stage.filter.name()), stage.settings())?;
    }
    Ok(text)
}

fn write_line(text: &mut String, key: &str, value: &impl Serialize) -> Result<()> {
    write!(text, "{key} = ")?;
    value.serialize(toml::ser::ValueSerializer::new(text))?;
    text.push('\n');
    Ok(())
}

/// Makes a change like `warp.twist=300`. A stage that is named is switched on, and added if need be.
pub fn set(look: &mut Look, assignment: &str) -> Result<()> {
    let (name, value) =
        assignment.split_once('=').context("write it as KEY=VALUE, such as warp.twist=300")?;
    let (names, value): (Vec<&str>, _) = (name.trim().split('.').collect(), value.trim());
    let mut place = None;
    let (part, settings, keys) = match names[..] {
        ["theme", ref keys @ ..] => ("theme", look.theme.settings(), keys),
        ["cells", ref keys @ ..] => ("cells", look.cells.settings(), keys),
        [_] | ["motion", ..] => ("", look.settings(), &names[..]),
        [kind, ref keys @ ..] => {
            let number = keys[0].parse::<usize>().ok();
            let found =
                numbered_stage(look, filter_named(kind).map_err(anyhow::Error::msg)?, number.unwrap_or(1))?;
            let stage = &mut look.stages[*place.insert(found)];
            stage.on = true;
            (stage.filter.name(), stage.settings(), &keys[usize::from(number.is_some())..])
        }
        [] => bail!("it names no setting"),
    };
    ensure!(!keys.is_empty(), "name one of its settings: {}", keys_of(&settings));
    // A name, a colour or a path needs no quotes.
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let value = if DeValue::parse(value).is_ok() { value.to_owned() } else { quoted(value) };
    let line = format!("{} = {value}", keys.iter().map(|key| quoted(key)).collect::<Vec<_>>().join("."));
    Reader { text: "" }.fill(part, DeTable::parse(&line)?.into_inner(), settings)?;
    // A number that is set would otherwise go on moving, as if nothing had been asked.
    if let [key] = keys {
        place.map_or(&mut look.motion, |place| &mut look.stages[place].motion).remove(*key);
    }
    motion::tracks(look).map(drop).map_err(anyhow::Error::msg)
}

/// Gives its place. Counts from 1 among the stages of its kind. The one after the last is added.
fn numbered_stage(look: &mut Look, filter: Filter, number: usize) -> Result<usize> {
    let places: Vec<usize> =
        (0..look.stages.len()).filter(|&place| look.stages[place].filter.name() == filter.name()).collect();
    ensure!(
        (1..=places.len() + 1).contains(&number),
        "the next {} stage would be number {}",
        filter.name(),
        places.len() + 1
    );
    let place = places.get(number - 1).copied().unwrap_or_else(|| look.add(Stage::new(filter)));
    ensure!(look.stages.len() <= Look::MOST_STAGES, "a look has at most {} stages", Look::MOST_STAGES);
    Ok(place)
}

fn filter_named(name: &str) -> Result<Filter, String> {
    let kinds = || Filter::all().iter().map(Filter::name).collect::<Vec<_>>().join(", ");
    Filter::named(name).ok_or_else(|| format!("'{name:.40}' is no kind of stage; those are {}", kinds()))
}

fn keys_of(settings: &[Setting<'_>]) -> String {
    settings.iter().map(|setting| setting.key).collect::<Vec<_>>().join(", ")
}

/// Names the line of each fault, unless its text is empty.
struct Reader<'a> {
    text: &'a str,
}

impl Reader<'_> {
    fn fault(&self, span: Option<Range<usize>>, cause: impl Display) -> anyhow::Error {
        let before = span.and_then(|span| self.text.get(..span.start)).filter(|_| !self.text.is_empty());
        anyhow!(
            "{}{cause}",
            before.map(|before| format!("line {}: ", before.matches('\n').count() + 1)).unwrap_or_default()
        )
    }

    fn value<'de, T: Deserialize<'de>>(&self, value: Spanned<DeValue<'de>>) -> Result<T> {
        let span = Some(value.span());
        T::deserialize(ValueDeserializer::from(value)).map_err(|error| self.fault(span, error.message()))
    }

    fn table<'de>(&self, value: Option<Spanned<DeValue<'de>>>) -> Result<DeTable<'de>> {
        match value.map(|value| (value.span(), value.into_inner())) {
            None => Ok(DeTable::default()),
            Some((_, DeValue::Table(table))) => Ok(table),
            Some((span, _)) => Err(self.fault(Some(span), "expected a table of settings")),
        }
    }

    fn stages(&self, list: Spanned<DeValue<'_>>) -> Result<Vec<Stage>> {
        let span = Some(list.span());
        let DeValue::Array(list) = list.into_inner() else {
            return Err(self.fault(span, "start each stage with [[stage]]"));
        };
        ensure!(
            list.len() <= Look::MOST_STAGES,
            "it has more than the limit of {} stages",
            Look::MOST_STAGES
        );
        let stage = |entry: Spanned<DeValue<'_>>| {
            let span = Some(entry.span());
            let mut table = self.table(Some(entry))?;
            let kind = table
                .remove("kind")
                .ok_or_else(|| self.fault(span, "this stage has no line like kind = \"warp\""))?;
            let span = Some(kind.span());
            let mut stage = Stage::new(
                filter_named(&self.value::<String>(kind)?).map_err(|cause| self.fault(span, cause))?,
            );
            self.fill(stage.filter.name(), table, stage.settings())?;
            Ok(stage)
        };
        list.into_iter().map(stage).collect()
    }

    fn fill(&self, part: &str, table: DeTable<'_>, mut settings: Vec<Setting<'_>>) -> Result<()> {
        for (key, value) in table {
            let (span, key) = (Some(key.span()), key.into_inner());
            let name = format!("{part}{}{key:.40}", if part.is_empty() { "" } else { "." });
            let Some(setting) = settings.iter_mut().find(|setting| setting.key == key) else {
                return Err(self.fault(
                    span,
                    format!("unknown setting `{name}`; expected one of {}", keys_of(&settings)),
                ));
            };
            let outcome = setting
                .value
                .read(ValueDeserializer::from(value))
                .map_err(|error| format!("{name}: {}", error.message()));
            outcome
                .and_then(|()| setting.value.check().map_err(|fault| format!("{name} {fault}")))
                .map_err(|cause| self.fault(span, cause))?;
        }
        Ok(())
    }
}
