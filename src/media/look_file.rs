//! Looks as TOML. Whatever a file leaves out keeps its default.

use std::path::Path;

use anyhow::{Context as _, anyhow, bail, ensure};
use serde::Deserialize;

use super::read_start;
use crate::formats::save_atomically;
use crate::render::{Look, dials};

const VERSION: i64 = 1;
const LONGEST_FILE: usize = 1 << 20;

pub fn load_look(path: &Path) -> anyhow::Result<Look> {
    let load = || {
        let bytes = read_start(path, LONGEST_FILE + 1)?;
        ensure!(bytes.len() <= LONGEST_FILE, "the file is over the limit of {} MB", LONGEST_FILE >> 20);
        parse(str::from_utf8(&bytes).ok().context("it is not a text file")?)
    };
    load().with_context(|| format!("cannot use {} as a look", path.display()))
}

pub fn save_look(look: &Look, path: &Path) -> anyhow::Result<()> {
    save_atomically(path, |out| Ok(out.write_all(text_of(look)?.as_bytes())?))
}

pub fn parse(text: &str) -> anyhow::Result<Look> {
    let located = |error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start));
        let line = before.map(|before| format!("line {}: ", before.matches('\n').count() + 1));
        anyhow!("{}{}", line.unwrap_or_default(), error.message())
    };
    let mut table = toml::de::DeTable::parse(text).map_err(located)?;
    let version =
        table.get_mut().remove("version").with_context(|| format!("it has no line 'version = {VERSION}'"))?;
    match i64::deserialize(toml::de::ValueDeserializer::from(version)).map_err(located)? {
        VERSION => {}
        other => bail!("it is of version {other}, and this lifelens reads version {VERSION}"),
    }
    let look = Look::deserialize(toml::de::Deserializer::from(table)).map_err(located)?;
    dials::check_ranges(&look).map_err(anyhow::Error::msg)?;
    Ok(look)
}

/// A coordinate grid is a file of its own, so a look is stored without it.
pub fn text_of(look: &Look) -> anyhow::Result<String> {
    let mut stored = look.clone();
    stored.warp.on = look.warp.active_shape().is_some();
    Ok(format!("# A look for lifelens.\nversion = {VERSION}\n{}", toml::to_string(&stored)?))
}
