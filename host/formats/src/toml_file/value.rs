//! Hands a parsed TOML value to serde. The `toml` crate can do this too, but its errors are only text.

use super::error::Error;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Unexpected, Visitor};
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const NUMBER: &str = "a number";
const COUNT: &str = "a whole number, not below zero";

/// A value or a key, with its place in the text.
pub(super) struct Value<'de>(pub Spanned<DeValue<'de>>);

impl<'de> Value<'de> {
    /// Reads the value with `read`, and gives any error the value's place.
    fn read<T>(self, read: impl FnOnce(DeValue<'de>) -> Result<T, Error>) -> Result<T, Error> {
        let offset = self.0.span().start;
        read(self.0.into_inner()).map_err(|error| error.at(offset))
    }
}

fn entries<'de>(
    table: DeTable<'de>,
) -> MapDeserializer<'de, impl Iterator<Item = (Value<'de>, Value<'de>)>, Error> {
    MapDeserializer::new(table.into_iter().map(|(key, value)| {
        (Value(Spanned::new(key.span(), DeValue::String(key.into_inner()))), Value(value))
    }))
}

fn visit<'de, V: Visitor<'de>>(value: DeValue<'de>, visitor: V) -> Result<V::Value, Error> {
    let too_large = || Error::custom("the number is too large");
    match value {
        DeValue::String(text) => visitor.visit_str(&text),
        DeValue::Boolean(on) => visitor.visit_bool(on),
        DeValue::Integer(number) => {
            let (digits, radix) = (number.as_str(), number.radix());
            match i64::from_str_radix(digits, radix) {
                Ok(number) => visitor.visit_i64(number),
                Err(_) => {
                    visitor.visit_u64(u64::from_str_radix(digits, radix).map_err(|_| too_large())?)
                }
            }
        }
        DeValue::Float(number) => {
            // A number such as 1e999 parses as infinity, which only `inf` may mean.
            let fits = |parsed: &f64| !parsed.is_infinite() || number.as_str().ends_with("inf");
            visitor.visit_f64(number.as_str().parse().ok().filter(fits).ok_or_else(too_large)?)
        }
        DeValue::Datetime(_) => Err(Error::invalid_type(Unexpected::Other("date"), &visitor)),
        DeValue::Array(items) => {
            visitor.visit_seq(SeqDeserializer::new(items.into_iter().map(Value)))
        }
        DeValue::Table(table) => visitor.visit_map(entries(table)),
    }
}

impl<'de> Deserializer<'de> for Value<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.read(|value| visit(value, visitor))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_any(visitor).map_err(|error| error.expecting(NUMBER))
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_u64(visitor)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_any(visitor).map_err(|error| error.expecting(COUNT))
    }

    /// TOML has no null, so a value that is there is always `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let offset = self.0.span().start;
        visitor.visit_some(self).map_err(|error| error.at(offset))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let offset = self.0.span().start;
        visitor.visit_newtype_struct(self).map_err(|error| error.at(offset))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if is_spanned(name) {
            let span = self.0.span();
            return visitor.visit_map(SpannedDeserializer::new(self, span));
        }
        self.deserialize_any(visitor)
    }

    /// A variant is its name, or a table with its name as the only key.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.read(|value| match value {
            DeValue::String(name) => visitor.visit_enum(name.into_deserializer()),
            DeValue::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(table)))
            }
            _ => Err(Error::custom(format_args!("use one of {}, in quotes", variants.join(", ")))),
        })
    }

    /// The content of a variant that has none, in the form of a table: `{ left = {} }`.
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.read(|value| match value {
            DeValue::Table(table) if table.is_empty() => visitor.visit_unit(),
            DeValue::Array(items) if items.is_empty() => visitor.visit_unit(),
            _ => Err(Error::custom("expected an empty table")),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool u8 u16 i8 i16 i32 i64 f32 char str string bytes byte_buf
        unit_struct seq tuple tuple_struct map identifier
    }
}

impl<'de> IntoDeserializer<'de, Error> for Value<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
