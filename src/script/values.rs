//! Arguments, read as Lua's own libraries read theirs.

use anyhow::{Context as _, Result, bail, ensure};
use mlua::{FromLua, Lua, Table, Value};

use crate::life::{Point, Rect, grouped};

/// A whole number. Unlike `i64`, it refuses a fraction.
#[derive(Clone, Copy)]
pub struct Int(pub i64);

impl FromLua for Int {
    #[inline]
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        if let Value::Integer(number) = value {
            return Ok(Self(number));
        }
        let found =
            if let Value::Number(number) = value { number.to_string() } else { value.type_name().to_owned() };
        let number = lua.coerce_integer(value)?;
        number.map(Self).ok_or_else(|| mlua::Error::runtime(format!("expected a whole number, got {found}")))
    }
}

impl Int {
    /// The number, if it is in this range. `what` names it in the error.
    pub fn within<T: TryFrom<i64>>(self, least: i64, most: i64, what: &str) -> Result<T> {
        let number = T::try_from(self.0).ok().filter(|_| (least..=most).contains(&self.0));
        number.with_context(|| format!("{what} must be from {least} to {}, and is {}", grouped(most), self.0))
    }

    /// Reads one of Golly's choices between 0 and 1.
    pub fn is_one(self, what: &str) -> Result<bool> {
        Ok(self.within::<u8>(0, 1, what)? == 1)
    }
}

/// A string or a number. Bytes that are not UTF-8 become replacement marks.
#[derive(Default)]
pub struct Text(pub String);

impl FromLua for Text {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let found = value.type_name();
        let text = lua.coerce_string(value)?.map(|text| Self(text.to_string_lossy()));
        text.ok_or_else(|| mlua::Error::runtime(format!("expected a string, got {found}")))
    }
}

/// `{x, y, width, height}`, or `{}` for none.
pub struct Area(pub Option<Rect>);

impl Area {
    fn of(numbers: &[i64]) -> Result<Self> {
        match *numbers {
            [] => Ok(Self(None)),
            [x, y, width, height] => {
                ensure!(width > 0 && height > 0, "a rectangle's width and height must be above 0");
                let end = checked_point(
                    i128::from(x) + i128::from(width) - 1,
                    i128::from(y) + i128::from(height) - 1,
                )?;
                Ok(Self(Some(Rect::spanning(checked_point(x.into(), y.into())?, end))))
            }
            _ => bail!("a rectangle is {{x, y, width, height}} or {{}}"),
        }
    }

    pub fn numbers(area: Option<Rect>) -> Vec<i64> {
        area.map_or_else(Vec::new, |area| vec![area.left, area.top, area.width(), area.height()])
    }

    pub fn required(self) -> Result<Rect> {
        self.0.context("the rectangle is empty")
    }
}

impl FromLua for Area {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        Ok(Self::of(&Numbers::from_lua(value, lua)?.0)?)
    }
}

/// An array of whole numbers.
pub struct Numbers(pub Vec<i64>);

impl FromLua for Numbers {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let table = Table::from_lua(value, lua)?;
        let mut numbers = Vec::new();
        for number in table.sequence_values::<Int>() {
            numbers.push(number?.0);
        }
        if numbers.len() != table.raw_len() {
            return Err(mlua::Error::runtime(format!("item {} of the array is nil", numbers.len() + 1)));
        }
        Ok(Self(numbers))
    }
}

/// The cell at these coordinates, unless it is too far from the origin.
#[inline]
pub fn checked_point(x: i128, y: i128) -> Result<Point> {
    let is_near = x.abs().max(y.abs()) <= Rect::REACH.into();
    ensure!(is_near, "the cell {x}, {y} is past the limit of {} from the origin", grouped(Rect::REACH));
    Ok(Point::new(x as i64, y as i64))
}

/// Reads a number of any size, in which punctuation is ignored. Returns its sign, if it has one, and its size.
pub fn long_number(text: &str) -> Result<(Option<char>, u128)> {
    ensure!(!text.contains(char::is_alphabetic), "'{text}' is not a number");
    // Lua writes a whole float as 12.0, which is not 120.
    let digits: String =
        text.trim_end().trim_end_matches(".0").chars().filter(char::is_ascii_digit).collect();
    let size =
        if digits.is_empty() { 0 } else { digits.parse().with_context(|| format!("{text} is too large"))? };
    let sign = text.trim_start().chars().next().filter(|sign| "+-".contains(*sign));
    Ok((sign, size))
}

/// Writes a number with the first character of `separator` between its thousands.
pub fn separated(number: impl std::fmt::Display, separator: Option<&Text>) -> String {
    match separator.and_then(|separator| separator.0.chars().next()).filter(|&mark| mark != '\0') {
        Some(mark) => grouped(number).replace(',', mark.encode_utf8(&mut [0; 4])),
        None => number.to_string(),
    }
}

/// The text of an error, without mlua's wrapping and traceback.
pub fn words_of(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause, .. } => words_of(cause),
        mlua::Error::BadArgument { pos, cause, .. } => format!("bad argument #{pos}: {}", words_of(cause)),
        mlua::Error::FromLuaConversionError { from, to, .. } => {
            format!("expected {}, got {from}", to.to_lowercase())
        }
        mlua::Error::RuntimeError(words) | mlua::Error::MemoryError(words) => words.clone(),
        other => other.to_string(),
    }
}
