//! Changes one setting of a look by its name, as `--set` and scripts do.

use anyhow::{Context as _, Result, bail, ensure};
use toml::de::{DeTable, DeValue};

use super::look_reader::{LookReader, filter_named, keys_of};
use crate::render::stack::stages::lut::Lut;
use crate::render::stack::stages::{Filter, Variant as _};
use crate::render::stack::{HasSettings as _, Look, Stage, motion};

/// Makes a change like `warp.twist=300`, or `warp.2.twist=300` for the second warp. A stage that is named is
/// switched on, and added if need be. No file is read, so `load_cubes` must follow.
pub fn set_in_look(look: &mut Look, assignment: &str) -> Result<()> {
    let (name, value) =
        assignment.split_once('=').context("write it as KEY=VALUE, such as warp.twist=300")?;
    let names: Vec<&str> = name.trim().split('.').collect();
    let mut stage_place = None;
    let (section, settings, keys) = match names[..] {
        ["theme", ref keys @ ..] => ("theme", look.theme.settings(), keys),
        ["cells", ref keys @ ..] => ("cells", look.cells.settings(), keys),
        [_] | ["motion", ..] => ("", look.settings(), &names[..]),
        [kind, ref rest @ ..] => {
            let filter = filter_named(kind).map_err(anyhow::Error::msg)?;
            let (number, keys) = match rest[0].parse() {
                Ok(number) => (number, &rest[1..]),
                Err(_) => (1, rest),
            };
            let place = find_or_add_stage(look, filter, number)?;
            stage_place = Some(place);
            let stage = &mut look.stages[place];
            stage.on = true;
            (stage.filter.name(), stage.settings(), keys)
        }
        [] => bail!("it names no setting"),
    };
    ensure!(!keys.is_empty(), "name one of its settings: {}", keys_of(&settings));
    let line = toml_line(keys, value.trim());
    let table = DeTable::parse(&line)?.into_inner();
    LookReader::without_lines().fill(section, table, settings)?;
    // A number that is set would otherwise go on moving, as if nothing had been asked.
    if let [key] = keys {
        let movements = match stage_place {
            Some(place) => &mut look.stages[place].motion,
            None => &mut look.motion,
        };
        movements.remove(*key);
    }
    if let Some(lut) =
        stage_place.and_then(|place| Lut::of_mut(&mut look.stages[place].filter)).filter(|_| keys == ["file"])
    {
        lut.tables = None;
    }
    motion::tracks(look).map_err(anyhow::Error::msg)?;
    Ok(())
}

/// The assignment as a line of TOML. A value that is no TOML is taken for a string, so that a name, a colour or a
/// path needs no quotes.
fn toml_line(keys: &[&str], value: &str) -> String {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let quoted_keys: Vec<String> = keys.iter().map(|key| quoted(key)).collect();
    let value = if DeValue::parse(value).is_ok() { value.to_owned() } else { quoted(value) };
    format!("{} = {value}", quoted_keys.join("."))
}

/// The place in the look of a stage, whose `number` counts from 1 among those of its kind. The number after the
/// last adds a stage.
fn find_or_add_stage(look: &mut Look, filter: Filter, number: usize) -> Result<usize> {
    let places: Vec<usize> =
        (0..look.stages.len()).filter(|&place| look.stages[place].filter.name() == filter.name()).collect();
    let next_number = places.len() + 1;
    ensure!(
        (1..=next_number).contains(&number),
        "the next {} stage would be number {next_number}",
        filter.name()
    );
    let place = match places.get(number - 1) {
        Some(&place) => place,
        None => look.add(Stage::new(filter)),
    };
    ensure!(look.stages.len() <= Look::MOST_STAGES, "a look has at most {} stages", Look::MOST_STAGES);
    Ok(place)
}
