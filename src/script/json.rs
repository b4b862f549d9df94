//! JSON as Lua's values, and back.

use mlua::{FromLua, IntoLua, Lua, Value};

/// A value that passes between Lua and JSON. An empty table is an array.
pub struct Json(pub serde_json::Value);

impl IntoLua for Json {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        use serde_json::Value::{Array, Bool, Null, Number, Object, String};
        match self.0 {
            Null => Ok(Value::Nil),
            Bool(is_so) => is_so.into_lua(lua),
            Number(number) => match number.as_i64() {
                Some(whole) => whole.into_lua(lua),
                None => number.as_f64().into_lua(lua),
            },
            String(text) => text.into_lua(lua),
            Array(items) => lua.create_sequence_from(items.into_iter().map(Self))?.into_lua(lua),
            Object(fields) => {
                let fields = fields.into_iter().map(|(key, value)| (key, Self(value)));
                lua.create_table_from(fields)?.into_lua(lua)
            }
        }
    }
}

impl FromLua for Json {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        Ok(Self(match value {
            Value::Nil => serde_json::Value::Null,
            Value::Boolean(is_so) => is_so.into(),
            Value::Integer(number) => number.into(),
            Value::Number(number) => number.into(),
            Value::String(text) => text.to_string_lossy().into(),
            Value::Table(table) if table.raw_len() > 0 || table.is_empty() => {
                table.sequence_values::<Self>().map(|item| Ok(item?.0)).collect::<mlua::Result<_>>()?
            }
            Value::Table(table) => {
                let fields =
                    table.pairs::<String, Self>().map(|field| field.map(|(key, value)| (key, value.0)));
                fields.collect::<mlua::Result<_>>()?
            }
            other => {
                return Err(mlua::Error::runtime(format!("a {} cannot be passed on", other.type_name())));
            }
        }))
    }
}
